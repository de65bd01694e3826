package console

import (
	"net/http"

	"porthole/internal/door"
	"porthole/internal/door/console/prose"
)

// markdownRequest holds all the texts of one answer, which then costs the token one call.
type markdownRequest struct {
	Texts []string `json:"texts"`
}

func markdown(w http.ResponseWriter, r *http.Request, request markdownRequest) error {
	trees := make([][]prose.Node, len(request.Texts))
	for i, text := range request.Texts {
		if err := r.Context().Err(); err != nil {
			return err
		}
		trees[i] = prose.Parse(text)
	}
	door.WriteJSON(w, http.StatusOK, map[string]any{"trees": trees})
	return nil
}
