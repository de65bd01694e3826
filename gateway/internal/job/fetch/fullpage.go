package fetch

import (
	"context"
	"fmt"
	"strings"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/base/spell"
	"porthole/internal/job"
	"porthole/internal/reader"
	"porthole/internal/reader/extract"
	"porthole/internal/text/content"
	"porthole/internal/text/find"
)

// fullPageTimeout bounds the second read, for which a finished answer waits.
const fullPageTimeout = 10 * time.Second

// hasFullPage reports whether the view is of an HTML page's main text, which may have left something out.
func (v *view) hasFullPage() bool {
	isHTML := v.page.Extractor == "html" || v.page.Extractor == "browser"
	return isHTML && v.req.Mode != ModeImage && v.source.Mode == extract.Main && v.source.Selector == ""
}

// misses reports whether a view, whose opening ended in err, has no good match for what the request looks for.
func (v *view) misses(err error) bool {
	if v.req.Section != "" {
		return fault.Is(err, fault.NoMatch)
	}
	// A count of the main text may always fall short of the page's.
	return err == nil && (v.req.Find != "" || v.req.Query != "" && v.verdict.LacksWords())
}

// mayHaveMore reports whether what the main text leaves out could match, which spares most misses a second download.
func (v *view) mayHaveMore(ctx context.Context) bool {
	if len(v.leftOut) >= content.MaxLeftOut {
		return true
	}
	if v.req.Section != "" {
		name := v.req.Section[strings.LastIndexByte(v.req.Section, '>')+1:]
		return strings.Contains(spell.Fold(v.leftOut), spell.Fold(name))
	}
	if v.req.Find != "" { // to say that a page lacks a text takes a look at all of it
		return v.found.Matches == 0 || find.MayOccur(v.leftOut, v.req.Find)
	}
	verdict, err := v.judgeWords(ctx, v.leftOut)
	return err == nil && verdict.Beats(v.verdict)
}

// beats reports whether a view of the full page matches better than that of the main text, which misses.
func (v *view) beats(main *view) bool {
	if v.req.Find != "" && v.req.Section == "" {
		return main.found.Matches == 0 && v.found.Matches > 0
	}
	return v.req.Section != "" || v.verdict.Beats(main.verdict)
}

// tryFullPage gives a view of the full page if that is better, and otherwise main and its error.
func (s *Service) tryFullPage(ctx context.Context, main *view, mainErr error) (*view, error) {
	ctx, cancel := job.AnswerDeadline(ctx, fullPageTimeout)
	defer cancel()
	full := main.ofFullPage()
	err := s.open(ctx, full)
	switch {
	case err == nil && full.beats(main):
		full.page.Cached = full.page.Cached && main.page.Cached
		full.page.Notes = append([]string{full.page.fullPageNote()}, full.page.Notes...)
		*main.page, full.page = *full.page, main.page
		return full, nil
	case err == nil || fault.Is(err, fault.NoMatch):
		main.compareMatches(full)
		return main, mainErr
	}
	note := fmt.Sprintf("Only the main text was searched, as reading the full page failed (%s). Fetch with mode=full to try again.", fault.From(err).Code)
	if mainErr != nil {
		return nil, fault.New(fault.NoMatch, "%s %s", fault.From(mainErr).Message, note)
	}
	main.page.Notes = append(main.page.Notes, note)
	return main, nil
}

// ofFullPage is a view, not yet open, of the same request in mode=full.
func (v *view) ofFullPage() *view {
	req, page := v.req, &Page{URL: v.page.URL, Mode: string(extract.Full)}
	// A fresh call has renewed the address already. To do so again would end the main text.
	req.Mode, req.Fresh = page.Mode, false
	if v.found.Matches > 0 { // it is only counted
		req.Offset, req.MaxChars, req.CharsEach = 0, 1, 0
	}
	if v.page.Extractor == "browser" { // with its menus, the download might not seem thin
		req.Render, page.Render = string(reader.Always), string(reader.Always)
	}
	return &view{req: req, page: page, source: req.source(v.source.URL), ranker: v.ranker, batch: v.batch}
}

func (p *Page) fullPageNote() string {
	return "The main text has no good match, so this is from the full page. Its offsets count with " + p.way() + "."
}

// way names the arguments with which the full page was read.
func (p *Page) way() string {
	if p.Render != "" {
		return "mode=" + p.Mode + " and render=" + p.Render
	}
	return "mode=" + p.Mode
}
