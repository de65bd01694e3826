package server

import (
	"errors"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	"porthole/internal/base/config"
)

// Config says where and to whom the gateway listens.
type Config struct {
	Listen          Address       `env:"PORTHOLE_LISTEN" default:"127.0.0.1:8000" help:"Where serve listens. Any interface but loopback needs a token."`
	Bind            string        `env:"PORTHOLE_BIND" default:"127.0.0.1" help:"Where the stack publishes the gateway. 0.0.0.0 serves the network, under any host name unless PORTHOLE_ALLOWED_HOSTS is set."`
	Port            int           `env:"PORTHOLE_PORT" min:"1" max:"65535" help:"The port on which the stack publishes the gateway: 8000 unless set."`
	PublicURL       Origin        `env:"PORTHOLE_PUBLIC_URL" help:"The address at which people reach the gateway, such as https://porthole.lab.example. Client set-ups show it, and its host is allowed."`
	AllowedHosts    []Host        `env:"PORTHOLE_ALLOWED_HOSTS" help:"Comma list of names accepted in the Host header, beside localhost and IP addresses; * accepts any."`
	AllowedOrigins  []Origin      `env:"PORTHOLE_ALLOWED_ORIGINS" help:"Comma list of web origins whose pages may call the gateway, beside localhost's and its own."`
	TrustedProxies  []Proxy       `env:"PORTHOLE_TRUSTED_PROXIES" help:"Comma list of the reverse proxies (names, addresses or ranges) whose X-Forwarded-For, -Host and -Proto are believed."`
	TLSCert         string        `env:"PORTHOLE_TLS_CERT" help:"PEM certificate chain. With it the gateway serves https, and rereads the file when it changes."`
	TLSKey          string        `env:"PORTHOLE_TLS_KEY" help:"PEM private key of that certificate."`
	MaxBody         config.Bytes  `env:"PORTHOLE_MAX_REQUEST_SIZE" default:"1MB" min:"1KB" max:"4MB" help:"Largest body of a request to the gateway. That of rerank may be 8 times as large."`
	ShutdownTimeout time.Duration `env:"PORTHOLE_SHUTDOWN_TIMEOUT" default:"30s" help:"How long open calls may go on after SIGTERM."`
}

// Validate implements config.Validator.
func (c *Config) Validate() error {
	if (c.TLSCert == "") != (c.TLSKey == "") {
		return errors.New("PORTHOLE_TLS_CERT and PORTHOLE_TLS_KEY: expected both or neither")
	}
	return nil
}

// LocalURL is where a process beside the gateway reaches it.
func (c *Config) LocalURL() string { return c.url(string(c.Listen)) }

// ClientURL is where the operator's clients reach the gateway.
func (c *Config) ClientURL() string {
	switch {
	case c.PublicURL != "":
		return string(c.PublicURL)
	case c.Port != 0:
		return c.url(net.JoinHostPort(c.bindHost(), strconv.Itoa(c.Port)))
	}
	return c.LocalURL()
}

// bindHost reads PORTHOLE_BIND, in which an IPv6 address may have brackets.
func (c *Config) bindHost() string { return strings.ToLower(strings.Trim(c.Bind, "[]")) }

func (c *Config) url(hostPort string) string {
	host, port, _ := net.SplitHostPort(hostPort)
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	if c.TLSCert != "" {
		return "https://" + net.JoinHostPort(host, port)
	}
	return "http://" + net.JoinHostPort(host, port)
}

// Address is a host and port to listen on.
type Address string

// UnmarshalText reads an address. A bare port is on loopback.
func (a *Address) UnmarshalText(text []byte) error {
	*a = Address(text)
	if !strings.Contains(string(text), ":") {
		*a = "127.0.0.1:" + *a
	}
	_, port, _ := net.SplitHostPort(string(*a))
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return errors.New("host:port, such as 127.0.0.1:8000")
	}
	return nil
}

// Host is a name in lower case, without a port.
type Host string

// UnmarshalText reads a host, which may be written with a scheme or a port.
func (h *Host) UnmarshalText(text []byte) error {
	_, name, found := strings.Cut(string(text), "://")
	if !found {
		name = string(text)
	}
	*h = Host(hostOf(strings.TrimSuffix(name, "/")))
	if *h == "" || strings.ContainsAny(string(*h), "/ ") {
		return errors.New("a host name such as porthole.lab.example")
	}
	return nil
}

func hostOf(hostPort string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: hostPort}).Hostname()), ".")
}

// Origin is a scheme, host and port, as a browser writes them.
type Origin string

// UnmarshalText reads an origin.
func (o *Origin) UnmarshalText(text []byte) error {
	errForm := errors.New("a scheme and host with no path, such as https://chat.lab.example")
	u, err := url.Parse(string(text))
	if err != nil || u.Scheme == "" || u.Host == "" {
		return errForm
	}
	if u.User != nil || strings.Trim(u.Path, "/") != "" {
		return errForm
	}
	*o = newOrigin(u.Scheme, u.Host)
	return nil
}

func newOrigin(scheme, hostPort string) Origin {
	usualPort := map[string]string{"http": ":80", "https": ":443"}[scheme]
	return Origin(scheme + "://" + strings.TrimSuffix(strings.ToLower(hostPort), usualPort))
}
