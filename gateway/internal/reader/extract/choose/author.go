package choose

import (
	"porthole/internal/reader/extract/thread"
)

const (
	// maxAuthorLine is the most words of a line that says who wrote a post.
	maxAuthorLine = 16
	// maxAuthors allows for an editor as well as the author.
	maxAuthors = 2
)

// keepAuthors keeps who wrote each kept post, and reports whether the page is a thread.
func (s selection) keepAuthors() bool {
	doubtful := s.kinds[Forum] < 0.4
	if doubtful && s.kinds[Listing]+s.kinds[Product]+s.kinds[Service] > 0.5 {
		return false
	}
	kept := s.keptWords()
	type authors struct {
		count int
		first uint32
	}
	byPost := map[int32]authors{}
	var names []int
	for i := range s.Blocks {
		b := &s.Blocks[i]
		if b.Length > maxAuthorLine || s.Boxes[b.Box].zone&(inNav|inQuote) != 0 {
			continue
		}
		post := s.postOf(i, kept)
		if post == 0 {
			continue
		}
		if known := byPost[post]; known.count < maxAuthors && known.first != b.hash && s.namesMember(i) {
			names, byPost[post] = append(names, i), authors{known.count + 1, b.hash}
		}
	}
	if doubtful && (len(byPost) < 2 || len(byPost) == 2 && s.kinds[Article] > 0.9) {
		return false
	}
	for _, i := range names {
		s.keep[i] = true
	}
	return true
}

// postOf returns the smallest box that has a block and some other text, if that
// text is kept and the box is not most of the page. Otherwise it returns 0.
func (s selection) postOf(block int, kept []float32) int32 {
	b := &s.Blocks[block]
	post, own := b.Box, float32(0)
	if s.keep[block] {
		own = float32(b.Length)
	}
	for post > 0 && kept[post] <= own+maxAuthorLine/4 && s.Boxes[post].prose <= b.prose {
		if box := &s.Boxes[post]; box.alike > 1 && kept[post] > own && box.End-box.First > 2 {
			break // a post of a few words
		}
		post = s.Boxes[post].Parent
	}
	box := &s.Boxes[post]
	if kept[post] <= own || box.alike == 1 && box.End-box.First > 20 && 2*box.Length > s.Boxes[0].Length && s.chance[block] < possible {
		return 0
	}
	return post
}

// namesMember reports whether markup or a profile's address shows a name in the block.
func (s selection) namesMember(block int) bool {
	if b := &s.Blocks[block]; s.kinds[Forum] > 0.5 && b.role == roleTerm && b.Box > 0 && b.strong == b.Length && s.Boxes[s.Boxes[b.Box].Parent].First == int32(block) {
		return true // the bold term that heads a poster's details
	}
	for _, leaf := range s.Leaves(block) {
		for n, hops := leaf.Parent, 0; leaf.Size > 1 && n != nil && n.Size <= leaf.Size+2 && hops < 4; n, hops = n.Parent, hops+1 {
			if thread.IsMember(n) {
				return true
			}
		}
	}
	return false
}
