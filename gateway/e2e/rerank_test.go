package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestRerankWithCoheresSDK(t *testing.T) {
	w := newWorld(t, "PORTHOLE_TOKEN=sesame")
	node(t, w.env, "rerank.mjs", w.serve().URL)
}

func TestRerankAsItsOtherClientsCallIt(t *testing.T) {
	g, bearer := newWorld(t, "PORTHOLE_TOKEN=sesame").serve(), "Authorization: Bearer sesame"
	post := func(body string) reply { return g.call(http.MethodPost, "/v1/rerank", body, bearer) }

	// LibreChat sends a page in chunks of 150 characters. These are past the limit on other bodies.
	chunks := strings.Repeat(`"`+strings.Repeat("Gulls nest on the rock. ", 6)+`",`, 10_000)
	post(fmt.Sprintf(`{"model": "jina-reranker-v2-base-multilingual", "query": "lamp", "top_n": 5, "documents": [%s "The lamp."], "return_documents": true}`, chunks)).
		want(t, http.StatusOK, `"results":[{"index":10000,`, `"document":{"text":"The lamp."}`, `"ranker":"`)
	// LangChain raises an error's detail.
	post(`{"query": "lamp", "documents": [7], "top_n": null}`).want(t, http.StatusBadRequest, `"code":"invalid_argument"`, `"detail":"documents[0] must be`)
	post(`{"query": "lamp", "documents": ["`+strings.Repeat("a", 8_100_000)+`"]}`).want(t, http.StatusRequestEntityTooLarge, `"detail":"`)
	g.call(http.MethodPost, "/v2/rerank", `{}`).want(t, http.StatusUnauthorized, `"detail":"`)

	g.call(http.MethodGet, "/metrics", "", bearer).want(t, http.StatusOK, `porthole_calls_total{token="admin",tool="rerank"} 2`)
	g.call(http.MethodGet, "/v1/openapi.json", "").want(t, http.StatusOK, `"/v1/rerank"`, `"relevance_score"`)
}
