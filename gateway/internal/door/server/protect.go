package server

import (
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/rs/cors"

	"porthole/internal/access"
	"porthole/internal/base/fault"
	"porthole/internal/door"
	"porthole/internal/web/weburl"
)

// Handler is the whole HTTP interface.
func (s *Server) Handler() http.Handler {
	withCORS := cors.New(cors.Options{
		AllowOriginVaryRequestFunc: func(r *http.Request, origin string) (bool, []string) { return s.allowsOrigin(r, origin), nil },
		AllowedMethods:             []string{http.MethodGet, http.MethodPost, http.MethodDelete},
		AllowedHeaders:             []string{"*"},
		ExposedHeaders:             []string{"Retry-After", "WWW-Authenticate", "Mcp-Session-Id", "Mcp-Protocol-Version"},
		MaxAge:                     600,
	}).Handler(s.mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.applyForwarded(r)
		// A base address that ends in a slash makes SDKs ask for //search, and a redirect would lose the POST.
		if strings.Contains(r.URL.Path, "//") {
			r.URL.Path, r.URL.RawPath = path.Clean(r.URL.Path), ""
		}
		w.Header().Set("X-Content-Type-Options", "nosniff")
		withCORS.ServeHTTP(w, r)
	})
}

func (s *Server) protect(route door.Route) http.HandlerFunc {
	refuse := route.Refuse
	if refuse == nil {
		refuse = door.WriteError
	}
	return func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, int64(s.cfg.MaxBody))
		who, err := s.admit(route, r)
		if err == nil {
			who.Address = r.RemoteAddr
			route.Handler(w, r.WithContext(access.With(r.Context(), who)))
			return
		}
		if err.Code == fault.Unauthorized {
			w.Header().Set("WWW-Authenticate", `Bearer realm="porthole"`)
		}
		refuse(w, err)
	}
}

func (s *Server) admit(route door.Route, r *http.Request) (access.Identity, *fault.Error) {
	origin := r.Header.Get("Origin")
	switch {
	case !s.allowsHost(hostOf(r.Host)):
		return access.Identity{}, fault.New(fault.Forbidden, "This gateway does not answer to the name %q. The operator can add it to PORTHOLE_ALLOWED_HOSTS.", hostOf(r.Host))
	// A browser sends no Origin when another site's <img> or link makes a GET.
	case origin != "" && !s.allowsOrigin(r, origin), origin == "" && route.Access != door.Open && r.Header.Get("Sec-Fetch-Site") == "cross-site":
		return access.Identity{}, fault.New(fault.Forbidden, "Pages of that site may not call this gateway. The operator can add its origin to PORTHOLE_ALLOWED_ORIGINS.")
	case !s.tokens.Required():
		return access.Admin, nil
	}
	secret := presented(r)
	if secret == "" && route.Token != nil {
		secret = route.Token(r)
	}
	who, known := s.tokens.Identify(secret)
	switch {
	case route.Access == door.Open:
	case secret == "":
		return who, fault.New(fault.Unauthorized, "This gateway needs a token. Send the header \"Authorization: Bearer TOKEN\".")
	case !known:
		return who, fault.New(fault.Unauthorized, "The token is wrong or was revoked. Ask the operator for one (porthole token add).")
	case route.Access == door.Admin && !who.Admin:
		return who, fault.New(fault.Forbidden, "This needs the administrator's token, PORTHOLE_TOKEN.")
	}
	return who, nil
}

// presented finds the token. Basic serves clients that can only put it in the address.
func presented(r *http.Request) string {
	if _, password, ok := r.BasicAuth(); ok {
		return password
	}
	if scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") && secret != "" {
		return strings.TrimSpace(secret)
	}
	return r.Header.Get("X-Api-Key")
}

// allowsHost stops DNS rebinding, which needs a name that the attacker controls.
func (s *Server) allowsHost(host string) bool {
	_, err := netip.ParseAddr(host)
	servesNetwork := len(s.cfg.AllowedHosts) == 0 && !isLocalhost(hostOf(s.cfg.Bind)) && s.tokens.Required()
	return err == nil || isLocalhost(host) || servesNetwork || host == originHost(string(s.cfg.PublicURL)) ||
		slices.Contains(s.cfg.AllowedHosts, Host(host)) || slices.Contains(s.cfg.AllowedHosts, "*")
}

func (s *Server) allowsOrigin(r *http.Request, origin string) bool {
	origin = strings.ToLower(origin)
	return isLocalhost(originHost(origin)) || origin == strings.ToLower(door.BaseURL(r)) ||
		Origin(origin) == s.cfg.PublicURL || slices.Contains(s.cfg.AllowedOrigins, Origin(origin))
}

func originHost(origin string) string {
	u, err := url.Parse(origin)
	if err != nil {
		return ""
	}
	return hostOf(u.Host)
}

func isLocalhost(host string) bool {
	addr, _ := netip.ParseAddr(host)
	return addr.IsLoopback() || weburl.InDomain(host, "localhost")
}
