package fault

import "net/http"

// Code is the stable name of a kind of failure. Programs match on it.
type Code string

// The codes. Kinds says what each one means.
const (
	InvalidArgument     Code = "invalid_argument"
	Unauthorized        Code = "unauthorized"
	Forbidden           Code = "forbidden"
	Disabled            Code = "disabled"
	RateLimited         Code = "rate_limited"
	Busy                Code = "busy"
	PrivateAddress      Code = "private_address"
	DomainRefused       Code = "domain_refused"
	RobotsDisallowed    Code = "robots_disallowed"
	InsecureRedirect    Code = "insecure_redirect"
	TooManyRedirects    Code = "too_many_redirects"
	DNSFailed           Code = "dns_failed"
	TLSFailed           Code = "tls_failed"
	Unreachable         Code = "unreachable"
	NotFound            Code = "not_found"
	HTTPError           Code = "http_error"
	SiteRateLimited     Code = "site_rate_limited"
	Blocked             Code = "blocked"
	TooLarge            Code = "too_large"
	UnsupportedType     Code = "unsupported_type"
	Encrypted           Code = "encrypted"
	Malformed           Code = "malformed"
	NoText              Code = "no_text"
	NoMatch             Code = "no_match"
	EnginesFailed       Code = "engines_failed"
	SearchUnavailable   Code = "search_unavailable"
	RendererUnavailable Code = "renderer_unavailable"
	RenderFailed        Code = "render_failed"
	ProviderFailed      Code = "provider_failed"
	StorageFull         Code = "storage_full"
	Timeout             Code = "timeout"
	Cancelled           Code = "cancelled"
	Internal            Code = "internal"
)

// Kind is a code with its HTTP status and its line in the manual.
type Kind struct {
	Code    Code
	Status  int
	Meaning string
}

// statusClientClosed is nginx's status for a caller who left.
const statusClientClosed = 499

// Kinds lists every code.
var Kinds = []Kind{
	{InvalidArgument, http.StatusBadRequest, "An argument is missing or cannot be read."},
	{Unauthorized, http.StatusUnauthorized, "The token is missing, wrong or revoked."},
	{Forbidden, http.StatusForbidden, "The token, `Host` or `Origin` may not do this."},
	{Disabled, http.StatusForbidden, "The operator turned this feature off."},
	{RateLimited, http.StatusTooManyRequests, "The token is past its rate or concurrency limit."},
	{Busy, http.StatusServiceUnavailable, "The gateway is at capacity."},
	{PrivateAddress, http.StatusForbidden, "The address is not on the public internet."},
	{DomainRefused, http.StatusForbidden, "The operator's domain lists exclude the site."},
	{RobotsDisallowed, http.StatusForbidden, "The site's robots.txt forbids crawling the address."},
	{InsecureRedirect, http.StatusBadGateway, "An https page redirects to one that is served only over http."},
	{TooManyRedirects, http.StatusBadGateway, "The redirects loop or exceed the limit."},
	{DNSFailed, http.StatusBadGateway, "The host name does not resolve."},
	{TLSFailed, http.StatusBadGateway, "The site's certificate or TLS handshake is bad."},
	{Unreachable, http.StatusBadGateway, "The connection was refused or broke."},
	{NotFound, http.StatusNotFound, "The page or archive does not exist."},
	{HTTPError, http.StatusBadGateway, "The site answered with an error status."},
	{SiteRateLimited, http.StatusBadGateway, "The site answered 429."},
	{Blocked, http.StatusBadGateway, "A bot wall, CAPTCHA, consent wall or login page stands in the way."},
	{TooLarge, http.StatusRequestEntityTooLarge, "The request, page or file is past a limit."},
	{UnsupportedType, http.StatusUnsupportedMediaType, "The file is of a type that has no text."},
	{Encrypted, http.StatusUnprocessableEntity, "The file needs a password."},
	{Malformed, http.StatusUnprocessableEntity, "The file is damaged."},
	{NoText, http.StatusUnprocessableEntity, "The page is empty, or the file is a scan."},
	{NoMatch, http.StatusUnprocessableEntity, "No heading or element matches `section` or `selector`."},
	{EnginesFailed, http.StatusBadGateway, "Every search engine failed."},
	{SearchUnavailable, http.StatusServiceUnavailable, "No SearXNG instance answers."},
	{RendererUnavailable, http.StatusServiceUnavailable, "The page needs a browser and none answers."},
	{RenderFailed, http.StatusBadGateway, "The page crashed or hung the browser."},
	{ProviderFailed, http.StatusBadGateway, "A hosted provider or language model failed."},
	{StorageFull, http.StatusInsufficientStorage, "The disk or the archive quota is full."},
	{Timeout, http.StatusGatewayTimeout, "The call's time ran out."},
	{Cancelled, statusClientClosed, "The caller left."},
	{Internal, http.StatusInternalServerError, "A fault in Porthole; the log has the cause."},
}

// Status is the HTTP status that fits the code.
func (c Code) Status() int {
	for _, k := range Kinds {
		if k.Code == c {
			return k.Status
		}
	}
	return http.StatusInternalServerError
}
