package weburl

import (
	"net/url"
	"regexp"
	"strings"
)

var (
	// parameter is a name with its value, in a query, a fragment or a path's ";jsessionid=".
	parameter = regexp.MustCompile(`([?&;#][^=&;#?/\s]*)=([^&;#\s]*)`)
	// secretName errs on the side of too many: links carry credentials under all sorts of names.
	secretName = regexp.MustCompile(`token|secret|pass|pwd|key|auth|sig|sess|credential|jwt|code|ticket|hmac|bearer|^(sid|otp|sas)$`)
	// plainWord holds one of those by chance.
	plainWord = regexp.MustCompile(`keyword|author(s|$|[^i])|design|assign|signal|passage|passenger|compass|assess|(zip|post|postal|country|lang|language|currency)[_-]?code`)
	// login is the "user:password@" of an address in any text. The password may have an
	// unescaped "/", "?" or "#", which shows in what would else be a port that is no number.
	login = regexp.MustCompile(`://(?:[^/?#\s]*|[^/?#\s:@\[]*:\d*[^\d/?#\s@][^\s@]*)@`)
	// redactedTail is the rest of a secret value that has a ";".
	redactedTail = regexp.MustCompile(`=` + redacted + `;[^&#\s]*`)
)

// redacted stands for the value of a secret parameter.
const redacted = "REDACTED"

// Redact returns an address, or a text with addresses, without their logins and the values of their secret parameters.
func Redact(text string) string { return redactParameters(StripLogins(text)) }

// StripLogins returns a text without the "user:password@" of its addresses.
func StripLogins(text string) string { return login.ReplaceAllString(text, "://") }

func redactParameters(text string) string {
	text = parameter.ReplaceAllStringFunc(text, func(match string) string {
		name, value, _ := strings.Cut(match, "=")
		if value != "" && (isSecretName(name[1:]) || nestsSecret(value)) {
			return name + "=" + redacted
		}
		return match
	})
	return redactedTail.ReplaceAllString(text, "="+redacted)
}

func isSecretName(name string) bool {
	if decoded, err := url.QueryUnescape(name); err == nil {
		name = decoded
	}
	return secretName.MatchString(plainWord.ReplaceAllString(strings.ToLower(name), " "))
}

// nestsSecret reports whether a value, such as that of "next=", is itself an address with a secret.
// Escapes within escapes are not undone, which keeps the work in proportion to the length.
func nestsSecret(value string) bool {
	if decoded, err := url.QueryUnescape(value); err == nil {
		value = decoded
	}
	for _, name := range nestedName.FindAllStringSubmatch(value, -1) {
		if isSecretName(name[1]) {
			return true
		}
	}
	return login.MatchString(value)
}

var nestedName = regexp.MustCompile(`[?&;#]([^=&;#?/\s]*)=`)

// HoldsSecret reports whether Redact would change the text. Such an address goes to no third party and no shared store.
func HoldsSecret(text string) bool { return Redact(text) != text }
