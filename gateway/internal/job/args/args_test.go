package args_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"porthole/internal/base/fault"
	"porthole/internal/job/args"
	"porthole/internal/testkit"
)

type request struct {
	Query   string   `json:"query" alias:"q" max:"20" help:"Words"`
	Queries []string `json:"queries" max:"2"`
	Sites   []string `json:"sites" split:"true"`
	Count   int      `json:"max_results" default:"10" min:"1" max:"50000"`
	Score   float64  `json:"score"`
	Safe    *int     `json:"safe"`
	Range   string   `json:"range" enum:"day,week" synonyms:"d=day"`
	Fresh   bool     `json:"fresh"`
}

var set = args.Of[request]()

func TestArgumentsAsModelsWriteThem(t *testing.T) {
	for raw, want := range map[string]request{
		``:                                {Count: 10},
		`null`:                            {Count: 10},
		`"{\"query\":\"a\"}"`:             {Query: "a", Count: 10},
		`{"max_results":"7"}`:             {Count: 7},
		`{"maxResults":7.0}`:              {Count: 7},
		`{"max_results":"20,000"}`:        {Count: 20000},
		`{"Q":" a ","query":null}`:        {Query: "a", Count: 10},
		`{"query":["a"]}`:                 {Query: "a", Count: 10},
		`{"query":404}`:                   {Query: "404", Count: 10},
		`{"query":"null"}`:                {Query: "null", Count: 10},
		`{"queries":"a, b"}`:              {Queries: []string{"a, b"}, Count: 10},
		`{"queries":"null"}`:              {Queries: []string{"null"}, Count: 10},
		`{"queries":"[\"a\",\"b\"]"}`:     {Queries: []string{"a", "b"}, Count: 10},
		`{"sites":"a.org; b.org,"}`:       {Sites: []string{"a.org", "b.org"}, Count: 10},
		`{"sites":"['a.org', 'b.org']"}`:  {Sites: []string{"a.org", "b.org"}, Count: 10},
		`{"range":"WEEK","fresh":"True"}`: {Range: "week", Fresh: true, Count: 10},
		`{"range":"d","score":"0.5"}`:     {Range: "day", Score: 0.5, Count: 10},
		`{"safe":0}`:                      {Safe: new(0), Count: 10},
		`{"safe":"","range":"None","sites":[],"queries":[""],"max_results":null,"fresh":[]}`: {Count: 10},
	} {
		var got request
		notes, err := set.Decode([]byte(raw), &got)
		if diff := cmp.Diff(want, got); diff != "" || err != nil || notes != nil {
			t.Errorf("%s: notes %q, error %v\n%s", raw, notes, err, diff)
		}
	}
}

func TestClampedAndUnknownArgumentsAreNamed(t *testing.T) {
	var got request
	notes, err := set.Decode([]byte(`{"max_results":1e6,"colour":"red"}`), &got)
	want := []string{
		`Unknown argument ignored: "colour". This tool takes: query, queries, sites, max_results, score, safe, range, fresh.`,
		"max_results 1000000 is past its limit; used 50000.",
	}
	if err != nil || got.Count != 50000 || !slices.Equal(notes, want) {
		t.Errorf("got %+v, %q, %v", got, notes, err)
	}
}

func TestNoAmountAtAllIsTheDefault(t *testing.T) {
	for _, n := range []string{"0", "-1"} {
		var got request
		notes, err := set.Decode([]byte(`{"max_results":`+n+`}`), &got)
		if err != nil || got.Count != 10 || !slices.Equal(notes, []string{"max_results " + n + " is past its limit; used the default."}) {
			t.Errorf("got %+v, %q, %v", got, notes, err)
		}
	}
}

func TestUnreadableArgumentsNameTheCause(t *testing.T) {
	for raw, phrase := range map[string]string{
		`[1]`:                   "one JSON object",
		`{"query":`:             "one JSON object",
		`{"max_results":"ten"}`: `max_results must be a number`,
		`{"max_results":1.5}`:   "a whole number",
		`{"score":"0,5"}`:       "decimal point",
		`{"score":"NaN"}`:       "score must be a number",
		`{"range":"hour"}`:      `one of day, week, not "hour"`,
		`{"fresh":"perhaps"}`:   "true or false",
		`{"query":["a","b"]}`:   "a single string (give several as queries)",
		`{"q":"a","query":"b"}`: "given twice",
		`{"queries":[{}]}`:      "a list of strings",
		`{"queries":[1,2,3]}`:   "3 entries; the limit is 2",
		`{"query":"ääääääääääääääääääääa"}`: "21 characters; the limit is 20",
	} {
		_, err := set.Decode([]byte(raw), new(request))
		testkit.WantFault(t, err, fault.InvalidArgument, phrase)
	}
}

func TestCheckHoldsAGoRequestToTheSameLimits(t *testing.T) {
	got := request{Range: "Day", Safe: new(0), Sites: []string{"a,b"}}
	want := request{Range: "day", Safe: new(0), Sites: []string{"a", "b"}, Count: 10}
	if err := set.Check(&got); err != nil || !cmp.Equal(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	testkit.WantFault(t, set.Check(&request{Queries: []string{"a", "b", "c"}}), fault.InvalidArgument, "the limit is 2")
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(`{"query":"a","sites":"[\"b\"]","max_results":"1e400","safe":[[2]],"range":"D"}`))
	f.Fuzz(func(t *testing.T, raw []byte) {
		var got request
		if _, err := set.Decode(raw, &got); err != nil {
			testkit.WantFault(t, err, fault.InvalidArgument)
		} else if got.Count < 1 || got.Count > 50000 || len(got.Queries) > 2 || !slices.Contains([]string{"", "day", "week"}, got.Range) {
			t.Errorf("%q gave %+v", raw, got)
		}
	})
}
