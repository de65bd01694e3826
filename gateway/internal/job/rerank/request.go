package rerank

import (
	"fmt"
	"slices"
	"strings"

	"porthole/internal/base/fault"
)

// Request is the arguments of rerank. Open WebUI's query may be a user's whole message.
type Request struct {
	Query           string   `json:"query" required:"true" max:"32000" help:"The question or keywords."`
	Documents       []any    `json:"documents" required:"true" max:"20000" help:"A list of strings, or of objects with a text."`
	TopN            int      `json:"top_n" min:"1" alias:"top_k" help:"How many of the best to return; all unless set."`
	ReturnDocuments bool     `json:"return_documents" help:"Give each result its document."`
	RankFields      []string `json:"rank_fields" max:"50" help:"The fields of an object that are ranked, in place of text."`
	Model           string   `json:"model" help:"Any name; it changes nothing."`
}

// textField holds the text of a document that is an object.
const textField = "text"

// texts gives what is ranked of each document. An empty one keeps its place, since results go by index.
func (r Request) texts() ([]string, error) {
	fields := r.RankFields
	if len(fields) == 0 {
		fields = []string{textField}
	}
	texts := make([]string, len(r.Documents))
	for i, document := range r.Documents {
		var ok bool
		if texts[i], ok = textOf(document, fields); !ok {
			return nil, fault.New(fault.InvalidArgument, "documents[%d] must be a string, or an object with text in the field %.200q. rank_fields names other fields.", i, strings.Join(fields, " or "))
		}
	}
	return texts, nil
}

func textOf(document any, fields []string) (text string, ok bool) {
	object, isObject := document.(map[string]any)
	if !isObject {
		text, ok = document.(string)
		return text, ok
	}
	var parts []string
	for i, field := range fields {
		// A field that is named twice must not double the text.
		if value := object[field]; value != nil && slices.Index(fields, field) == i {
			parts = append(parts, fmt.Sprint(value))
		}
	}
	return strings.Join(parts, "\n"), len(parts) > 0
}

func asObject(document any) map[string]any {
	if object, ok := document.(map[string]any); ok {
		return object
	}
	return map[string]any{textField: document}
}
