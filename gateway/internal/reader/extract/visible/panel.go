package visible

import (
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// controls records what the visible controls of a page open.
type controls struct {
	targets map[string]bool // ids that a control names
	tabs    bool
}

// note records what a visible element controls.
func (c *controls) note(key, value string) {
	switch key {
	case "href":
		if len(value) > 1 && value[0] == '#' {
			c.targets[value[1:]] = true
		}
	case "aria-controls", "data-target", "data-bs-target", "data-tab", "popovertarget":
		for word := range dom.Words(value) {
			if id := strings.TrimPrefix(word, "#"); id != "" {
				c.targets[id] = true
			}
		}
	case "role":
		c.tabs = c.tabs || value == "tab" || value == "tablist"
	}
}

// opens reports whether a control seen so far opens the collapsed element n.
func (c *controls) opens(n *dom.Node) bool {
	if c.targets[n.Attr("id")] || n.Attr("hidden") == "until-found" || c.tabs && n.Attr("role") == "tabpanel" {
		return true
	}
	// Otherwise the control is just before it, or just before its wrapper.
	for at, hops := n, 0; at.Parent != nil && hops < 3; at, hops = at.Parent, hops+1 {
		if before := at.PrevElement(); before != nil {
			followsPanel := before.Is&dom.Panel != 0 && namesPanel(n)
			followsControl := before.Size > 0 && (isToggle(before) || isQuestion(before, at) || namesPanel(n) || namesPanel(n.Parent))
			return followsPanel || followsControl
		}
	}
	return false
}

// isToggle reports whether n says that it expands something, or wraps what does.
func isToggle(n *dom.Node) bool {
	for depth := 0; n != nil && depth < 3; n, depth = n.First, depth+1 {
		if n.Has("aria-expanded") && !n.Has("aria-controls") {
			return true
		}
	}
	return false
}

// isQuestion reports whether a question and the collapsed answer make up their parent.
func isQuestion(question, answer *dom.Node) bool {
	const maxQuestion = 200
	areAlone := question.Prev == nil && answer.Next == nil
	areWholePage := question.Parent.Is&dom.Subject != 0 || question.Parent.Tag == atom.Body
	return areAlone && !areWholePage && question.Size < maxQuestion && strings.HasSuffix(question.Line(maxQuestion), "?")
}

func namesPanel(n *dom.Node) bool {
	return n.Named("accordion", "collaps", "tab-pane", "tabpane", "tab-content", "tabcontent", "tab_content", "tabs-", "tabs_",
		"tabbed", "tabitem", "faq", "answer", "spoiler", "toggle", "expand", "disclosure", "read-more", "readmore")
}
