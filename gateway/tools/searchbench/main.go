// Searchbench times Porthole's searches beside direct calls to the same searx,
// first with three healthy engines and then with one of them hung. It needs
// Debian's package searx, and reaches nothing beyond loopback.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"maps"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/base/cache"
	"porthole/internal/base/config"
	"porthole/internal/job/search"
	"porthole/internal/testkit"
	"porthole/internal/upstream/searxng"
)

const (
	// learning is how many searches come before those that count.
	learning = 4
	// rest lets searx finish the garbage collection that it starts after each search.
	rest = 200 * time.Millisecond
)

func main() {
	searches := flag.Int("searches", 10, "searches that count, in each case")
	flag.Parse()
	if err := run(max(*searches, 1)); err != nil {
		log.Fatal(err)
	}
}

func run(searches int) error {
	engines := []*testkit.StubEngine{{Name: "quick"}, {Name: "medium"}, {Name: "third"}}
	engines[0].Delay.Store(int64(150 * time.Millisecond))
	engines[1].Delay.Store(int64(450 * time.Millisecond))
	address, stop, err := startSearx(engines)
	if err != nil {
		return err
	}
	defer stop()
	fmt.Println("| Third engine | Direct call, median | Porthole, median | Ratio | Porthole, worst | Same results | Porthole's first four |\n|---|---|---|---|---|---|---|")
	for _, delay := range []time.Duration{300 * time.Millisecond, 10 * time.Second} {
		engines[2].Delay.Store(int64(delay))
		if err := compare(address, delay, searches); err != nil {
			return err
		}
	}
	return nil
}

func startSearx(engines []*testkit.StubEngine) (address string, stop func(), err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	address = listener.Addr().String()
	listener.Close()
	dir, err := os.MkdirTemp("", "searchbench")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(dir) // searx reads its settings once
	cmd, stopEngines, err := testkit.SearxCommand(dir, address, engines)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return "", nil, err
	}
	stop = func() {
		_ = cmd.Process.Kill() // it may have exited by itself
		_ = cmd.Wait()
		stopEngines()
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		_, err = direct("http://"+address, "warm up")
		if err == nil {
			return "http://" + address, stop, nil
		}
	}
	stop()
	return "", nil, fmt.Errorf("searx does not start: %w", err)
}

// compare prints one row. The two sides take turns, so that load hits both alike.
func compare(address string, delay time.Duration, searches int) error {
	cfg := config.Defaults[searxng.Config]()
	cfg.URLs = []string{address}
	client, err := searxng.New(cfg, &http.Transport{})
	if err != nil {
		return err
	}
	defer client.Close()
	service := search.New(config.Defaults[search.Config](), client, cache.New(config.Defaults[cache.Config](), budget.New(budget.Config{}).CacheRoom(), nil), nil)

	var theirs, ours []time.Duration
	same := 0
	for i := range learning + searches {
		query := fmt.Sprint("tide pools ", i)
		time.Sleep(rest)
		began := time.Now()
		want, err := direct(address, query)
		if err != nil { // searx now and then answers with an error page when an engine times out
			began = time.Now()
			want, err = direct(address, query)
		}
		if err != nil {
			return err
		}
		theirs = append(theirs, time.Since(began))

		time.Sleep(rest)
		began = time.Now()
		resp, err := service.Search(context.Background(), search.Request{Query: query, MaxResults: len(want)})
		if err != nil {
			return err
		}
		resp.Text()
		ours = append(ours, time.Since(began))
		if i >= learning && maps.Equal(scores(resp.Searches[0].Results), scores(want)) {
			same++
		}
	}
	var first []string
	for _, took := range ours[:learning] {
		first = append(first, fmt.Sprint(took.Milliseconds()))
	}
	theirs, ours = slices.Sorted(slices.Values(theirs[learning:])), slices.Sorted(slices.Values(ours[learning:]))
	middle := searches / 2
	fmt.Printf("| %s | %d ms | %d ms | %.3f | %d ms | %d of %d | %s ms |\n", delay, theirs[middle].Milliseconds(), ours[middle].Milliseconds(),
		float64(ours[middle])/float64(theirs[middle]), ours[searches-1].Milliseconds(), same, searches, strings.Join(first, ", "))
	return nil
}

func direct(address, query string) ([]search.Result, error) {
	resp, err := http.Get(address + "/search?format=json&q=" + url.QueryEscape(query))
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	var reply struct{ Results []search.Result }
	err = json.NewDecoder(resp.Body).Decode(&reply)
	return reply.Results, err
}

// scores ignores the order of ties, which depends on who answered first.
func scores(results []search.Result) map[string]string {
	byURL := map[string]string{}
	for _, r := range results {
		byURL[r.URL] = fmt.Sprintf("%.3f", r.Score)
	}
	return byURL
}
