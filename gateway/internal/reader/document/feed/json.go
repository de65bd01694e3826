package feed

import (
	"cmp"
	"encoding/json"
	"errors"
	"html"
	"net/url"

	"github.com/tidwall/gjson"

	"porthole/internal/reader/document/limits"
)

func parseJSON(text []byte, base *url.URL) (*Feed, error) {
	if !json.Valid(text) {
		return nil, limits.Damaged("feed", errors.New("not JSON"))
	}
	root := gjson.ParseBytes(text)
	items := root.Get("items")
	if !items.IsArray() {
		return nil, limits.Damaged("feed", errors.New("no items"))
	}
	f := &Feed{
		Title: line(root.Get("title").Str), Description: line(root.Get("description").Str),
		Language: line(root.Get("language").Str), Next: resolve(base, root.Get("next_url").Str),
	}
	each := func(yield func(gjson.Result) bool) {
		items.ForEach(func(_, item gjson.Result) bool { return yield(item) })
	}
	entries, err := collect(each, int(items.Get("#").Int()), len(text), func(item gjson.Result) Entry {
		get := func(path string) string { return item.Get(path).Str }
		return Entry{
			Title:      line(get("title")),
			URL:        resolve(base, cmp.Or(get("url"), get("external_url"))),
			Author:     line(cmp.Or(get("authors.0.name"), get("author.name"))),
			Date:       day(cmp.Or(get("date_published"), get("date_modified"))),
			Summary:    cmp.Or(html.EscapeString(get("summary")), get("content_html"), html.EscapeString(get("content_text"))),
			Attachment: resolve(base, get("attachments.0.url")),
		}
	})
	if err != nil {
		return nil, err
	}
	f.Entries = entries
	return f, nil
}
