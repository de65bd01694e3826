package searxng

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"porthole/internal/base/fault"
)

const maxCompletions = 20

// Suggest completes a prefix in a language, which may be empty. Where completion
// is turned off, the error is fault.Disabled.
func (c *Client) Suggest(ctx context.Context, prefix, language string) ([]string, error) {
	return first(ctx, c, func(in *instance) ([]string, error) { return in.suggest(ctx, prefix, language) })
}

func (in *instance) suggest(ctx context.Context, prefix, language string) ([]string, error) {
	catalog, err := in.catalog(ctx)
	if err != nil {
		return nil, err
	}
	turn, err := in.admit(ctx)
	if err != nil {
		return nil, err
	}
	defer turn.Release()
	params := url.Values{"q": {quoteCommands(prefix, false)}}
	if language != "" && language != "auto" {
		params.Set("language", language)
	}
	resp, err := in.get(ctx, "/autocompleter", params.Encode(), in.cfg.Timeout)
	if down, ok := errors.AsType[*outage](err); ok && down.status == http.StatusInternalServerError {
		// A broken completion back end says nothing about the instance's searches.
		down.what, down.harmless = down.what+" (its search.autocomplete back end is broken)", true
	}
	if err != nil {
		return nil, err
	}
	defer resp.room.Release()
	list := gjson.Parse(resp.body)
	if !list.IsArray() {
		return nil, &outage{what: "sent something other than suggestions", status: http.StatusOK, harmless: true}
	}
	if nested := list.Get("1"); nested.IsArray() { // OpenSearch's form: the prefix, then the list
		list = nested
	}
	completions := appendNew(nil, texts(list, maxCompletions, maxTitle)...)
	for i, completion := range completions {
		completions[i] = strings.Clone(completion) // or it keeps the whole reply alive
	}
	if len(completions) == 0 && catalog.autocompleteOff {
		return nil, fault.New(fault.Disabled, "This SearXNG has completion turned off (search.autocomplete in its settings.yml). Use search, whose answers include suggestions.")
	}
	return completions, nil
}
