package facts

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestValueOf(t *testing.T) {
	for written, want := range map[string]float64{"1,299.00": 1299, "1.299,5": 1299.5, "29,95": 29.95, "1,299": 1299, "7": 7, "": 0} {
		if got := valueOf(written); got != want {
			t.Errorf("%q gives %v", written, got)
		}
	}
}

func FuzzMissing(f *testing.F) {
	f.Add(`{"@type": ["Product"], "offers": [{"price": "1.5", "offers": {"lowPrice": 1}}], "weight": {"value": {"value": 1}}, "totalTime": "P1DT2M"}`)
	f.Add(`{"@type": "JobPosting", "baseSalary": {"value": [1]}, "jobLocation": [{"address": "a\nb"}], "additionalProperty": {"name": "a", "value": 1}}`)
	f.Fuzz(func(t *testing.T, data string) {
		missing := Missing([]gjson.Result{gjson.Parse(data)}, "", "")
		for _, fact := range missing {
			if len(missing) > maxFacts || fact.Value == "" || strings.Contains(fact.Label+fact.Value, "\n") {
				t.Errorf("%d facts, with %q: %q", len(missing), fact.Label, fact.Value)
			}
		}
	})
}
