package rerank

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"porthole/internal/base/fault"
	"porthole/internal/job/args"
	"porthole/internal/testkit"
)

// byLength gives a tenth for each byte.
type byLength struct{}

func (byLength) Rank(_ context.Context, _ string, texts []string) (scores []float64, by string, err error) {
	for _, text := range texts {
		scores = append(scores, float64(len(text))/10)
	}
	return scores, "words", nil
}

func run(t *testing.T, arguments string) (*Response, error) {
	var req Request
	if _, err := args.Of[Request]().Decode([]byte(arguments), &req); err != nil {
		return nil, err
	}
	return New(byLength{}).Run(t.Context(), req)
}

func TestResultsKeepTheIndexesOfTheRequest(t *testing.T) {
	for arguments, want := range map[string]string{
		`"documents":["a","","abc","b"]`:                         `[{2,0.3},{0,0.1},{3,0.1},{1,0}]`,
		`"documents":["a",{"text":"ab"}],"top_n":"1"`:            `[{1,0.2}]`,
		`"documents":["a","ab"],"top_n":9`:                       `[{1,0.2},{0,0.1}]`,
		`"documents":["a","ab"],"top_n":-1`:                      `[{1,0.2},{0,0.1}]`,
		`"documents":["",""]`:                                    `[{0,0},{1,0}]`,
		`"documents":[]`:                                         `[]`,
		`"documents":[" a "],"return_documents":true`:            `[{0,0.3,"document":{"text":" a "}}]`,
		`"documents":[{"text":"a","id":7}],"returnDocuments":1`:  `[{0,0.1,"document":{"id":7,"text":"a"}}]`,
		`"documents":[{"a":"x","b":12}],"rank_fields":["a","b"]`: `[{0,0.4}]`,
	} {
		resp, err := run(t, `{"query":"q",`+arguments+`}`)
		if err != nil {
			t.Fatalf("%s: %v", arguments, err)
		}
		encoded, _ := json.Marshal(resp.Results)
		if got := strings.NewReplacer(`"index":`, "", `"relevance_score":`, "").Replace(string(encoded)); got != want || resp.Ranker != "words" {
			t.Errorf("%s gives %s by %s", arguments, got, resp.Ranker)
		}
	}
}

func TestARefusalNamesItsCause(t *testing.T) {
	for arguments, want := range map[string]string{
		`{"documents":["a"]}`:                       "query is required",
		`{"query":"q"}`:                             "documents is required",
		`{"query":"q","documents":["a",null]}`:      "documents[1] must be",
		`{"query":"q","documents":[{"image":"a"}]}`: "rank_fields",
		`{"query":"q","documents":[` + strings.Repeat(`"a",`, 20_000) + `"a"]}`: "the limit is 20000",
	} {
		_, err := run(t, arguments)
		testkit.WantFault(t, err, fault.InvalidArgument, want)
	}
}
