// Package server puts the HTTP doors behind one listener, with the same checks
// of Host, Origin and token in front of each.
package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"porthole/internal/access/token"
	"porthole/internal/door"
)

// Server is the gateway's HTTP side.
type Server struct {
	cfg    Config
	tokens *token.Store
	mux    *http.ServeMux
}

// New serves the routes.
func New(cfg Config, tokens *token.Store, routes []door.Route) *Server {
	s := &Server{cfg: cfg, tokens: tokens, mux: http.NewServeMux()}
	for _, route := range routes {
		s.mux.Handle(route.Pattern, s.protect(route))
	}
	// Liveness tells nothing, so a load balancer may ask under any name.
	s.mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		door.WriteJSON(w, http.StatusOK, map[string]string{"status": "ok"})
	})
	return s
}

// Listen opens the port, unless that would serve a network with no token.
func (s *Server) Listen() (net.Listener, error) {
	if _, err := s.tokens.List(); err != nil {
		return nil, fmt.Errorf("reading the named tokens: %w", err)
	}
	address, err := net.ResolveTCPAddr("tcp", string(s.cfg.Listen))
	if err != nil {
		return nil, fmt.Errorf("PORTHOLE_LISTEN: %w", err)
	}
	if !address.IP.IsLoopback() && !s.tokens.Required() {
		return nil, fmt.Errorf("PORTHOLE_LISTEN=%s reaches beyond this machine, so it needs a token: set PORTHOLE_TOKEN to a long random string", s.cfg.Listen)
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; set PORTHOLE_LISTEN to a free port", err)
	}
	if s.cfg.TLSCert == "" {
		return listener, nil
	}
	certificate := &certificate{certFile: s.cfg.TLSCert, keyFile: s.cfg.TLSKey}
	if _, err := certificate.get(nil); err != nil {
		listener.Close()
		return nil, fmt.Errorf("PORTHOLE_TLS_CERT and PORTHOLE_TLS_KEY: expected a PEM certificate and its key: %w", err)
	}
	return tls.NewListener(listener, &tls.Config{GetCertificate: certificate.get, NextProtos: []string{"h2", "http/1.1"}}), nil
}

// Serve answers until ctx ends, and then lets open calls finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler:           s.Handler(),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return fmt.Errorf("accepting connections: %w", err)
	case <-ctx.Done():
	}
	slog.Info("stopping; open calls may finish", "within", s.cfg.ShutdownTimeout.String())
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.cfg.ShutdownTimeout)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	slog.Warn("calls were still open at the time limit")
	return server.Close()
}
