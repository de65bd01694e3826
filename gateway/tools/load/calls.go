package main

import (
	"fmt"
	"net/url"
	"regexp"
)

type object = map[string]any

// call is one piece of work, as each door is asked for it.
type call struct {
	tool      string
	arguments object
	// dropIns holds a body by path; nil for a GET.
	dropIns map[string]any
}

// dropInDoors are the paths' first elements, in the order of the report.
var dropInDoors = []string{"tavily", "firecrawl", "openwebui", "searxng"}

// kinds are the kinds of work, by name.
var kinds = []string{"search", "fetch", "fetch with query", "research", "crawl", "suggest", "engines"}

func (s *site) call(kind, name string) call {
	address, large := s.URL+"/"+name+"/page/1", sizeOf(name) > 1
	switch kind {
	case "search":
		count := map[bool]int{false: 5, true: 50}[large]
		c := call{"search", object{"query": name, "max_results": count}, map[string]any{
			"/firecrawl/v2/search": object{"query": name, "limit": count}, "/openwebui/search": object{"query": name, "count": count},
		}}
		if large { // Tavily gives at most 20 results, and SearXNG always a whole page
			c.dropIns["/searxng/search?format=json&q="+url.QueryEscape(name)] = nil
		} else {
			c.dropIns["/tavily/search"] = object{"query": name, "max_results": count}
		}
		return c
	case "fetch":
		return call{"fetch", object{"url": address, "max_chars": 200_000}, map[string]any{
			"/tavily/extract": object{"urls": []string{address}}, "/firecrawl/v2/scrape": object{"url": address}, "/openwebui/loader": object{"urls": []string{address}},
		}}
	case "fetch with query":
		return call{tool: "fetch", arguments: object{"url": address, "query": name + " fog signal", "max_chars": 2000}}
	case "research":
		return call{tool: "research", arguments: object{"query": name + " fog signal"}}
	case "crawl":
		root, count := s.URL+"/"+name+"/", pagesPerSite*sizeOf(name)
		return call{"crawl", object{"url": root, "max_pages": count}, map[string]any{"/firecrawl/v2/map": object{"url": root, "limit": count}}}
	case "suggest":
		return call{tool: "suggest", arguments: object{"query": name}}
	case "engines":
		return call{tool: "engines", arguments: object{}}
	}
	return call{tool: "fetch", arguments: object{"url": s.URL + "/" + name + "/" + kind}}
}

func (c call) jsonRPC() object {
	return object{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": object{"name": c.tool, "arguments": c.arguments}}
}

var anySubject = regexp.MustCompile(`id\d+x\d+`)

// check refuses an answer that lacks the call's own subject, or holds another's.
func (c call) check(name, answer string) error {
	found := anySubject.FindAllString(answer, -1)
	for _, other := range found {
		if other != name {
			return fmt.Errorf("crossed answer: %s got data of %s", name, other)
		}
	}
	if len(found) == 0 && c.tool != "engines" {
		return fmt.Errorf("wrong answer for %s: %.300s", name, answer)
	}
	return nil
}
