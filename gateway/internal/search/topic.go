package search

import "porthole/internal/searxng"

func offTopic(string, []*searxng.Hit) map[*searxng.Hit]bool { return nil }
