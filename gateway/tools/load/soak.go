package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// mix is the share of each kind of work, in thousandths. The kinds that are not in kinds name a page of the site.
var mix = map[string]int{
	"search": 320, "fetch": 350, "fetch with query": 150, "research": 30, "crawl": 10, "suggest": 40, "engines": 20,
	"table.csv": 40, "missing": 25, "file.pdf": 12, "app": 3,
}

// reports is how often the soak prints the gateway's size.
const reports = 10

func soak(o options) error {
	r, err := startRig(o, true, "PORTHOLE_RENDERER=auto")
	if err != nil {
		return err
	}
	defer r.stop()
	var deck []string
	for kind, share := range mix {
		if kind != "file.pdf" || o.pdf != "" {
			deck = append(deck, slices.Repeat([]string{kind}, share)...)
		}
	}
	slices.Sort(deck)
	ctx, cancel := context.WithTimeout(context.Background(), o.duration)
	defer cancel()
	var made, wrong atomic.Int64
	var clients sync.WaitGroup
	for client := range o.clients {
		clients.Go(func() {
			random := rand.New(rand.NewPCG(uint64(client), 0))
			for ctx.Err() == nil {
				time.Sleep(time.Duration(random.Int64N(2*int64(o.pause) + 1)))
				if err := r.mixedCall(random, deck, made.Add(1)); err != nil && wrong.Add(1) <= 20 {
					log.Print(err)
				}
			}
		})
	}
	fmt.Println("minutes  calls  wrong  goroutines  descriptors  resident MB")
	for i := 1; i <= reports; i++ {
		time.Sleep(o.duration / reports)
		fmt.Printf("%7.1f %6d %6d %s\n", o.duration.Minutes()*float64(i)/reports, made.Load(), wrong.Load(), r.size())
	}
	clients.Wait()
	err = r.overload()
	if wrong.Load() > 0 {
		err = errors.Join(err, fmt.Errorf("%d of %d answers were wrong", wrong.Load(), made.Load()))
	}
	return err
}

// mixedCall asks for something new or, one time in three, for something that another client has just asked for.
func (r *rig) mixedCall(random *rand.Rand, deck []string, serial int64) error {
	if random.IntN(3) == 0 {
		serial -= serial % 50
	}
	kind, name := deck[random.IntN(len(deck))], subject(serial, map[bool]int{false: 1, true: 10}[serial%100 == 7])
	c, doors := r.site.call(kind, name), r.httpDoors()
	answer, err := doors[random.IntN(len(doors))].ask(c)
	if errors.Is(err, errNotServed) {
		answer, err = doors[0].ask(c)
	}
	if kind == "missing" && strings.Contains(answer, "not_found") {
		return nil
	}
	if err == nil {
		err = c.check(name, answer)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", kind, err)
	}
	return nil
}

func (r *rig) gauge(name string) float64 {
	text, _ := r.send("/metrics", nil)
	_, line, _ := strings.Cut(regexp.MustCompile(`(?m)^`+name+` \S+`).FindString(text), " ")
	value, _ := strconv.ParseFloat(line, 64)
	return value
}

func (r *rig) size() string {
	return fmt.Sprintf("%11.0f %12.0f %12.0f", r.gauge("go_goroutines"), r.gauge("process_open_fds"), r.gauge("process_resident_memory_bytes")/1e6)
}

// capacity is PORTHOLE_MAX_CALLS's default.
const capacity = 256

// overload offers ten times the capacity in calls that do not end, one each millisecond, and then lets them end.
func (r *rig) overload() error {
	var (
		mu       sync.Mutex
		refusals []time.Duration
		failure  error
		callers  sync.WaitGroup
	)
	for n := range int64(10 * capacity) {
		time.Sleep(time.Millisecond)
		callers.Go(func() {
			began := time.Now()
			answer, err := r.send("/v1/fetch", r.site.call("held", subject(n, 1)).arguments)
			mu.Lock()
			defer mu.Unlock()
			if strings.Contains(answer, `"code":"busy"`) {
				refusals = append(refusals, time.Since(began))
			} else if err != nil {
				failure = err
			}
		})
	}
	released := time.Now()
	close(r.site.release)
	callers.Wait()
	_, err := r.send("/v1/fetch", r.site.call("fetch", subject(0, 1)).arguments)
	err = errors.Join(failure, err)
	if err != nil || len(refusals) == 0 {
		return fmt.Errorf("overload: %d refusals: %w", len(refusals), err)
	}
	slices.Sort(refusals)
	fmt.Printf("\nOverload: %d of %d calls refused as busy, in %v (median) and %v (99th percentile); all were done and a new one answered %v after the load ended.\n",
		len(refusals), 10*capacity, refusals[len(refusals)/2].Round(10*time.Microsecond), refusals[len(refusals)*99/100].Round(10*time.Microsecond), time.Since(released).Round(time.Millisecond))
	return nil
}
