package frontier

import (
	"net/url"
	"slices"

	"porthole/internal/job/crawl/site"
)

// Claim gives a node the clean address at which its read ended. If another
// has kept that page already, it changes nothing and returns that one.
func (f *Frontier) Claim(n *Node, final *url.URL) (holder *Node) {
	address := final.String()
	// A page that was stored with a parameter that is now dropped keeps its address, and so its own file.
	if !site.IsClean(n.Address) && site.Clean(n.Address).String() == address {
		return nil
	}
	other := f.Find(final)
	if other == n {
		other = nil
	}
	if other != nil && other.Done && other.Outcome == Kept {
		return other
	}
	if address == n.URL {
		return nil
	}
	f.Change(n, func() {
		if !slices.Contains(n.Former, n.URL) {
			n.Former = append(n.Former, n.URL)
		}
		n.URL, n.Address = address, final
	})
	f.index(final, n)
	f.byText[address] = n
	if other != nil && other.place != notQueued {
		f.Change(other, func() { other.Done, other.Outcome, other.SameAs = true, Duplicate, address })
	}
	return nil
}

// Keep notes that the node is the page with that identity.
func (f *Frontier) Keep(n *Node, identity string) { f.byIdentity[identity] = n }

// Original gives the page of which a node with that identity is a copy, or nil. A page that an earlier pass kept stays one.
func (f *Frontier) Original(n *Node, identity string) *Node {
	if original := f.byIdentity[identity]; original != n && n.Outcome != Kept {
		return original
	}
	return nil
}
