package frontier

import "porthole/internal/job/crawl/site"

// maxNothingNew is how many of a family in a row may give nothing new before it is exhausted.
const maxNothingNew = 12

// Family names the addresses that are likely to lead to as much as this one does.
func (f *Frontier) Family(n *Node) string {
	switch {
	case n.Kind == site.Source && !n.IsList:
		return n.URL // only a feed's older pages go on without end
	case n.Kind == site.Source:
		return "feed"
	case n.Kind == site.Page && n.IsList:
		return "list"
	}
	return f.Scope.Family(n.Address, n.Kind)
}

// IsExhausted reports whether the node's family has stopped giving new pages.
func (f *Frontier) IsExhausted(n *Node) bool { return f.nothingNew[f.Family(n)] >= maxNothingNew }

// Finish is Change for the alteration that makes a node done.
func (f *Frontier) Finish(n *Node, conclude func(*Record)) {
	f.Change(n, func() { conclude(&n.Record) })
	f.countYield(n)
}

func (f *Frontier) countYield(n *Node) {
	if n.GaveNothingNew {
		f.nothingNew[f.Family(n)]++
	} else {
		delete(f.nothingNew, f.Family(n))
	}
}
