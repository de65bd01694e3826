package extract

import (
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// Sizes of visible text, in bytes.
const (
	// maxNotice is the most that a page says if it only sends its reader on, or waits for a script.
	maxNotice = 300
	// maxShell is the most that a page's frame says around content still to be drawn.
	maxShell = 3000
	// maxShellProse is the most running text that a page shows while its content is hidden.
	maxShellProse = 400
	// minProgram is the least inline script that could draw a page; analytics snippets are smaller.
	minProgram = 20_000
)

// refresh returns the target of a meta refresh on a page with no text of its own.
func (p *page) refresh() string {
	delay, target, found := strings.Cut(strings.Replace(p.head.refresh, ",", ";", 1), ";")
	if !found {
		return ""
	}
	if delay, _ := strconv.ParseFloat(strings.TrimSpace(delay), 64); !p.onlyRedirects(delay) {
		return ""
	}
	target = strings.TrimSpace(p.head.refresh[len(p.head.refresh)-len(target):])
	if key, value, ok := strings.Cut(target, "="); ok && strings.EqualFold(strings.TrimSpace(key), "url") {
		target = value
	}
	target = p.base.Resolve(strings.Trim(target, ` '"`))
	if !strings.HasPrefix(target, "http") || p.opt.URL != nil && target == p.opt.URL.String() {
		return ""
	}
	return target
}

// onlyRedirects reports whether the page has no text but a word on where it has gone.
func (p *page) onlyRedirects(delay float64) bool {
	body := p.doc.Body
	if body.Size > maxNotice {
		return false
	}
	saysLittle := body.Size < 40 || body.Holds&dom.Link != 0 && body.Prose() == 0
	return body.Size == 0 || delay <= 5 && saysLittle || dom.ContainsAny(strings.ToLower(body.Line(maxNotice)),
		"redirect", "moved", "click here", "forward", "please wait", "weiterge", "weiterleit", "redirig", "redirec", "перенаправ", "跳转", "移動", "移転")
}

// scripted reports whether scripts seem to draw the page's content.
func (p *page) scripted() bool {
	body := p.doc.Body
	scripts, program := p.scripts()
	switch {
	case !scripts, body.Size == 0 && body.FindTag(atom.Frameset) != nil:
		return false
	case body.Size == 0, p.hiddenContent() != nil:
		return true
	case body.Size > maxShell:
		return program && body.Find(isEmptyMount) != nil
	}
	text := strings.ToLower(body.Line(maxShell))
	waits := dom.ContainsAny(text, "loading…", "loading...", "enable javascript", "requires javascript", "javascript is required", "javascript is disabled", "{{") ||
		body.Size < 40 && dom.ContainsAny(text, "loading", "please wait")
	isShort := body.Size < maxNotice
	if waits || body.Find(isEmptyMount) != nil || isShort && p.asksForScripts() {
		return true
	}
	lacksContent := isShort && body.FindTag(atom.P) == nil || body.Find(isEmptyPlaceholder) != nil && !hasProse(body)
	return program && lacksContent || p.fillsEmptyElement()
}

// hiddenContent gives the pruned element, if any, that has much more to read than the page shows.
func (p *page) hiddenContent() *dom.Node {
	shown := p.doc.Body.Prose()
	if shown > maxShellProse {
		return nil
	}
	var largest *dom.Node
	most := max(minCrawlerText, 2*int(shown))
	for _, n := range p.parts.blocks {
		if n.Parent != nil || n.Attr("role") == "dialog" || n.Named("cookie", "consent", "modal", "dialog", "popup", "menu") {
			continue
		}
		if size := unlinkedText(n); size > most {
			largest, most = n, size
		}
	}
	return largest
}

// unlinkedText counts the bytes of an unpruned element's text, outside its links and forms.
func unlinkedText(n *dom.Node) (size int) {
	switch {
	case n.Is&(dom.Raw|dom.Link|dom.Field) != 0, n.Tag == atom.Template, n.Tag == atom.Nav, n.Tag == atom.Form, n.Tag == atom.Dialog:
		return 0
	case n.IsText():
		return len(strings.TrimSpace(n.Data))
	}
	for c := range n.Children() {
		size += unlinkedText(c)
	}
	return size
}

// holdsHeadline reports whether n, which may be nil, has the marks of a page's main content.
func holdsHeadline(n *dom.Node) bool {
	return n.Find(func(c *dom.Node) bool { return c.Tag == atom.H1 || c.Tag == atom.Main }) != nil
}

// scripts reports whether the page runs any script but analytics, and whether
// any is large or outside the page, as an application is.
func (p *page) scripts() (some, program bool) {
	for _, n := range p.doc.Meta {
		if !isProgram(n) {
			continue
		}
		source := n.Source()
		if src := n.Attr("src"); src != "" {
			source, program = src, program || !isAnalytics(src)
		}
		program = program || len(source) > minProgram
		some = some || program || !isAnalytics(source)
	}
	return some, program
}

func isProgram(n *dom.Node) bool {
	if n.Tag != atom.Script {
		return false
	}
	kind := strings.ToLower(n.Attr("type"))
	return kind == "" || kind == "module" || dom.ContainsAny(kind, "javascript", "babel")
}

func isAnalytics(script string) bool {
	return dom.ContainsAny(script, "analytics", "gtag", "googletagmanager", "dataLayer", "plausible", "matomo", "piwik", "_paq", "fbq(", "beacon", "umami", "hotjar", "goatcounter")
}

// isEmptyMount reports whether n is where a framework will put the page.
func isEmptyMount(n *dom.Node) bool {
	if n.IsText() || n.Size > 30 || n.Holds&(dom.Picture|dom.Field) != 0 && n.Size > 0 {
		return false
	}
	switch n.Attr("id") {
	case "root", "app", "__next", "__nuxt", "___gatsby", "svelte", "react-root", "app-root", "application", "swagger-ui", "redoc":
		return true
	case "content", "main":
		return n.Size == 0
	}
	isEmptyView := n.Size == 0 && (n.Tag == atom.Main || n.Has("ng-view") || n.Has("ui-view"))
	return isEmptyView || n.Data == "app-root" || n.Data == "redoc"
}

// isEmptyPlaceholder reports whether n is an element that only a script could fill.
func isEmptyPlaceholder(n *dom.Node) bool {
	if n.IsText() || n.Size > 0 || n.Holds&(dom.Picture|dom.Field) != 0 {
		return false
	}
	isCustomElement := strings.Contains(n.Data, "-")
	return n.Is&dom.Block != 0 && n.Has("id") || isCustomElement || n.Named("skeleton", "spinner")
}

func hasProse(body *dom.Node) bool {
	return body.Find(func(n *dom.Node) bool { return n.Tag == atom.P && n.Size > 80 }) != nil
}

func (p *page) asksForScripts() bool {
	for _, n := range p.doc.Meta {
		if n.Tag == atom.Noscript && dom.ContainsAny(n.Source(), "JavaScript", "Javascript", "javascript ") {
			return true
		}
	}
	return false
}

// fillsEmptyElement reports whether a small inline script writes into the page.
func (p *page) fillsEmptyElement() bool {
	for _, n := range p.doc.Meta {
		if source := n.Source(); isProgram(n) && len(source) <= minProgram && !isAnalytics(source) &&
			dom.ContainsAny(source, "innerHTML", "textContent", "innerText", "document.write", "insertAdjacent", "attachShadow", ".append", "replaceChildren", ".html(") {
			return p.doc.Body.Size < maxNotice || p.doc.Body.Find(isEmptyPlaceholder) != nil
		}
	}
	return false
}
