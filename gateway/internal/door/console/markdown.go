package console

import (
	"encoding/json"
	"net/http"

	"porthole/internal/base/budget"
	"porthole/internal/door"
	"porthole/internal/door/console/prose"
	"porthole/internal/text/content"
)

// markdownRequest holds all the texts of one answer, which then costs the token one call.
type markdownRequest struct {
	Texts []string `json:"texts"`
}

// markdown lays out the texts for which the budget can have room. The others are shown as they stand.
func markdown(w http.ResponseWriter, r *http.Request, request markdownRequest) error {
	ctx := r.Context()
	var memory int64
	fits := make([]bool, len(request.Texts))
	for i, text := range request.Texts {
		cost := prose.Cost.Of(text)
		fits[i] = memory+cost <= budget.WorkRoom(ctx)
		if fits[i] {
			memory += cost
		}
	}
	var encoded json.RawMessage
	err := door.LayOut(ctx, memory, func() (size int, err error) {
		trees := make([][]prose.Node, len(request.Texts))
		for i, text := range request.Texts {
			switch {
			case ctx.Err() != nil:
				return 0, ctx.Err()
			case fits[i]:
				trees[i] = prose.Parse(text)
			default:
				trees[i] = prose.Verbatim(text)
			}
		}
		encoded, err = content.JSON(map[string]any{"trees": trees})
		return len(encoded), err
	})
	if err != nil {
		return err
	}
	door.WriteJSON(w, http.StatusOK, encoded)
	return nil
}
