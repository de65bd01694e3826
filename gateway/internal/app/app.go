// Package app wires the gateway together from its settings.
package app

import (
	"errors"
	"slices"

	"porthole/internal/access/quota"
	"porthole/internal/access/token"
	"porthole/internal/access/usage"
	"porthole/internal/base/budget"
	"porthole/internal/base/cache"
	"porthole/internal/base/kv"
	"porthole/internal/base/metrics"
	"porthole/internal/door"
	"porthole/internal/door/console"
	"porthole/internal/door/dropin/firecrawl"
	"porthole/internal/door/dropin/openwebui"
	"porthole/internal/door/dropin/searx"
	"porthole/internal/door/dropin/tavily"
	"porthole/internal/door/mcp"
	"porthole/internal/door/rest"
	"porthole/internal/door/server"
	"porthole/internal/job/crawl"
	"porthole/internal/job/fetch"
	"porthole/internal/job/health"
	"porthole/internal/job/rerank"
	"porthole/internal/job/research"
	"porthole/internal/job/search"
	"porthole/internal/library/archive"
	"porthole/internal/reader"
	"porthole/internal/reader/document"
	"porthole/internal/reader/render"
	"porthole/internal/text/embedding"
	"porthole/internal/text/passage"
	"porthole/internal/tool"
	"porthole/internal/upstream/provider"
	"porthole/internal/upstream/searxng"
	"porthole/internal/web/download"
	"porthole/internal/web/egress"
	"porthole/internal/web/guard"
)

// App is a gateway. Making one waits for no service and starts no process.
type App struct {
	Tools  *tool.Box
	Health *health.Monitor

	settings *Settings
	budget   *budget.Budget
	archives *archive.Store
	stages   reader.Stages
	embedder *embedding.Embedder
	valkey   *kv.Client
	searxng  *searxng.Client
	limiter  *quota.Limiter
	metrics  *metrics.Recorder
	usage    *usage.Counter
}

// New builds the stages, the jobs over them and the tools over those.
func New(s *Settings) (*App, error) {
	route, err := egress.New(s.Egress)
	if err != nil {
		return nil, BadSetting(err)
	}
	a := &App{settings: s, budget: budget.New(s.Budget), metrics: metrics.New()}
	a.budget.LimitHeap()
	var searxngErr, valkeyErr, rankerErr error
	a.embedder, rankerErr = embedding.New(s.Ranker, a.budget, route.Transport())
	a.searxng, searxngErr = searxng.New(s.SearXNG, route.Transport())
	a.valkey, valkeyErr = kv.New(s.Valkey)
	if err := errors.Join(searxngErr, valkeyErr, rankerErr); err != nil {
		a.valkey.Close()
		return nil, BadSetting(err)
	}
	g, providers := guard.New(s.Guard, route), hosted{provider.New(s.Provider, route.Transport())}
	a.stages = reader.Stages{
		Guard: g, Cache: cache.New(s.Cache, a.budget.CacheRoom(), a.valkey), Download: download.New(s.Download, g),
		Documents: document.New(s.Document), Renderer: render.New(s.Render, g), Scrapers: providers.scrapers,
	}
	pages := reader.New(s.Reader, a.stages)
	model, ranker := providers.model(), passage.Ranker{Embedder: a.embedder}
	searches := search.New(s.Search, a.searxng, a.stages.Cache, providers)
	// research asks the hosted providers itself, so its searches need no stand-in.
	researcher := research.New(s.Research, search.New(s.Search, a.searxng, a.stages.Cache, nil), pages, ranker, providers.searchers()...)

	a.limiter, a.usage = quota.New(s.Quota, a.valkey, s.Calls.Timeout), usage.NewCounter(a.valkey)
	observers := []func(metrics.Call){a.metrics.Observe, a.usage.Observe}
	if s.Usage.Audit {
		observers = append(observers, usage.Audit(s.DataDir))
	}
	gate := tool.NewGate(s.Calls, a.budget, a.limiter, observers...)
	a.archives = archive.New(s.Archive, s.DataDir)
	a.Tools = tool.NewBox(gate, tool.Jobs{
		Search: searches, Research: researcher, Fetch: fetch.New(s.Fetch, pages, ranker, model), HasModel: model != nil,
		Rerank: rerank.New(ranker),
		Crawl:  crawl.New(s.Crawl, crawl.Parts{Guard: g, Download: a.stages.Download, Converter: pages, Browser: a.stages.Renderer, Cache: a.stages.Cache, Archives: a.archives}),
	})
	a.Health = health.New(s.Health, health.Parts{
		Stages: a.stages, SearXNG: a.searxng, Defaults: s.Search, Valkey: a.valkey, Metrics: a.metrics, InFlight: gate.InFlight, DataDir: s.DataDir, Hosted: providers.Set,
		Embedder: a.embedder, Budget: a.budget, MemoryLimit: s.Budget.Total(),
	})
	return a, nil
}

// Server puts every HTTP door in front of the tools.
func (a *App) Server() *server.Server {
	s := a.settings
	return server.New(s.Server, token.NewStore(s.Token, s.DataDir), door.WithinBudget(a.budget, slices.Concat(
		mcp.New(s.MCP, a.Tools.All()).Routes(),
		rest.Routes(a.Tools),
		tavily.Routes(a.Tools), firecrawl.Routes(a.Tools), openwebui.Routes(a.Tools), searx.Routes(a.Tools),
		rest.ArchiveRoutes(a.archives),
		rest.StatusRoutes(a.Health, a.metrics, a.usage),
		console.Routes(console.Deps{
			Config: s.Console, Tools: a.Tools.All(), Download: a.stages.Download, Limiter: a.limiter, PublicURL: string(s.Server.PublicURL), Command: s.Command,
		}),
	)))
}

// Close stops what the gateway started.
func (a *App) Close() {
	a.stages.Renderer.Close()
	a.stages.Documents.Close()
	a.stages.Download.Close()
	a.embedder.Close()
	a.searxng.Close()
	a.usage.Flush()
	a.valkey.Close()
}
