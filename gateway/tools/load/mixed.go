package main

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"sync"
	"time"
)

const (
	heavyTokens, clientsEach = 3, 4
	// settleTime is how long conversions may outlive the load before the budget must be empty.
	settleTime = 2 * time.Minute
)

// mixedLoad has several tokens ask for heavy files in every way, and one more read ordinary pages.
// It fails if the gateway passes its ceiling, gives an error that a load does not explain, or leaks budget.
func mixedLoad(o options) error {
	r, err := startRig(o, true, "PORTHOLE_TOKEN="+adminToken, "PORTHOLE_TOKEN_RATE=100000")
	if err != nil {
		return err
	}
	defer r.stop()
	files := slices.Sorted(maps.Keys(heavyFiles))
	for _, file := range files {
		heavyBody(file)
	}
	tokens := make([]string, heavyTokens+1)
	for i := range tokens {
		tokens[i], err = r.addToken(fmt.Sprint("agent", i))
		if err != nil {
			return err
		}
	}

	peak, end := r.watchSize(), time.Now().Add(o.duration)
	heavy, ordinary := new(outcomes), new(outcomes)
	var clients sync.WaitGroup
	for i := range heavyTokens * clientsEach {
		clients.Go(func() {
			for random := rand.New(rand.NewPCG(o.seed, uint64(i))); time.Now().Before(end); {
				r.heavyCall(random, tokens[i%heavyTokens], files, heavy)
			}
		})
	}
	var times []time.Duration
	for n := int64(0); time.Now().Before(end); n++ {
		began := time.Now()
		r.fetch(tokens[heavyTokens], object{"url": r.site.URL + "/" + subject(n, 1) + "/page/1"}, ordinary)
		times = append(times, time.Since(began))
		time.Sleep(100 * time.Millisecond)
	}
	clients.Wait()
	leaked := r.awaitEmptyBudget()
	most := peak()
	slices.Sort(times)
	fmt.Printf("seed %d, ceiling %d MB: peak %d MB\nheavy: %s\nordinary: %s; median %.0f ms, slowest %.0f ms\n",
		o.seed, o.memory/1e6, most/1e6, heavy, ordinary, times[len(times)/2].Seconds()*1000, times[len(times)-1].Seconds()*1000)

	problems := []error{leaked, r.killedForMemory()}
	if most > int64(o.memory) {
		problems = append(problems, errors.New("the gateway passed its ceiling"))
	}
	for outcome := range heavy.counts {
		// A page for which a local browser has no more memory ends in render_failed.
		if !slices.Contains([]string{"ok", "timeout", "busy", "too_large", "render_failed"}, outcome) {
			problems = append(problems, fmt.Errorf("a heavy call ended in %s", outcome))
		}
	}
	if ordinary.counts["ok"] != len(times) || heavy.counts["ok"] == 0 {
		problems = append(problems, errors.New("an ordinary page failed, or every heavy one did"))
	}
	return errors.Join(problems...)
}

func (r *rig) heavyCall(random *rand.Rand, token string, files []string, seen *outcomes) {
	var addresses []string
	for range []int{1, 1, 3, 20}[random.IntN(4)] {
		query := []string{"", "", "chunked", "stall=3s"}[random.IntN(4)]
		addresses = append(addresses, r.site.heavyAddresses(files[random.IntN(len(files))], random.IntN(8), 1, query)...)
	}
	arguments := object{"urls": addresses, "timeout_ms": []int{500, 5000, 25_000}[random.IntN(3)], "fresh": random.IntN(4) == 0}
	other := func(path string, body object) {
		text, err := r.sendAs(token, path, body)
		if text == "" {
			seen.add(fmt.Sprint("no answer: ", err))
		}
	}
	switch random.IntN(10) {
	case 0, 1:
		arguments["query"] = "tide at the fog signal"
	case 2:
		arguments["outline"] = true
	case 3:
		arguments["max_chars"], arguments["mode"] = 200_000, "full"
	case 4:
		if r.hasBrowser {
			arguments["urls"], arguments["render"] = r.site.heavyAddresses("links.html", random.IntN(8), 3, ""), "always"
		}
	case 5:
		other("/openwebui/loader", object{"urls": addresses})
		return
	case 6:
		other("/v1/research", object{"query": subject(random.Int64N(1000), 10) + " fog signal", "max_sources": 20})
		return
	case 7:
		other("/v1/crawl", object{"url": r.site.URL + "/" + subject(random.Int64N(1000), 10) + "/", "mode": "archive"})
		return
	}
	r.fetch(token, arguments, seen)
}

// heldPattern matches what a pool of the budget holds, but for that of child processes, which stay a while when idle.
var heldPattern = regexp.MustCompile(`(?m)^porthole_memory_pool_held_bytes\{pool="(\w+)"\} (\S+)$`)

func (r *rig) awaitEmptyBudget() error {
	for deadline := time.Now().Add(settleTime); ; time.Sleep(time.Second) {
		metrics, err := r.sendAs(adminToken, "/metrics", nil)
		pools := heldPattern.FindAllStringSubmatch(metrics, -1)
		if err != nil || len(pools) == 0 {
			return fmt.Errorf("the metrics show no budget: %w", err)
		}
		held := slices.DeleteFunc(pools, func(pool []string) bool { return pool[1] == "children" || pool[2] == "0" })
		if len(held) == 0 {
			return nil
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("the budget is still held after the load: %s", held[0][0])
		}
	}
}
