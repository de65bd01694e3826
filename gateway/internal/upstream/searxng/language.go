package searxng

import (
	"strings"

	"golang.org/x/text/language"

	"porthole/internal/base/fault"
)

// languageNames covers the languages that models tend to spell out.
var languageNames = map[string]string{
	"arabic": "ar", "chinese": "zh", "czech": "cs", "danish": "da", "dutch": "nl", "english": "en", "finnish": "fi",
	"french": "fr", "german": "de", "greek": "el", "hebrew": "he", "hindi": "hi", "indonesian": "id", "italian": "it",
	"japanese": "ja", "korean": "ko", "norwegian": "nb", "persian": "fa", "polish": "pl", "portuguese": "pt",
	"russian": "ru", "spanish": "es", "swedish": "sv", "thai": "th", "turkish": "tr", "ukrainian": "uk", "vietnamese": "vi",
	"": "", "all": "all", "any": "all", "auto": "auto",
}

// Language turns a language as people write it (EN, en_US, zh-Hans, German)
// into the only form that SearXNG takes: a code with an optional country.
func Language(text string) (string, error) {
	word := strings.ToLower(strings.TrimSpace(text))
	if code, ok := languageNames[word]; ok {
		return code, nil
	}
	word, _, _ = strings.Cut(word, ".") // en_US.UTF-8
	tag, err := language.Deprecated.Parse(word)
	base, script, region := tag.Raw()
	if err != nil || base.String() == "und" {
		return "", fault.New(fault.InvalidArgument, "%q is not a language. Give a code such as en, de or pt-BR, or all.", line(text, maxName))
	}
	country := region.String()
	if !region.IsCountry() || len(country) != 2 {
		country = map[string]string{"Hans": "CN", "Hant": "TW"}[script.String()]
	}
	if country == "" {
		return base.String(), nil
	}
	return base.String() + "-" + country, nil
}
