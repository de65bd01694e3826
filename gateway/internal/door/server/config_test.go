package server

import (
	"strings"
	"testing"
)

func TestBadSettingsAreNamed(t *testing.T) {
	for _, entry := range []string{
		"PORTHOLE_LISTEN=localhost", "PORTHOLE_LISTEN=127.0.0.1:65536", "PORTHOLE_LISTEN=http://localhost:8000", "PORTHOLE_LISTEN=::1:8000",
		"PORTHOLE_PUBLIC_URL=lab.example", "PORTHOLE_PUBLIC_URL=https://lab.example/porthole", "PORTHOLE_PUBLIC_URL=https://ada@lab.example",
		"PORTHOLE_ALLOWED_ORIGINS=*", "PORTHOLE_ALLOWED_HOSTS=lab.example/porthole", "PORTHOLE_ALLOWED_HOSTS=a.example b.example", "PORTHOLE_ALLOWED_HOSTS=:8000",
		"PORTHOLE_TRUSTED_PROXIES=*", "PORTHOLE_TRUSTED_PROXIES=192.0.2.0/33", "PORTHOLE_TRUSTED_PROXIES=nginx:80",
		"PORTHOLE_TLS_CERT=cert.pem", "PORTHOLE_TLS_KEY=key.pem", "PORTHOLE_MAX_REQUEST_SIZE=5MB",
	} {
		name, _, _ := strings.Cut(entry, "=")
		if _, err := load(t, entry); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", entry, err)
		}
	}
}

func TestWhereTheGatewayIsReached(t *testing.T) {
	for given, want := range map[string][2]string{
		"":                         {"http://127.0.0.1:8000", "http://127.0.0.1:8000"},
		"PORTHOLE_LISTEN=9000":     {"http://127.0.0.1:9000", "http://127.0.0.1:9000"},
		"PORTHOLE_LISTEN=[::]:900": {"http://127.0.0.1:900", "http://127.0.0.1:900"},
		"PORTHOLE_LISTEN=:8000 PORTHOLE_PORT=90 PORTHOLE_BIND=0.0.0.0": {"http://127.0.0.1:8000", "http://127.0.0.1:90"},
		"PORTHOLE_PORT=90 PORTHOLE_BIND=[::1]":                         {"http://127.0.0.1:8000", "http://[::1]:90"},
		"PORTHOLE_TLS_CERT=c PORTHOLE_TLS_KEY=k":                       {"https://127.0.0.1:8000", "https://127.0.0.1:8000"},
		"PORTHOLE_PORT=90 PORTHOLE_PUBLIC_URL=HTTPS://Lab.example:443": {"http://127.0.0.1:8000", "https://lab.example"},
	} {
		s, err := load(t, strings.Fields(given)...)
		if got := [2]string{s.Server.LocalURL(), s.Server.ClientURL()}; err != nil || got != want {
			t.Errorf("%s: got %v, %v", given, got, err)
		}
	}
}
