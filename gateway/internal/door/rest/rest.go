// Package rest serves each tool at POST /v1/<tool>.
package rest

import (
	"io"
	"net/http"
	"strings"
	"sync"

	"porthole/internal/base/fault"
	"porthole/internal/door"
	"porthole/internal/job"
	"porthole/internal/tool"
)

// Routes serves the tools, rerank and their OpenAPI document.
func Routes(box *tool.Box) []door.Route {
	document := sync.OnceValue(func() any { return openAPI(append(box.All(), box.Rerank)) })
	var names []string
	routes := []door.Route{{Pattern: "GET /v1/openapi.json", Access: door.Open, Handler: func(w http.ResponseWriter, _ *http.Request) {
		door.WriteJSON(w, http.StatusOK, document())
	}}}
	for _, t := range box.All() {
		names = append(names, t.Describe().Name)
		routes = append(routes, door.Route{Pattern: "POST /v1/" + t.Describe().Name, Handler: handler(t, door.WriteError)})
	}
	routes = append(routes, rerankRoutes(box.Rerank)...)
	return append(routes, door.Route{Pattern: "POST /v1/{other}", Handler: func(w http.ResponseWriter, _ *http.Request) {
		door.WriteError(w, fault.New(fault.NotFound, "There is no such tool. The tools are: %s.", strings.Join(names, ", ")))
	}})
}

func handler(t tool.Any, refuse func(http.ResponseWriter, *fault.Error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := door.ReadBody(r)
		accept := r.Header.Get("Accept")
		switch {
		case err != nil:
			refuse(w, err)
		case strings.Contains(accept, StreamType):
			stream(r.Context(), w, t, body)
		case strings.HasPrefix(accept, "text/plain"), strings.HasPrefix(accept, "text/markdown"):
			result, err := t.Call(r.Context(), body)
			writeText(w, result, err)
		default:
			result, err := t.Call(r.Context(), body)
			if err != nil {
				refuse(w, err)
				return
			}
			// An answer in which nothing succeeded has the status of its error, and keeps its items.
			door.WriteJSON(w, status(w, result.Failure()), result)
		}
	}
}

func writeText(w http.ResponseWriter, result job.Answer, err *fault.Error) {
	text, failure := tool.Text(result, err)
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.WriteHeader(status(w, failure))
	_, _ = io.WriteString(w, text+"\n") // the client may have left
}

func status(w http.ResponseWriter, failure *fault.Error) int {
	if failure == nil {
		return http.StatusOK
	}
	door.SetRetryAfter(w, failure)
	return failure.Code.Status()
}
