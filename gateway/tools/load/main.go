// Command load drives a built gateway against fixtures on loopback. Linux only.
//
//	load doors   CPU and time of every tool through every door
//	load soak    mixed calls from many clients for a long time, then an overload
//	load memory  peak memory and time of a few hard loads
//	load mixed   a seeded mix of the heaviest legal inputs, which must stay under -memory
package main

import (
	"flag"
	"log"
	"os"
	"time"

	"porthole/internal/base/config"
)

type options struct {
	binary, pdf, image, browser string
	memory                      config.Bytes
	seed                        uint64
	calls, clients              int
	duration, pause             time.Duration
}

func main() {
	log.SetFlags(0)
	var o options
	flag.StringVar(&o.binary, "porthole", "porthole", "the binary")
	flag.IntVar(&o.calls, "calls", 200, "doors: calls for each small figure; a large one gets a third")
	flag.IntVar(&o.clients, "clients", 200, "soak: clients")
	flag.DurationVar(&o.duration, "for", 30*time.Minute, "soak, mixed: how long")
	flag.DurationVar(&o.pause, "pause", time.Second, "soak: a client's mean pause between calls")
	flag.StringVar(&o.pdf, "pdf", "", "soak: a PDF to serve among the pages")
	o.memory = 3 << 30
	flag.Func("memory", "the gateway's ceiling (default 3GiB, as in the stack)", func(text string) error { return o.memory.UnmarshalText([]byte(text)) })
	flag.StringVar(&o.image, "image", "", "memory, mixed: run the binary in a container of this image, limited to -memory")
	flag.StringVar(&o.browser, "browser", "", "mixed: a Chromium for the gateway to start")
	flag.Uint64Var(&o.seed, "seed", 1, "mixed: picks the calls")
	flag.Parse()
	run := map[string]func(options) error{"doors": timeDoors, "soak": soak, "memory": timeMemoryCases, "mixed": mixedLoad}[flag.Arg(0)]
	if run == nil {
		log.Print("usage: load [flags] doors|soak|memory|mixed")
		flag.PrintDefaults()
		os.Exit(2)
	}
	if err := run(o); err != nil {
		log.Fatal(err)
	}
}
