package search

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"porthole/internal/testkit"
)

// TestRecordings compares the answer to each kind of result with a snapshot.
func TestRecordings(t *testing.T) {
	var all strings.Builder
	for _, name := range []string{
		"general.json", "news.json", "images.json", "videos.json", "music.json", "science.json", "files.json", "map.json", "it.json",
		"answer-builtin.json", "answer-translation.json", "answer-weather.json", "partial-failure.json", "zero-results.json", "all-failed.json",
		"debian-searx/answer.json", "html-general.html", "html-images.html", "html-all-suspended.html",
	} {
		_, text := attempt(t, newService(t, serve(t, replying(recording(t, name))).URL), Request{Query: "tide pools"})
		all.WriteString("=== " + name + "\n" + text + "\n\n")
	}
	testkit.Golden(t, "testdata/answers.txt", all.String())
}

func TestEveryRecordedSearchDecodes(t *testing.T) {
	searches := 0
	for _, entry := range gjson.Parse(recording(t, "index.json")).Array() {
		name := entry.Get("file").Str
		results := gjson.Get(recording(t, name), "results").Array()
		if len(results) == 0 {
			continue
		}
		searches++
		upstream := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Server-Timing", entry.Get("headers.Server-Timing").Str)
			io.WriteString(w, recording(t, name))
		})
		found, _ := succeed(t, newService(t, upstream.URL), Request{Query: "tide pools"})
		kept := map[string]bool{}
		for _, r := range found.Results {
			kept[URLKey(r.URL)] = true
		}
		for _, r := range results {
			if !kept[URLKey(r.Get("url").Str)] && found.More == 0 {
				t.Errorf("%s: lost %s", name, r.Get("url"))
			}
		}
		if _, err := json.Marshal(found); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	if searches < 20 {
		t.Errorf("only %d recordings have results", searches)
	}
}
