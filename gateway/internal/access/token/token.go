// Package token issues named tokens and recognises them. Only their hashes are stored.
package token

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"porthole/internal/access"
	"porthole/internal/base/config"
	"porthole/internal/base/fault"
)

// Config holds the administrator's token.
type Config struct {
	Admin string `env:"PORTHOLE_TOKEN" secret:"true" help:"The administrator's token. Once it is set, or a named token has been added, every HTTP call needs a token. With PORTHOLE_GATEWAY_URL, the token to present."`
}

// Record is a named token as stored. A zero limit is the gateway's default.
type Record struct {
	Name          string    `json:"name"`
	SHA256        string    `json:"sha256"`
	Created       time.Time `json:"created"`
	RatePerMinute int       `json:"rate_per_minute,omitempty"`
	Concurrency   int       `json:"concurrency,omitempty"`
}

// Store is the tokens of one data folder. It sees other processes' changes at once.
type Store struct {
	path      string
	adminHash string
	// required stays set, so that losing the file does not open a running gateway.
	required atomic.Bool

	mu     sync.Mutex
	seen   os.FileInfo
	byHash map[string]Record
}

// NewStore opens the tokens under dataDir. It reads nothing yet.
func NewStore(cfg Config, dataDir string) *Store {
	s := &Store{path: filepath.Join(dataDir, "tokens.json")}
	if cfg.Admin != "" {
		s.adminHash = hash(cfg.Admin)
		s.required.Store(true)
	}
	return s
}

// A token has 130 random bits, so a fast hash is enough.
func hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// A name is also a folder's name and a metric's label.
var validName = regexp.MustCompile(`^[a-z0-9][a-z0-9_.@-]{0,63}$`)

// Add issues a token with the record's name and limits, and returns its secret.
func (s *Store) Add(r Record) (secret string, err error) {
	r.Name = strings.ToLower(r.Name)
	if !validName.MatchString(r.Name) || r.Name == access.Admin.Name {
		return "", fault.New(fault.InvalidArgument, "A token's name is 1 to 64 letters, digits and _ . @ -, starts with a letter or digit, and is not %q.", access.Admin.Name)
	}
	if r.RatePerMinute < 0 || r.Concurrency < 0 {
		return "", fault.New(fault.InvalidArgument, "A token's limits cannot be negative.")
	}
	secret = "ph_" + rand.Text()
	r.SHA256, r.Created = hash(secret), time.Now().UTC().Truncate(time.Second)
	return secret, update(s.path, func(records []Record) ([]Record, error) {
		if slices.ContainsFunc(records, named(r.Name)) {
			return nil, fault.New(fault.InvalidArgument, "There is already a token named %s. Revoke it first, or choose another name.", r.Name)
		}
		return append(records, r), nil
	})
}

// Revoke removes a token. Its next call is refused.
func (s *Store) Revoke(name string) error {
	return update(s.path, func(records []Record) ([]Record, error) {
		if !slices.ContainsFunc(records, named(name)) {
			return nil, fault.New(fault.NotFound, "There is no token named %q. See: porthole token list", name)
		}
		return slices.DeleteFunc(records, named(name)), nil
	})
}

func named(name string) func(Record) bool {
	return func(r Record) bool { return strings.EqualFold(r.Name, name) }
}

// List returns the named tokens, oldest first.
func (s *Store) List() ([]Record, error) { return read(s.path) }

// Required reports whether callers need a token. Revoking the last one does not open the gateway.
func (s *Store) Required() bool {
	if s.required.Load() {
		return true
	}
	_, err := os.Stat(s.path)
	if err == nil {
		s.required.Store(true)
	}
	return !errors.Is(err, fs.ErrNotExist) // a folder that cannot be read may hold tokens
}

// Identify returns who holds a secret.
func (s *Store) Identify(secret string) (access.Identity, bool) {
	sum, named := hash(secret), s.current()
	if subtle.ConstantTimeCompare([]byte(sum), []byte(s.adminHash)) == 1 {
		admin := access.Admin
		admin.OneOfSeveral = len(named) > 0
		return admin, true
	}
	r, ok := named[sum]
	alone := ok && len(named) == 1 && s.adminHash == ""
	return access.Identity{Name: r.Name, OneOfSeveral: !alone, RatePerMinute: r.RatePerMinute, Concurrency: r.Concurrency}, ok
}

// current rereads the file when it has changed. One that cannot be read admits no named token.
func (s *Store) current() map[string]Record {
	info, err := os.Stat(s.path)
	if err != nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if config.Unchanged(s.seen, info) {
		return s.byHash
	}
	records, err := s.List()
	if err != nil {
		slog.Error("named tokens are refused", "cause", err)
		return nil
	}
	s.seen, s.byHash = info, make(map[string]Record, len(records))
	for _, r := range records {
		s.byHash[r.SHA256] = r
	}
	return s.byHash
}
