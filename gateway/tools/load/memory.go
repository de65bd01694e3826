package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"porthole/internal/reader/render/browser"
)

// watchSize samples the gateway with its children, until the function that it returns gives the peak in bytes.
// That is the sum of their own memory, and the program's file once.
func (r *rig) watchSize() (peak func() int64) {
	stop, result := make(chan struct{}), make(chan int64)
	go func() {
		var most int64
		for tick := time.Tick(10 * time.Millisecond); ; {
			var size, resident int64
			stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", r.pid))
			_, _ = fmt.Sscan(string(stat), &size, &resident) // a process that has gone has none
			total := resident * int64(os.Getpagesize())
			for _, child := range browser.Descendants(r.pid) {
				total += browser.PrivateMemory(child)
			}
			most = max(most, total)
			select {
			case <-stop:
				result <- most
				return
			case <-tick:
			}
		}
	}()
	return func() int64 { close(stop); return <-result }
}

// outcomes counts pages by their error's code, or as "ok".
type outcomes struct {
	mu     sync.Mutex
	counts map[string]int
}

func (o *outcomes) add(outcome string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.counts == nil {
		o.counts = map[string]int{}
	}
	o.counts[outcome]++
}

func (o *outcomes) String() string {
	var parts []string
	for _, outcome := range slices.Sorted(maps.Keys(o.counts)) {
		parts = append(parts, fmt.Sprint(o.counts[outcome], " ", outcome))
	}
	return strings.Join(parts, ", ")
}

// fetch counts how each page of a call went.
func (r *rig) fetch(token string, arguments object, seen *outcomes) {
	text, err := r.sendAs(token, "/v1/fetch", arguments)
	var answer struct {
		Code  string
		Pages []struct{ Error struct{ Code string } }
	}
	if json.Unmarshal([]byte(text), &answer) != nil {
		answer.Code = fmt.Sprint("no answer: ", err)
	}
	if len(answer.Pages) == 0 {
		seen.add(answer.Code)
	}
	for _, page := range answer.Pages {
		seen.add(cmp.Or(page.Error.Code, "ok"))
	}
}

// heavyAddresses are distinct addresses of one heavy file, from the number first.
func (s *site) heavyAddresses(file string, first, count int, query string) (addresses []string) {
	heavyBody(file) // so that making it is not timed
	for n := range count {
		addresses = append(addresses, fmt.Sprintf("%s/heavy/copy/%d/%s?%s", s.URL, first+n, file, query))
	}
	return addresses
}

// memoryCases are loads that are legal and hard. Each gives the work that is timed.
var memoryCases = []struct {
	name    string
	prepare func(r *rig, ada, bo string, seen *outcomes) (timed func())
}{
	{"three DOCX files of 480,000 paragraphs and four 8.8 MB pages, in one call", func(r *rig, ada, _ string, seen *outcomes) func() {
		addresses := slices.Concat(r.site.heavyAddresses("paragraphs.docx", 0, 3, ""), r.site.heavyAddresses("paragraphs.html", 0, 4, ""))
		return func() { r.fetch(ada, object{"urls": addresses}, seen) }
	}},
	{"three calls of twenty 3.9 MB CSV files", func(r *rig, ada, _ string, seen *outcomes) func() {
		heavyBody("cells.csv")
		return func() {
			var calls sync.WaitGroup
			for i := range 3 {
				calls.Go(func() { r.fetch(ada, object{"urls": r.site.heavyAddresses("cells.csv", 20*i, 20, "")}, seen) })
			}
			calls.Wait()
		}
	}},
	{"a 5 MB file, while another token has two downloads of 14 MB stalled", func(r *rig, ada, bo string, seen *outcomes) func() {
		go r.fetch(ada, object{"urls": r.site.heavyAddresses("log.txt", 0, 2, "stall=44s&chunked"), "timeout_ms": 50_000}, new(outcomes))
		addresses := r.site.heavyAddresses("five.txt", 0, 1, "")
		time.Sleep(time.Second)
		return func() { r.fetch(bo, object{"urls": addresses}, seen) }
	}},
	{"a page, while another token converts sixty such CSV files", func(r *rig, ada, bo string, seen *outcomes) func() {
		for i := range 3 {
			go r.fetch(ada, object{"urls": r.site.heavyAddresses("cells.csv", 20*i, 20, "")}, new(outcomes))
		}
		time.Sleep(time.Second)
		return func() { r.fetch(bo, object{"url": r.site.URL + "/" + subject(1, 1) + "/page/1"}, seen) }
	}},
	{"a 14 MB text listed 20 times, with query and a 2 s deadline", func(r *rig, ada, _ string, seen *outcomes) func() {
		addresses := slices.Repeat(r.site.heavyAddresses("log.txt", 0, 1, ""), 20)
		return func() {
			r.fetch(ada, object{"urls": addresses, "query": "fog signal of light 77", "timeout_ms": 2000}, seen)
		}
	}},
}

// timeMemoryCases runs each case on a new gateway.
func timeMemoryCases(o options) error {
	fmt.Println("| Load | Peak | Time | Pages |\n|---|---|---|---|")
	for _, c := range memoryCases {
		r, err := startRig(o, false)
		if err != nil {
			return err
		}
		ada, adaErr := r.addToken("ada")
		bo, boErr := r.addToken("bo")
		if err := errors.Join(adaErr, boErr); err != nil {
			r.stop()
			return err
		}
		seen, peak := new(outcomes), r.watchSize()
		timed := c.prepare(r, ada, bo, seen)
		began := time.Now()
		timed()
		fmt.Printf("| %s | %d MB | %.2f s | %s |\n", c.name, peak()/1e6, time.Since(began).Seconds(), seen)
		r.site.CloseClientConnections()
		r.stop()
	}
	return nil
}
