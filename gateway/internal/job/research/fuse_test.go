package research

import (
	"strings"
	"testing"

	"porthole/internal/job/search"
	"porthole/internal/web/guard"
)

func listOf(addresses ...string) (l list) {
	for _, address := range addresses {
		l.Results = append(l.Results, search.Result{URL: address})
	}
	return l
}

func hosts(leads []*lead) string {
	var names []string
	for _, l := range leads {
		names = append(names, strings.TrimSuffix(l.url.Host, ".example"))
	}
	return strings.Join(names, " ")
}

func TestFuse(t *testing.T) {
	lists := []list{
		listOf("https://a.example/", "https://a.example/#again", "magnet:?xt=1", "https://b.example/p#top"),
		listOf("https://c.example/", "", "https://d.example/", "http://www.b.example/p/?utm_source=x"),
	}
	for k, want := range map[int]string{60: "b a c d", 0: "a c b d"} {
		if got := hosts(fuse(lists, k)); got != want {
			t.Errorf("k = %d gives %s, want %s", k, got, want)
		}
	}
}

func TestOnlyOurOwnSearchLeadsToPrivateSites(t *testing.T) {
	hosted, standIn := listOf("https://b.example/"), listOf("https://c.example/")
	hosted.hosted, standIn.Provider = true, "exa"
	leads := fuse([]list{listOf("https://a.example/"), hosted, standIn}, 60)
	if leads[0].from != guard.Direct || leads[1].from != guard.Public || leads[2].from != guard.Public {
		t.Errorf("origins are %v, %v, %v", leads[0].from, leads[1].from, leads[2].from)
	}
}

func TestSpread(t *testing.T) {
	leads := fuse([]list{listOf("https://1.a.example/", "https://2.a.example/", "https://3.a.example/", "https://4.a.example/", "https://b.example/")}, 60)
	for places, want := range map[int]string{1: "1.a 2.a 3.a 4.a b", 3: "1.a 2.a b 3.a 4.a", 5: "1.a 2.a 3.a 4.a b"} {
		if got := hosts(spread(leads, places)); got != want {
			t.Errorf("%d places give %s, want %s", places, got, want)
		}
	}
}

func TestWithoutOperators(t *testing.T) {
	if got := withoutOperators([]string{"std::vector -v site:a.example OR -site:b.example filetype:pdf"})[0]; got != "std::vector -v" {
		t.Errorf("got %q", got)
	}
}

func TestEachListsTopResultGetsAPlace(t *testing.T) {
	listUnder := func(top string) list {
		return listOf("https://"+top+".example/", "https://x.example/", "https://y.example/", "https://z.example/")
	}
	lists := []list{listUnder("a"), listUnder("b")}
	for places, want := range map[int]string{1: "x y z a b", 2: "x a y z b", 3: "x a b y z", 4: "x y a b z", 9: "x y z a b"} {
		if got := hosts(promoteTops(fuse(lists, 60), places)); got != want {
			t.Errorf("%d places give %s, want %s", places, got, want)
		}
	}
}
