package rest

import (
	"net/http"

	"porthole/internal/base/fault"
	"porthole/internal/door"
	"porthole/internal/tool"
)

// rerankBodies is how many times the usual size a body may have. LibreChat sends one and a half times a page's whole text.
const rerankBodies = 8

// rerankRoutes serves rerank at Jina's and Cohere's path, and at that of Cohere's second version.
func rerankRoutes(t tool.Any) (routes []door.Route) {
	for _, version := range []string{"v1", "v2"} {
		routes = append(routes, door.Route{Pattern: "POST /" + version + "/rerank", Handler: handler(t, refuseWithDetail), Refuse: refuseWithDetail, BodyFactor: rerankBodies})
	}
	return routes
}

// refuseWithDetail repeats the message where Jina's clients look for it.
func refuseWithDetail(w http.ResponseWriter, err *fault.Error) {
	door.SetRetryAfter(w, err)
	door.WriteJSON(w, err.Code.Status(), struct {
		*fault.Error
		Detail string `json:"detail"`
	}{err, err.Message})
}
