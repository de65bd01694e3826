package visible

import (
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// maxBanner is the most text that a notice has if only its words identify it.
const maxBanner = 1500

// isConsentNotice reports whether a measured element asks to accept cookies.
// The name alone proves nothing: a recipe or a manual may be about cookies.
func isConsentNotice(n *dom.Node, id, role string) bool {
	if n.Size == 0 || n.Is&dom.Block == 0 || n.Is&(dom.Heading|dom.Subject) != 0 || n.Holds&(dom.Code|dom.Subject) != 0 {
		return false
	}
	overlays := role == "dialog" || role == "alertdialog" || n.Tag == atom.Dialog
	if !overlays && !namesConsent(n.Class) && !namesConsent(id) {
		return false
	}
	if !overlays && n.Size > maxBanner && n.FindTag(atom.H1) != nil && n.Find(isAcceptance) == nil {
		return false // the page's wrapper, named for its banner, or the policy itself
	}
	overlays = overlays || n.Named("banner", "notice", "popup", "modal", "dialog", "overlay", "bar", "sdk", "law")
	if !overlays && (n.Size > maxBanner || n.FindTag(atom.H1) != nil) {
		return false
	}
	text := strings.ToLower(n.Line(maxBanner))
	return dom.ContainsAny(text, "cookie", "consent", "privacy", "datenschutz") && (overlays || n.Find(isAgreement) != nil)
}

func isAgreement(n *dom.Node) bool { return n.Tag == atom.Button || isAcceptance(n) }

func isAcceptance(n *dom.Node) bool {
	return (n.Tag == atom.Button || n.Tag == atom.A) && n.Size < 30 &&
		dom.ContainsAny(strings.ToLower(n.Line(30)), "accept", "agree", "got it", "akzept", "zustimm", "acept", "accett")
}

// namesConsent runs on every block, so it makes one pass and no lower-case copy.
func namesConsent(name string) bool {
	for i := 0; i+4 <= len(name); i++ {
		switch rest := name[i+1:]; name[i] | 0x20 {
		case 'c':
			if rest[0] == 'o' && (strings.HasPrefix(rest, "ookie") || strings.HasPrefix(rest, "onsent")) || strings.HasPrefix(rest, "c-window") {
				return true
			}
		case 'g':
			if strings.HasPrefix(rest, "dpr") {
				return true
			}
		}
	}
	return false
}
