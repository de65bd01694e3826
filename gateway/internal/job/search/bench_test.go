package search

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
)

// BenchmarkSearch times a page of 30 results, less the network.
func BenchmarkSearch(b *testing.B) {
	var results []object
	for i := range 30 {
		host := fmt.Sprintf("www.site%02d.example", i)
		results = append(results, object{
			"url": "https://" + host + "/docs/connection-pool-timeout", "parsed_url": []string{"https", host, "/docs/connection-pool-timeout", "", "", ""},
			"title": "How to configure the connection pool of a database", "content": strings.Repeat("The pool hands out connections until a timeout. ", 5),
			"engine": "brave", "engines": []string{"brave", "duckduckgo", "google cse"}[:1+i%3], "positions": []int{i + 1}, "score": 9 / float64(i+1),
			"category": "general", "template": "default.html", "publishedDate": nil, "img_src": "", "thumbnail": "", "priority": "",
		})
	}
	page, _ := json.Marshal(object{"results": results, "suggestions": []string{"pool size"}})
	bodies := map[string]string{"/config": recording(b, "config.json"), "/search": string(page)}
	s := newService(b, "http://searxng.test", func(set *settings) {
		set.transport = canned(func(r *http.Request) string { return bodies[r.URL.Path] })
	})
	for _, fresh := range []bool{true, false} {
		b.Run(fmt.Sprint("fresh=", fresh), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if resp, err := s.Search(b.Context(), Request{Query: "connection pool timeout", Fresh: fresh}); err != nil || len(resp.Text()) < 3000 {
					b.Fatal(resp, err)
				}
			}
		})
	}
}
