package server

import (
	"crypto/tls"
	"log/slog"
	"os"
	"sync"

	"porthole/internal/base/config"
)

// certificate follows its files, so that a renewal needs no restart.
type certificate struct {
	certFile, keyFile string

	mu sync.Mutex
	// seen is the certificate's file as it was when pair was loaded.
	seen    os.FileInfo
	pair    *tls.Certificate
	failing bool
}

func (c *certificate) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	err := c.reload()
	if c.pair == nil {
		return nil, err
	}
	// Halfway through a renewal the old pair still serves. If that lasts, the operator must know before it expires.
	if err != nil && !c.failing {
		slog.Warn("PORTHOLE_TLS_CERT and PORTHOLE_TLS_KEY do not load now, so the earlier certificate stays in use", "cause", err)
	}
	c.failing = err != nil
	return c.pair, nil
}

func (c *certificate) reload() error {
	info, err := os.Stat(c.certFile)
	if err != nil || config.Unchanged(c.seen, info) {
		return err
	}
	pair, err := tls.LoadX509KeyPair(c.certFile, c.keyFile)
	if err != nil {
		return err
	}
	c.pair, c.seen = &pair, info
	return nil
}
