package searxng

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"
	"resenje.org/singleflight"

	"porthole/internal/base/fault"
)

// Engine is a search engine as an instance lists it.
type Engine struct {
	Name       string   `json:"name"`
	Categories []string `json:"categories"`
	// Enabled engines serve their categories; the others run only when named.
	Enabled   bool `json:"enabled"`
	Paging    bool `json:"paging"`
	TimeRange bool `json:"time_range"`

	shortcut string
	timeout  time.Duration
}

// Catalog is what an instance says of itself. It is shared, and never changed.
type Catalog struct {
	Version    string
	Categories []string
	// Engines is empty if the instance keeps /config to itself.
	Engines []*Engine

	autocompleteOff bool
	read            time.Time
}

// isSearx tells searx, which is numbered 0.x or 1.x, from SearXNG, which is dated.
func (c *Catalog) isSearx() bool {
	return strings.HasPrefix(c.Version, "0.") || strings.HasPrefix(c.Version, "1.")
}

// recheckAfter is the age at which a catalog that lacks something is read again.
const recheckAfter = 10 * time.Second

type catalogs struct {
	latest     atomic.Pointer[Catalog]
	refreshing atomic.Bool
	reads      singleflight.Group[struct{}, *Catalog]
}

// catalog makes only the first caller wait; later ones renew it in the background.
func (in *instance) catalog(ctx context.Context) (*Catalog, error) {
	known := in.catalogs.latest.Load()
	if known == nil {
		return in.readCatalog(ctx)
	}
	age := time.Since(known.read)
	stale := age > in.cfg.CatalogLifetime || len(known.Engines) == 0 && age > recheckAfter
	if !stale {
		return known, nil
	}
	underWay := in.catalogs.refreshing.Swap(true)
	if !underWay {
		ctx, finish := in.detach(ctx)
		go func() {
			defer finish()
			defer in.catalogs.refreshing.Store(false)
			_, _ = in.readCatalog(ctx) // the old one serves meanwhile
		}()
	}
	return known, nil
}

func (in *instance) readCatalog(ctx context.Context) (*Catalog, error) {
	catalog, _, err := in.catalogs.reads.Do(ctx, struct{}{}, func(ctx context.Context) (*Catalog, error) {
		return fault.Contain(func() (*Catalog, error) {
			resp, err := in.get(ctx, "/config", "", in.cfg.Timeout)
			if err != nil && !withholdsConfig(err) {
				return nil, err
			}
			defer resp.room.Release()
			catalog := parseCatalog(resp.body)
			if known := in.catalogs.latest.Load(); known != nil && len(catalog.Engines) == 0 {
				*catalog = *known
			}
			catalog.read = time.Now()
			in.catalogs.latest.Store(catalog)
			return catalog, nil
		})
	})
	return catalog, err
}

// withholdsConfig reports whether the instance is up and merely refuses /config, so that it can still search.
func withholdsConfig(err error) bool {
	down, ok := errors.AsType[*outage](err)
	if !ok || down.status == 0 {
		return false
	}
	return down.retry == 0 && down.status < http.StatusBadGateway
}

func parseCatalog(body string) *Catalog {
	// The names are copied so that they do not keep the whole reply alive.
	name := func(v gjson.Result) string { return strings.Clone(line(v.String(), maxName)) }
	config := gjson.Parse(body)
	backEnd := config.Get("autocomplete")
	catalog := &Catalog{Version: name(config.Get("version")), autocompleteOff: backEnd.Exists() && backEnd.String() == ""}
	for _, e := range items(config.Get("engines"), maxEngines) {
		engine := &Engine{
			Name: name(e.Get("name")), shortcut: name(e.Get("shortcut")),
			Enabled: e.Get("enabled").Bool(), Paging: e.Get("paging").Bool(), TimeRange: e.Get("time_range_support").Bool(),
			timeout: time.Duration(min(e.Get("timeout").Float(), time.Minute.Seconds()) * float64(time.Second)),
		}
		if engine.Name == "" {
			continue
		}
		engine.Categories = each(e.Get("categories"), maxCategories, func(v gjson.Result) (string, bool) { return name(v), v.Str != "" })
		catalog.Categories = appendNew(catalog.Categories, engine.Categories...)
		catalog.Engines = append(catalog.Engines, engine)
	}
	if len(catalog.Engines) == 0 {
		catalog.Categories = tabs
	}
	return catalog
}

// appendNew appends the values that are not in the list yet.
func appendNew[T comparable](list []T, values ...T) []T {
	for _, v := range values {
		if !slices.Contains(list, v) {
			list = append(list, v)
		}
	}
	return list
}

func names(engines []*Engine) []string {
	list := make([]string, len(engines))
	for i, e := range engines {
		list[i] = e.Name
	}
	return list
}
