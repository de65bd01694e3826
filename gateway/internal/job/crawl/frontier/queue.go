package frontier

import (
	"cmp"
	"container/heap"
)

// notQueued is the place of a node that does not wait to be read.
const notQueued = -1

// Peek gives the node whose turn it is, or nil.
func (f *Frontier) Peek() *Node {
	for f.queue.Len() > 0 {
		if n := f.queue.nodes[0]; !n.Done {
			return n
		}
		f.Pop() // another address has redirected to it
	}
	return nil
}

// Pop takes the node that Peek gave out of the queue.
func (f *Frontier) Pop() { heap.Pop(&f.queue) }

// Queue has a node wait for its turn, unless it is done or waits already. The start has no turn.
func (f *Frontier) Queue(n *Node) {
	if !n.Done && !n.IsStart() && n.place == notQueued {
		heap.Push(&f.queue, n)
	}
}

// queue is a heap of the nodes that wait to be read.
type queue struct {
	nodes []*Node
	rank  func(*Node) int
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
	n := x.(*Node)
	n.place, q.nodes = len(q.nodes), append(q.nodes, n)
}

func (q *queue) Pop() any {
	n := q.nodes[len(q.nodes)-1]
	n.place, q.nodes = notQueued, q.nodes[:len(q.nodes)-1]
	return n
}

// reorder follows a change to a node.
func (q *queue) reorder(n *Node) {
	if n.place != notQueued {
		heap.Fix(q, n.place)
	}
}
