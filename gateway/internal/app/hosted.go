package app

import (
	"porthole/internal/job/fetch"
	"porthole/internal/job/search"
	"porthole/internal/reader"
	"porthole/internal/upstream/provider"
)

// hosted gives each job the providers in the form that it asks for.
type hosted struct{ *provider.Set }

func (h hosted) scrapers() (list []reader.Scraper) {
	for _, scraper := range h.Scrapers() {
		list = append(list, scraper)
	}
	return list
}

func (h hosted) searchers() (list []search.Fallback) {
	for _, searcher := range h.Searchers() {
		list = append(list, searcher)
	}
	return list
}

// model is a nil interface when none is set.
func (h hosted) model() fetch.Model {
	if h.Model() == nil {
		return nil
	}
	return h.Model()
}
