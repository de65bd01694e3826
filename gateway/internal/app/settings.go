package app

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"porthole/internal/access/quota"
	"porthole/internal/access/token"
	"porthole/internal/access/usage"
	"porthole/internal/base/budget"
	"porthole/internal/base/cache"
	"porthole/internal/base/config"
	"porthole/internal/base/kv"
	"porthole/internal/door/console"
	"porthole/internal/door/mcp"
	"porthole/internal/door/server"
	"porthole/internal/job/crawl"
	"porthole/internal/job/fetch"
	"porthole/internal/job/health"
	"porthole/internal/job/research"
	"porthole/internal/job/search"
	"porthole/internal/library/archive"
	"porthole/internal/reader"
	"porthole/internal/reader/document"
	"porthole/internal/reader/render"
	"porthole/internal/tool"
	"porthole/internal/upstream/provider"
	"porthole/internal/upstream/searxng"
	"porthole/internal/web/download"
	"porthole/internal/web/egress"
	"porthole/internal/web/guard"
)

// Settings is every package's settings. A section tag starts a heading in the manual.
type Settings struct {
	Server     server.Config `section:"The gateway"`
	DataDir    string        `env:"PORTHOLE_DATA_DIR" help:"Folder for tokens, archives and the audit log; by default porthole/data in the user's data folder."`
	Budget     budget.Config
	Calls      tool.Config
	MCP        mcp.Config
	Console    console.Config
	Log        LogConfig
	Health     health.Config
	GatewayURL string `env:"PORTHOLE_GATEWAY_URL" help:"A running gateway, such as https://porthole.lab.example. The tool commands and stdio then call it, with PORTHOLE_TOKEN, instead of working alone."`
	Command    string `env:"PORTHOLE_COMMAND" help:"The path of the porthole command that client set-ups name. The stack's own command sets it."`

	Token token.Config `section:"Tokens"`
	Quota quota.Config
	Usage usage.Config

	Guard  guard.Config `section:"The guard and the way out"`
	Egress egress.Config

	Valkey kv.Config `section:"The cache"`
	Cache  cache.Config

	SearXNG searxng.Config `section:"Search"`
	Search  search.Config

	Download download.Config `section:"Reading"`
	Reader   reader.Config
	Fetch    fetch.Config
	Research research.Config

	Crawl   crawl.Config `section:"Maps and archives"`
	Archive archive.Config

	Document document.Config `section:"Documents"`
	Render   render.Config   `section:"The browser"`
	Provider provider.Config `section:"Hosted providers"`
}

// ErrSetting marks a failure that a change of settings mends.
var ErrSetting = errors.New("bad setting")

// BadSetting marks err, unless it is nil, with ErrSetting.
func BadSetting(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrSetting, err)
}

// LoadSettings reads the environment, then envFile or else $PORTHOLE_HOME/.env.
// The working folder is never looked in: MCP clients start us inside other people's projects.
func LoadSettings(envFile string) (*Settings, error) {
	if home := os.Getenv("PORTHOLE_HOME"); envFile == "" && home != "" {
		envFile = filepath.Join(home, ".env")
		if _, err := os.Stat(envFile); errors.Is(err, fs.ErrNotExist) {
			envFile = ""
		}
	}
	s := new(Settings)
	if err := config.Load(s, envFile); err != nil {
		return nil, BadSetting(err)
	}
	if s.DataDir == "" {
		s.DataDir = filepath.Join(userDataDir(), "porthole", "data")
	}
	if s.Command == "" {
		s.Command, _ = os.Executable() // without it, a set-up shows a path to replace
	}
	return s, nil
}

func userDataDir() string {
	if runtime.GOOS == "windows" {
		return os.Getenv("LOCALAPPDATA")
	}
	home, err := os.UserHomeDir()
	if err != nil {
		home = "/nonexistent" // searching and reading need no folder; doctor names the setting
	}
	return cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share"))
}
