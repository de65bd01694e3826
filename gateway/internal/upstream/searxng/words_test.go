package searxng

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"porthole/internal/base/config"
)

func TestLanguage(t *testing.T) {
	for given, want := range map[string]string{
		"": "", "EN": "en", "en_US": "en-US", "en-us": "en-US", "en_GB.UTF-8": "en-GB", "zh-Hans": "zh-CN", "zh_hant": "zh-TW", "zh-Hant-HK": "zh-HK",
		"es-419": "es", "German": "de", "eng": "en", "iw": "he", "fil": "fil", "sr-Latn": "sr", "ALL": "all", "Auto": "auto",
	} {
		if got, err := Language(given); got != want || err != nil {
			t.Errorf("%q gives %q, %v; want %q", given, got, err, want)
		}
	}
	accepted := regexp.MustCompile(`^(auto|[a-z]{2,3}(-[a-zA-Z]{2})?)?$`)
	rapid.Check(t, func(t *rapid.T) {
		if got, err := Language(rapid.StringMatching(`[a-zA-Z]{1,4}([-_][a-zA-Z0-9]{1,4}){0,2}`).Draw(t, "tag")); err == nil && !accepted.MatchString(got) {
			t.Fatalf("SearXNG would refuse %q", got)
		}
	})
}

func TestQuoteCommands(t *testing.T) {
	for _, plain := range []string{"a != b", "x < 3", "std::vector<int>", "<div> tag", "what ?", "ratio 16:9", "max heap", `":not"`, "site:example.org -crab"} {
		if got := quoteCommands(plain, true); got != plain {
			t.Errorf("%s became %s", plain, got)
		}
	}
	command := regexp.MustCompile(`^(!!.*|[!?][a-z0-9]+|:[a-z]+|<[0-9]+)$`)
	marks := strings.NewReplacer(`"`, "", "(", "", ")", "")
	rapid.Check(t, func(t *rapid.T) {
		query := rapid.StringMatching(`(["!?:<]{0,2}[a-c0-9]{0,3}"? ){0,6}`).Draw(t, "query")
		got := quoteCommands(query, true)
		for word := range strings.FieldsSeq(got) {
			if command.MatchString(word) && !strings.Contains(word, `"`) {
				t.Fatalf("%q is still a command in %q", word, got)
			}
		}
		if want := strings.Join(strings.Fields(query), " "); marks.Replace(got) != marks.Replace(want) {
			t.Fatalf("%q became %q", query, got)
		}
	})
}

func TestFieldsOfAnyType(t *testing.T) {
	for raw, want := range map[string]string{
		`3723.0`: "1:02:03", `"62:03"`: "1:02:03", `"00:03:07"`: "3:07", `"215"`: "3:35", `0`: "", `"3 min"`: "3 min", `{}`: "", `"NaN"`: "", `1e12`: "",
	} {
		if got := length(gjson.Parse(raw)); got != want {
			t.Errorf("length %s gives %q, want %q", raw, got, want)
		}
	}
	for given, want := range map[string]string{
		"2025-07-09T00:00:00": "2025-07-09", "2026-08-21T08:30:12.345000+02:00": "2026-08-21T06:30:12Z", "2026-08-21 06:30:12+0000": "2026-08-21T06:30:12Z", "soon": "",
	} {
		if got := date(given); got != want {
			t.Errorf("%q gives %q, want %q", given, got, want)
		}
	}
	for given, want := range map[string]string{
		"CO<sub>2</sub> &amp; <i>more</i>": "CO2 & more", "vector<int> and the <b> element": "vector<int> and the <b> element",
		"close it with </div> or </p>": "close it with </div> or </p>", "AT&amp;T": "AT&amp;T",
	} {
		if got := withoutMarkup(given); got != want {
			t.Errorf("%q gives %q, want %q", given, got, want)
		}
	}
}

func TestBadAddressKeepsItsPassword(t *testing.T) {
	for _, address := range []string{"http://user:/secret@host", "http://user:12/secret@host", "http://user:a@secret#1@host", "http://ann:se#cret@host", "ftp://ann:secret@host", "http://ann:secret@"} {
		cfg := config.Defaults[Config]()
		cfg.URLs = []string{address}
		if _, err := New(cfg, &http.Transport{}); err == nil || !strings.HasPrefix(err.Error(), "SEARXNG_URL") || strings.Contains(err.Error(), "cret") {
			t.Errorf("%s: %v", address, err)
		}
	}
}
