package walk

import (
	"cmp"
	"container/heap"

	"porthole/internal/job/crawl/site"
)

// queue is a heap of the nodes that wait to be read.
type queue struct {
	nodes    []*node
	thorough bool
}

// rank puts sources first. A thorough walk then checks what it already has and
// goes on by depth; a quick one reads whatever is likely to list the most.
func (q *queue) rank(n *node) int {
	switch {
	case n.Kind == site.Source:
		return 0
	case q.thorough && n.Outcome == Kept, !q.thorough && (n.Hub || n.Kind == site.Paged):
		return 1
	case n.Kind == site.Page, n.Kind == site.Paged, n.Kind == site.Dated:
		return 2
	}
	return 3
}

func (q *queue) Len() int { return len(q.nodes) }

func (q *queue) Less(i, j int) bool {
	a, b := q.nodes[i], q.nodes[j]
	return cmp.Or(a.Refusals-b.Refusals, q.rank(a)-q.rank(b), a.Depth-b.Depth, a.ID-b.ID) < 0
}

func (q *queue) Swap(i, j int) {
	q.nodes[i], q.nodes[j] = q.nodes[j], q.nodes[i]
	q.nodes[i].place, q.nodes[j].place = i, j
}

func (q *queue) Push(x any) {
	n := x.(*node)
	n.place, q.nodes = len(q.nodes), append(q.nodes, n)
}

func (q *queue) Pop() any {
	n := q.nodes[len(q.nodes)-1]
	n.place, q.nodes = -1, q.nodes[:len(q.nodes)-1]
	return n
}

// moved restores the order after a node changed.
func (q *queue) moved(n *node) {
	if n.place >= 0 {
		heap.Fix(q, n.place)
	}
}
