package embedding_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf8"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
	"porthole/internal/testkit"
	"porthole/internal/text/embedding"
)

func withServer(t *testing.T, path string, handler http.HandlerFunc) *embedding.Embedder {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return testkit.NewEmbedder(t, embedding.Config{Ranker: embedding.Ranker(server.URL + path), Model: "tiny", Key: "hunter2"}, budget.New(budget.Config{}))
}

func TestTheRankerIsReadAsPeopleWriteIt(t *testing.T) {
	for text, want := range map[string]embedding.Ranker{
		"Auto": "auto", "on": "auto", "OFF": "off", "false": "off", "HTTP://gpu:8080/v1/": "http://gpu:8080/v1", "gpu:8080": "", "words": "",
	} {
		var got embedding.Ranker
		if err := got.UnmarshalText([]byte(text)); got != want || (err != nil) != (want == "") {
			t.Errorf("%s gives %q, %v", text, got, err)
		}
	}
}

func TestAServerIsAskedWithinItsLimitsAndItsVectorsAreOrdered(t *testing.T) {
	direction := func(text string) []float32 { return []float32{100, float32(len(text)) * 5} }
	texts := []string{"", "x" + strings.Repeat("é", 5000)}
	for i := range 70 {
		texts = append(texts, strings.Repeat("a", i+2))
	}
	for base, path := range map[string]string{"": "/v1/embeddings", "/v1/": "/v1/embeddings", "/v1/embeddings": "/v1/embeddings", "/api": "/api/embeddings"} {
		var asked atomic.Int64
		e := withServer(t, base, func(w http.ResponseWriter, r *http.Request) {
			var request struct {
				Model string
				Input []string
			}
			if json.NewDecoder(r.Body).Decode(&request) != nil || r.URL.Path != path || request.Model != "tiny" ||
				r.Header.Get("Authorization") != "Bearer hunter2" || len(request.Input) > 32 {
				t.Errorf("%s got %+v", r.URL, request)
			}
			var data []any
			for i, text := range slices.Backward(request.Input) {
				if text == "" || len(text) > 1200 || strings.ContainsRune(text, utf8.RuneError) {
					t.Errorf("got %q", text)
				}
				asked.Add(1)
				data = append(data, map[string]any{"index": i, "embedding": direction(text)})
			}
			json.NewEncoder(w).Encode(map[string]any{"data": data})
		})
		embed(t, e, texts[:3]...)
		for i, got := range embed(t, e, texts...)[2:] {
			if cosine := got.Vector.Dot(embedding.Unit(direction(texts[i+2]))); cosine < 0.99999 || cosine > 1.00001 || got.Tokens != nil {
				t.Errorf("text %d has %v", i+2, got)
			}
		}
		if int(asked.Load()) != len(texts) || e.BuiltIn() {
			t.Errorf("%d texts were sent", asked.Load())
		}
	}
}

func TestABadReplyIsAnErrorThatQuotesNothing(t *testing.T) {
	two := func(first, second string) string { return fmt.Sprintf(`{"data":[{%s},{%s}]}`, first, second) }
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{401, "hunter2", "PORTHOLE_RANKER_API_KEY"},
		{404, "hunter2", "PORTHOLE_RANKER_MODEL"},
		{413, "", "refused"},
		{307, "", "307"},
		{200, "<html>hunter2", "OpenAI's form"},
		{200, `{"data":[{"embedding":[1]}]}`, "OpenAI's form"},
		{200, `{"data":[` + strings.Repeat(`{"embedding":[1]},`, 100) + `null]}`, "OpenAI's form"},
		{200, two(`"index":0,"embedding":[1]`, `"index":0,"embedding":[1]`), "OpenAI's form"},
		{200, two(`"index":0,"embedding":[1]`, `"index":2,"embedding":[1]`), "OpenAI's form"},
		{200, two(`"embedding":[1]`, `"embedding":[1,2]`), "OpenAI's form"},
		{200, two(`"embedding":[]`, `"embedding":[]`), "OpenAI's form"},
		{200, two(`"embedding":[[1]]`, `"embedding":[[1]]`), "OpenAI's form"},
		{200, strings.Repeat(" ", 7_000_000), "more than"},
	} {
		_, err := withServer(t, "/hunter2", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(c.status)
			io.WriteString(w, c.body)
		}).Embed(t.Context(), []string{"a", "b"})
		testkit.WantFault(t, err, fault.ProviderFailed, c.want)
		if strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v", err)
		}
	}
}

func TestAServerThatRefusesOneTextIsNotRested(t *testing.T) {
	for status, available := range map[int]bool{400: true, 413: true, 500: true, 404: false, 503: false} {
		e := withServer(t, "", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
		for range 5 {
			_, err := e.Embed(t.Context(), []string{"a"})
			testkit.WantFault(t, err, fault.ProviderFailed)
		}
		if e.Available() != available {
			t.Errorf("after status %d, available is %v", status, !available)
		}
	}
}

func TestAServerThatHangsIsRested(t *testing.T) {
	e := withServer(t, "", func(_ http.ResponseWriter, r *http.Request) {
		io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	for range 3 {
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		_, err := e.Embed(ctx, []string{"a"})
		cancel()
		testkit.WantFault(t, err, fault.ProviderFailed, "in time")
	}
	_, err := e.Embed(t.Context(), []string{"a"})
	testkit.WantFault(t, err, fault.ProviderFailed, "rested")
	if e.Available() {
		t.Error("it is available")
	}
}
