package weburl

import "testing"

func TestRedact(t *testing.T) {
	for address, want := range map[string]string{
		"https://ada:hunter2@example.org/a":                           "https://example.org/a",
		"https://example.org/a?page=2&access_token=abc&x=1":           "https://example.org/a?page=2&access_token=REDACTED&x=1",
		"https://example.org/a?apiKey=abc#id_token=def":               "https://example.org/a?apiKey=REDACTED#id_token=REDACTED",
		"https://example.org/a?X-Amz-Signature=abc&Authorization=def": "https://example.org/a?X-Amz-Signature=REDACTED&Authorization=REDACTED",
		"https://example.org/a;jsessionid=abc":                        "https://example.org/a;jsessionid=REDACTED",
		"https://example.org/a?%74oken=abc":                           "https://example.org/a?%74oken=REDACTED",
		"https://example.org/a?next=%2Fb%3Ftoken%3Dabc":               "https://example.org/a?next=REDACTED",
		"https://ada:p#w/x@example.org/a":                             "https://example.org/a",
		"https://example.org/a?token=a;b&c=d":                         "https://example.org/a?token=REDACTED&c=d",
		"https://example.org/a?next=/b?token=abc":                     "https://example.org/a?next=REDACTED",
		"https://example.org/a?to=https%3A%2F%2Fada%3Apw%40b.example": "https://example.org/a?to=REDACTED",
	} {
		if got := Redact(address); got != want {
			t.Errorf("%s gives %s", address, got)
		}
	}
	for _, address := range []string{"https://example.org/@ada/token?q=a@b&keywords=tide&author=ada&zip_code=1&design=2&token=", "http://example.org:8080/@ada", "http://[::1]/@ada", "what is a token=value pair"} {
		if HoldsSecret(address) {
			t.Errorf("%s gives %s", address, Redact(address))
		}
	}
}

func FuzzRedact(f *testing.F) {
	f.Add("https://ada:pw@example.org/a?b=%3Fc%3D1;d#e=")
	f.Fuzz(func(t *testing.T, address string) {
		if !HoldsSecret(address + " &access_token=abc") {
			t.Error("the token was overlooked")
		}
	})
}
