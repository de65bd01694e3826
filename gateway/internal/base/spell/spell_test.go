package spell

import "testing"

func TestFold(t *testing.T) {
	for text, want := range map[string]string{
		"Max-Results 2": "maxresults2", "⚠\ufe0f Warning": "warning", "Cafe\u0301": "cafe", "كَتَبَ": "كتب", "שָׁלוֹם": "שלום",
		"किताब": "किताब", "ハ\u309aス": "ハ\u309aス",
	} {
		if got := Fold(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
