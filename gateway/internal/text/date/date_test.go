package date

import (
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestDay(t *testing.T) {
	for want, texts := range map[string][]string{
		"2026-03-04": {
			" 2026-03-04", "2026-03-04T23:00:00-05:00", "2026/03/04/tides", "20260304T1200", "4.3.2026", "04.03.2026, 12:00",
			"March 4, 2026 by Ann", "MAR 4 2026", "4  March\n2026", "Wed, 4 Mar 2026 25:61 XYZ", "Wednesday,March 4, 2026", "04 Mar 26 10:00 GMT", "4 Mar 26",
		},
		"": {
			"", "soon", "03/04/2026", "2026-02-30", "2026-03-045", "1575010100000", "4 Mar 12:30", "4 Mar 12 comments", "March 2026",
			"1970-01-01T00:00:00Z", "0001-01-01", "Ann March 4, 2026", "Sun March 4, 2026",
		},
	} {
		for _, text := range texts {
			if got := Day(text); got != want {
				t.Errorf("%q gives %q, want %q", text, got, want)
			}
		}
	}
}

func TestDayReadsEveryLayoutInThePublishersZone(t *testing.T) {
	layouts := append([]string{time.RFC3339, time.RFC1123, time.RFC1123Z, time.RFC822, "Monday, January 2, 2006"}, dayLayouts...)
	rapid.Check(t, func(t *rapid.T) {
		zone := time.FixedZone("ABC", 3600*rapid.IntRange(-12, 12).Draw(t, "zone"))
		moment := time.Unix(rapid.Int64Range(1e6, 3e9).Draw(t, "seconds"), 0).In(zone)
		text := moment.Format(rapid.SampledFrom(layouts).Draw(t, "layout"))
		if got := Day(text); got != moment.Format(time.DateOnly) {
			t.Fatalf("%q gives %q", text, got)
		}
	})
}

func TestMoment(t *testing.T) {
	for text, want := range map[string]string{
		"2025-07-09T00:00:00": "2025-07-09", "2025-07-09": "2025-07-09", "2026-08-21T08:30:12.345000+02:00": "2026-08-21T06:30:12Z",
		"2026-08-21 06:30:12+0000": "2026-08-21T06:30:12Z", "2026-08-21 06:30:12": "2026-08-21T06:30:12Z", "2025-07-09 or so": "",
	} {
		if got := Moment(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func FuzzDay(f *testing.F) {
	f.Add("Tue, 5 Mar 2024 23:00 EST")
	f.Fuzz(func(t *testing.T, text string) {
		if day := Day(text); Day(day) != day {
			t.Fatalf("%q gives %q, which does not read as itself", text, day)
		}
	})
}
