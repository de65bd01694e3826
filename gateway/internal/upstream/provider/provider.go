// Package provider calls the hosted services that an operator may add: Exa and
// Tavily to search, Firecrawl and Olostep to read pages, and a language model.
// Each is off, and is never contacted, until it is set.
package provider

import (
	"net/http"
	"time"

	"porthole/internal/base/config"
)

// Config holds the providers' keys, addresses and limits.
type Config struct {
	VaultDir string `env:"AGENT_VAULT_DIR" help:"A folder with one file for each key, named like its variable. It is read at each use, and wins over the environment."`

	ExaKey       string      `env:"EXA_API_KEY" secret:"true" help:"Turns on Exa, for research and for a search in which every engine failed."`
	ExaURL       config.Base `env:"EXA_BASE_URL" secret:"true" default:"https://api.exa.ai" help:"Exa's address."`
	TavilyKey    string      `env:"TAVILY_API_KEY" secret:"true" help:"Turns on Tavily, for research and for a search in which every engine failed."`
	TavilyURL    config.Base `env:"TAVILY_BASE_URL" secret:"true" default:"https://api.tavily.com" help:"Tavily's address."`
	FirecrawlKey string      `env:"FIRECRAWL_API_KEY" secret:"true" help:"Turns on Firecrawl, for public pages that are blocked or thin."`
	FirecrawlURL config.Base `env:"FIRECRAWL_BASE_URL" secret:"true" help:"Firecrawl's address, if not https://api.firecrawl.dev. Set alone, it turns on Firecrawl without a key."`
	OlostepKey   string      `env:"OLOSTEP_API_KEY" secret:"true" help:"Turns on Olostep, for public pages that are blocked or thin, after Firecrawl."`
	OlostepURL   config.Base `env:"OLOSTEP_BASE_URL" secret:"true" default:"https://api.olostep.com" help:"Olostep's address."`

	ModelURL       config.Base   `env:"PORTHOLE_LLM_URL" secret:"true" help:"An OpenAI-compatible endpoint, such as http://127.0.0.1:11434/v1. It turns on fetch's mode=llm."`
	ModelName      string        `env:"PORTHOLE_LLM_MODEL" help:"The model to ask for there. Ollama needs it; a server of one model does not."`
	ModelKey       string        `env:"PORTHOLE_LLM_API_KEY" secret:"true" help:"That endpoint's key, if it has one."`
	ModelMaxTokens int           `env:"PORTHOLE_LLM_MAX_TOKENS" default:"2048" min:"1" help:"Longest reply of the model, with its reasoning."`
	ModelTimeout   time.Duration `env:"PORTHOLE_LLM_TIMEOUT" default:"45s" min:"10ms" help:"Time for the model's reply."`

	SearchTimeout time.Duration `env:"PORTHOLE_PROVIDER_SEARCH_TIMEOUT" default:"8s" min:"10ms" help:"Time for Exa or Tavily to answer."`
	ScrapeTimeout time.Duration `env:"PORTHOLE_PROVIDER_SCRAPE_TIMEOUT" default:"25s" min:"10ms" help:"Time for Firecrawl or Olostep to answer."`
	MaxReply      config.Bytes  `env:"PORTHOLE_PROVIDER_MAX_REPLY" default:"16MB" min:"1KB" help:"Largest reply of a provider."`
	Failures      int           `env:"PORTHOLE_PROVIDER_FAILURES" default:"3" min:"1" help:"Failures in a row after which a provider is rested."`
	Rest          time.Duration `env:"PORTHOLE_PROVIDER_REST" default:"30s" min:"10ms" help:"How long a provider is rested after those failures, or after a 429 that names no time."`
	QuotaRest     time.Duration `env:"PORTHOLE_PROVIDER_QUOTA_REST" default:"6h" min:"10ms" help:"How long a key that is spent or refused is not used. A new key is used at once."`
}

// Set is all the providers, set or not. It is safe for concurrent use.
type Set struct {
	searchers []*Searcher
	scrapers  []*scraper
	model     *Model
}

// New makes the set. It contacts nobody.
func New(cfg Config, transport http.RoundTripper) *Set {
	// A redirect would carry the key to another host.
	client := &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return &Set{
		searchers: []*Searcher{newExa(cfg, client), newTavily(cfg, client)},
		scrapers:  []*scraper{newFirecrawl(cfg, client), newOlostep(cfg, client)},
		model:     newModel(cfg, client),
	}
}

// Status is how a provider that is set stands.
type Status struct {
	Name string
	// Err is why it is not being called now, or nil.
	Err error
}

// Status lists the providers that are set. It contacts nobody.
func (s *Set) Status() []Status {
	var list []Status
	add := func(e *endpoint) {
		if key, on := e.credentials(); on {
			list = append(list, Status{e.name, e.whyPaused(key)})
		}
	}
	for _, searcher := range s.searchers {
		add(searcher.endpoint)
	}
	for _, scraper := range s.scrapers {
		add(scraper.endpoint)
	}
	if s.model != nil {
		add(s.model.endpoint)
	}
	return list
}
