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
	"porthole/internal/text/embedding"
	"porthole/internal/tool"
	"porthole/internal/upstream/provider"
	"porthole/internal/upstream/searxng"
	"porthole/internal/web/download"
	"porthole/internal/web/egress"
	"porthole/internal/web/guard"
)

// Settings is every package's settings. A section tag starts a heading in the manual, which
// leads with the names in the common tags.
type Settings struct {
	Server     server.Config `section:"The gateway" common:"PORTHOLE_LISTEN,PORTHOLE_BIND,PORTHOLE_PORT,PORTHOLE_PUBLIC_URL,PORTHOLE_ALLOWED_HOSTS,PORTHOLE_TRUSTED_PROXIES,PORTHOLE_TLS_CERT,PORTHOLE_TLS_KEY"`
	DataDir    string        `env:"PORTHOLE_DATA_DIR" common:"PORTHOLE_DATA_DIR" help:"Folder for tokens, archives and the audit log; by default porthole/data in the user's data folder."`
	Budget     budget.Config `common:"PORTHOLE_MEMORY"`
	Calls      tool.Config
	MCP        mcp.Config
	Console    console.Config
	Log        LogConfig `common:"PORTHOLE_LOG_LEVEL"`
	Health     health.Config
	GatewayURL string `env:"PORTHOLE_GATEWAY_URL" common:"PORTHOLE_GATEWAY_URL" help:"A running gateway, such as https://porthole.lab.example. The tool commands and stdio then call it, with PORTHOLE_TOKEN, instead of working alone."`
	Command    string `env:"PORTHOLE_COMMAND" help:"The path of the porthole command that client set-ups name. The stack's own command sets it."`

	Token token.Config `section:"Tokens" common:"PORTHOLE_TOKEN"`
	Quota quota.Config `common:"PORTHOLE_TOKEN_RATE"`
	Usage usage.Config `common:"PORTHOLE_AUDIT_LOG"`

	Guard  guard.Config  `section:"The guard and the way out" common:"PORTHOLE_ALLOW_PRIVATE,PORTHOLE_ALLOW_DOMAINS,PORTHOLE_BLOCK_DOMAINS"`
	Egress egress.Config `common:"HTTPS_PROXY,NO_PROXY,PORTHOLE_CA_FILE"`

	Valkey kv.Config `section:"The cache" common:"VALKEY_URL"`
	Cache  cache.Config

	SearXNG searxng.Config `section:"Search" common:"SEARXNG_URL"`
	Search  search.Config  `common:"PORTHOLE_SEARCH_LANGUAGE"`

	Download download.Config `section:"Reading"`
	Reader   reader.Config
	Fetch    fetch.Config
	Research research.Config

	Ranker embedding.Config `section:"The ranker"`

	Crawl   crawl.Config   `section:"Maps and archives"`
	Archive archive.Config `common:"PORTHOLE_ARCHIVE_QUOTA"`

	Document document.Config `section:"Documents"`
	Render   render.Config   `section:"The browser" common:"PORTHOLE_RENDERER"`
	Provider provider.Config `section:"Hosted providers" common:"EXA_API_KEY,TAVILY_API_KEY,FIRECRAWL_API_KEY,OLOSTEP_API_KEY"`
}

// scriptVariables belong to the installer, the stack's scripts and the tests. They
// reach the gateway through .env or the environment, and are no mistake there.
var scriptVariables = []string{
	"PORTHOLE_BIN_DIR", "PORTHOLE_HOME", "PORTHOLE_REPLICAS", "PORTHOLE_SHA256", "PORTHOLE_SOURCE", "PORTHOLE_TEST_ALL", "PORTHOLE_VERSION",
}

// Names implements config.Namespace.
func (*Settings) Names() (prefix string, others []string) { return "PORTHOLE_", scriptVariables }

// ErrSetting marks a failure that a change of settings corrects.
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
	s.Ranker.ModelDir = cmp.Or(s.Ranker.ModelDir, filepath.Join(s.DataDir, "models"))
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
