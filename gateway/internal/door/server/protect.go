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
		r.Body = http.MaxBytesReader(w, r.Body, int64(s.cfg.MaxBody)*max(route.BodyFactor, 1))
		w = timedWriter{w}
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
	foreignOrigin := origin != "" && !s.allowsOrigin(r, origin)
	// A browser sends no Origin when another site's <img> or link makes a GET.
	foreignLink := origin == "" && r.Header.Get("Sec-Fetch-Site") == "cross-site"
	switch {
	case r.Host != "" && !s.allowsHost(hostOf(r.Host)): // a browser always sends Host; a load balancer's probe may not
		return access.Identity{}, fault.New(fault.Forbidden, "This gateway does not answer to the name %q. The operator can add it to PORTHOLE_ALLOWED_HOSTS.", hostOf(r.Host))
	case foreignOrigin, foreignLink && route.Access != door.Open:
		return access.Identity{}, fault.New(fault.Forbidden, "Pages of that site may not call this gateway. The operator can add its origin to PORTHOLE_ALLOWED_ORIGINS.")
	case !s.tokens.Required():
		return access.Admin, nil
	}
	return s.checkToken(route, r)
}

func (s *Server) checkToken(route door.Route, r *http.Request) (access.Identity, *fault.Error) {
	secret := presented(r)
	if secret == "" && route.Token != nil {
		found, err := route.Token(r)
		if err != nil {
			return access.Identity{}, err
		}
		secret = found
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
	if _, password, _ := r.BasicAuth(); password != "" {
		return password
	}
	if scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") && secret != "" {
		return strings.TrimSpace(secret)
	}
	return r.Header.Get("X-Api-Key")
}

// allowsHost stops DNS rebinding, which needs a name that the attacker controls.
func (s *Server) allowsHost(host string) bool {
	if _, err := netip.ParseAddr(host); err == nil || door.IsLocalhost(host) {
		return true
	}
	isPublicName := host != "" && host == originHost(string(s.cfg.PublicURL))
	return isPublicName || slices.Contains(s.cfg.AllowedHosts, Host(host)) || s.allowsAnyHost()
}

// allowsAnyHost holds when the operator says so, or serves the network behind tokens and lists no names.
func (s *Server) allowsAnyHost() bool {
	if len(s.cfg.AllowedHosts) > 0 {
		return slices.Contains(s.cfg.AllowedHosts, "*")
	}
	return !door.IsLocalhost(s.cfg.bindHost()) && s.tokens.Required()
}

func (s *Server) allowsOrigin(r *http.Request, header string) bool {
	origin := Origin(strings.ToLower(header))
	isOwn := origin == newOrigin(r.URL.Scheme, r.Host) || origin == s.cfg.PublicURL
	return isOwn || door.IsLocalhost(originHost(header)) || slices.Contains(s.cfg.AllowedOrigins, origin)
}

func originHost(origin string) string {
	u, err := url.Parse(origin)
	if err != nil {
		return ""
	}
	return hostOf(u.Host)
}
