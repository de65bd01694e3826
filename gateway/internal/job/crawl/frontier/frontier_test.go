package frontier

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"runtime"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
	"porthole/internal/job/crawl/robots"
	"porthole/internal/job/crawl/site"
	"porthole/internal/testkit"
	"porthole/internal/web/guard"
)

const root = "https://site.example/docs/"

// listsFirst is an Order.
type listsFirst struct{}

func (listsFirst) Key(u *url.URL) string { return site.Key(u) }

func (listsFirst) Rank(n *Node) int {
	if n.IsList {
		return 0
	}
	return 1
}

func parse(address string) *url.URL {
	u, _ := url.Parse(address)
	return u
}

func open(ctx context.Context, t *testing.T, maxFound int, trail ...Record) *Frontier {
	t.Helper()
	f, err := New(ctx, parse(root), trail, listsFirst{}, maxFound)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func add(f *Frontier, address string) *Node {
	return f.Add(f.Start(), guard.Public, Lead{Address: address}).Node
}

func takeAll(f *Frontier) (addresses []string) {
	for n := f.Peek(); n != nil; n = f.Peek() {
		addresses = append(addresses, n.URL)
		f.Pop()
	}
	return addresses
}

func TestEachAddressInScopeIsQueuedOnceInItsOrder(t *testing.T) {
	f := open(t.Context(), t, 100)
	f.Robots = robots.Parse([]byte("User-agent: *\nDisallow: /docs/secret"))
	for _, address := range []string{
		root + "a", root + "a#part", root + "%61?utm_source=x", "http://www.site.example/docs/a", "https://ann:sesame@site.example/docs/b",
		root + "archive", root + "secret", root + "c.zip", "https://site.example/shop", "https://other.example/docs/a", "mailto:ann@site.example",
	} {
		add(f, address)
	}
	if diff := cmp.Diff([]string{root + "archive", root + "a", root + "b"}, takeAll(f)); diff != "" {
		t.Error(diff)
	}
	if n := f.Find(parse(root + "secret")); n.Outcome != Disallowed {
		t.Errorf("got %+v", n)
	}
}

func TestAFullFrontierStillKnowsItsAddresses(t *testing.T) {
	f := open(t.Context(), t, 2)
	if first := add(f, root+"a"); add(f, root+"b") != nil || add(f, root+"a") != first || !f.IsFull() {
		t.Errorf("got %d nodes", len(f.Nodes()))
	}
}

func TestTheMostTrustedTitleStays(t *testing.T) {
	f := open(t.Context(), t, 100)
	for _, step := range []struct {
		lead Lead
		want string
	}{
		{Lead{Title: "Read more", Trust: OfLink}, ""},
		{Lead{Title: "Tides", Trust: OfLink}, "Tides"},
		{Lead{Title: "Tides of May", Trust: OfLink}, "Tides of May"},
		{Lead{Title: "From the feed", Trust: OfList}, "From the feed"},
		{Lead{Title: "A later link", Trust: OfLink}, "From the feed"},
	} {
		step.lead.Address = root + "a"
		if got := f.Add(f.Start(), guard.Public, step.lead).Node.Title; got != step.want {
			t.Errorf("after %+v the title is %q", step.lead, got)
		}
	}
}

func TestAPageThatWasReachedByARedirectIsNotReadAgain(t *testing.T) {
	f := open(t.Context(), t, 100)
	moved, other := add(f, root+"old"), add(f, root+"older")
	add(f, root+"new")
	if holder := f.Claim(moved, parse(root+"new")); holder != nil {
		t.Fatalf("got %+v", holder)
	}
	f.Finish(moved, func(r *Record) { r.Done, r.Outcome = true, Kept })
	if queued := takeAll(f); !slices.Equal(queued, []string{root + "older"}) || f.Claim(other, parse(root+"new")) != moved {
		t.Errorf("queued %v", queued)
	}
	if got := f.Resolve(root + "old#part"); got != root+"new" {
		t.Errorf("the old address leads to %q", got)
	}
}

func TestAFamilyIsExhaustedByARunOfNothingNew(t *testing.T) {
	f := open(t.Context(), t, 100)
	next, outsider := add(f, root+"tag/next"), add(f, root+"a")
	for i := range 2 * maxNothingNew {
		if f.IsExhausted(next) {
			t.Fatalf("exhausted after %d", i)
		}
		f.Finish(add(f, fmt.Sprint(root, "tag/t", i)), func(r *Record) { r.Done, r.GaveNothingNew = true, i != maxNothingNew-1 })
	}
	if !f.IsExhausted(next) || f.IsExhausted(outsider) {
		t.Error("only the tags should be exhausted")
	}
}

func TestTheChangesAloneRestoreTheFrontier(t *testing.T) {
	for seed := range uint64(50) {
		random, f := rand.New(rand.NewPCG(seed, 0)), open(t.Context(), t, 1000)
		address := func() string { return fmt.Sprint(root, []string{"", "tag/", "page/"}[random.IntN(3)], random.IntN(40)) }
		trail := []Record{f.Start().Record}
		for range 200 {
			f.Add(f.Start(), guard.Public, Lead{Address: address(), Title: address()[len(root):], Trust: OfLink, ContinuesList: random.IntN(5) == 0})
			if n := f.Peek(); n != nil && random.IntN(3) == 0 {
				f.Pop()
				outcome := []Outcome{Kept, Failed, Index}[random.IntN(3)]
				if outcome == Kept && f.Claim(n, parse(address())) != nil {
					outcome = Duplicate
				}
				f.Finish(n, func(r *Record) { r.Done, r.Outcome = true, outcome })
			}
			for r := range Records(f.TakeChanged()) {
				if r.ID == len(trail) {
					trail = append(trail, r)
				}
				trail[r.ID] = r
			}
		}
		restored := open(t.Context(), t, 1000, trail...)
		if restored.Counts() != f.Counts() || !slices.Equal(takeAll(restored), takeAll(f)) {
			t.Fatalf("seed %d: %+v became %+v, or the queue differs", seed, f.Counts(), restored.Counts())
		}
	}
}

// Archives hold such lines, so a change to the names needs a new TrailVersion.
func TestAStoredRecordKeepsItsMeaning(t *testing.T) {
	const line = `{"id":3,"url":"https://site.example/a","kind":"tagged","title":"A","title_trust":3,"hub":true,"done":true,"outcome":"page","barren":true,"etag":"\"1\""}`
	var r Record
	err := json.Unmarshal([]byte(line), &r)
	want := Record{ID: 3, URL: "https://site.example/a", Kind: site.Tagged, Title: "A", TitleTrust: OfPage, IsList: true, Done: true, Outcome: Kept, GaveNothingNew: true}
	want.ETag = `"1"`
	if diff := cmp.Diff(want, r); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestAFrontierDeclaresItsMemory(t *testing.T) {
	b := budget.New(budget.Config{Memory: 256_000_000})
	ctx, end := b.Begin(t.Context(), "ada", true)
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	f, before := open(ctx, t, 50_000), heap()
	for i := 0; !f.IsFull(); i++ {
		f.Add(f.Start(), guard.Public, Lead{Address: fmt.Sprint(root, "reference/entry-", i), Title: fmt.Sprint("The entry numbered ", i), Trust: OfList})
	}
	cached := slices.AppendSeq(make([]Record, 0, len(f.Nodes())), Records(f.Nodes()))
	err := f.Reserve(ctx)
	if taken := heap() - before; err != nil || taken > testkit.Held(b) {
		t.Errorf("%d records took %d bytes, and declared %d: %v", len(cached), taken, testkit.Held(b), err)
	}
	_, err = New(ctx, parse(root), slices.Concat(cached, cached, []Record{{URL: root + "saved", Outcome: Kept}}), listsFirst{}, 50_000)
	testkit.WantFault(t, err, fault.Busy, "PORTHOLE_MEMORY")
	runtime.KeepAlive(f)
	end()
	if held := testkit.Held(b); held != 0 {
		t.Errorf("%d bytes stay held", held)
	}
}
