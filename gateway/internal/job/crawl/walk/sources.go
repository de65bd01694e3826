package walk

import (
	"porthole/internal/job/crawl/frontier"
	"porthole/internal/job/crawl/visit"
	"porthole/internal/web/guard"
)

func (w *walk) addSources(addresses []string, from guard.Origin) {
	for _, address := range addresses {
		w.frontier.Add(w.frontier.Start(), from, frontier.Lead{Address: address, IsSource: true})
	}
}

func (w *walk) announcedSitemaps() (addresses []string) {
	for _, address := range w.robots.Sitemaps {
		addresses = append(addresses, visit.Absolute(w.frontier.Scope.Root(), address))
	}
	return addresses
}

// usualSources are the places where a site's sources are if nothing names them.
func (w *walk) usualSources(hasFeed bool) []string {
	folder, root := w.frontier.Scope.String(), w.frontier.Scope.Whole().String()
	addresses := []string{folder + "llms.txt", root + "llms.txt"}
	if len(w.robots.Sitemaps) == 0 {
		addresses = append(addresses, root+"sitemap.xml")
	}
	if folder != root {
		addresses = append(addresses, folder+"sitemap.xml")
	}
	if !hasFeed && w.robots.Delay == 0 { // under a Crawl-delay, each miss costs that long
		for _, name := range []string{"feed", "feed.xml", "rss.xml", "atom.xml", "index.xml"} {
			addresses = append(addresses, folder+name)
		}
	}
	return addresses
}
