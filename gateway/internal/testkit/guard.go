package testkit

import (
	"testing"

	"porthole/internal/web/egress"
	"porthole/internal/web/guard"
)

// Guard makes a guard with no proxy that allows the given private entries.
func Guard(t testing.TB, allowPrivate ...string) *guard.Guard {
	t.Helper()
	cfg := guard.Config{AllowPrivate: make([]guard.Rule, len(allowPrivate))}
	for i, entry := range allowPrivate {
		if err := cfg.AllowPrivate[i].UnmarshalText([]byte(entry)); err != nil {
			t.Fatal(err)
		}
	}
	route, err := egress.New(egress.Config{NoProxy: "*"})
	if err != nil {
		t.Fatal(err)
	}
	return guard.New(cfg, route)
}
