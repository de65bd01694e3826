package date_test

import (
	"testing"

	"porthole/internal/text/date"
)

func TestDayAsForumsWriteIt(t *testing.T) {
	for text, want := range map[string]string{
		"Wed, Dec 27, 2023 10:00 am": "2023-12-27", "11. Sep 2024, 21:06": "2024-09-11", "March 3rd, 2026": "2026-03-03", "1st of many": "", "Sun 2024": "",
	} {
		if got := date.Day(text); got != want {
			t.Errorf("Day(%q) = %q, want %q", text, got, want)
		}
	}
}
