package extract

// posts are those of a thread.
type posts struct{}

// findPosts runs before the page is pruned.
func (p *page) findPosts() {}

// layOutPosts runs once the main content is chosen, and before it is written.
func (p *page) layOutPosts(*Result) {}
