package visible

import (
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// signOf gives the sign for the unlabelled icon in a cell that is yet to be pruned, or "".
// A tick that leaves its cell empty reads as "no".
func signOf(cell *dom.Node) string {
	icon := cell.FindNear(func(n *dom.Node) bool {
		return n.IsText() && strings.TrimSpace(n.Data) != "" || n.Tag == atom.Svg || n.First == nil && (n.Tag == atom.I || n.Tag == atom.Span && n.Named("icon"))
	})
	switch {
	case icon == nil || icon.IsText() || icon.Has("aria-label") || icon.Has("hidden"):
		return ""
	case icon.Named("uncheck", "cross", "times", "xmark", "close"):
		return "✗"
	case icon.Named("check", "-tick", "tick-") && !icon.Named("checkbox"):
		return "✓"
	case icon.Tag == atom.Svg:
		return "(icon)"
	}
	return ""
}

// fillWithSign puts a sign in a pruned cell that has nothing else to show.
func fillWithSign(cell *dom.Node, sign string) {
	if sign == "" || cell.Size > 0 || cell.Holds&dom.Picture != 0 || cell.Find(func(n *dom.Node) bool { return n.IconLabel() != "" }) != nil {
		return
	}
	cell.Insert(&dom.Node{Data: sign, Is: dom.Text, Size: int32(len(sign))}, nil)
	cell.Measure()
}
