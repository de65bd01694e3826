// Command load drives a built gateway against fixtures on loopback. Linux only.
//
//	load doors   CPU and time of every tool through every door
//	load soak    mixed calls from many clients for a long time, then an overload
package main

import (
	"flag"
	"log"
	"os"
	"time"
)

type options struct {
	binary, pdf     string
	calls, clients  int
	duration, pause time.Duration
}

func main() {
	log.SetFlags(0)
	var o options
	flag.StringVar(&o.binary, "porthole", "porthole", "the binary")
	flag.IntVar(&o.calls, "calls", 200, "doors: calls for each small figure; a large one gets a third")
	flag.IntVar(&o.clients, "clients", 200, "soak: clients")
	flag.DurationVar(&o.duration, "for", 30*time.Minute, "soak: how long")
	flag.DurationVar(&o.pause, "pause", time.Second, "soak: a client's mean pause between calls")
	flag.StringVar(&o.pdf, "pdf", "", "soak: a PDF to serve among the pages")
	flag.Parse()
	run := map[string]func(options) error{"doors": timeDoors, "soak": soak}[flag.Arg(0)]
	if run == nil {
		log.Print("usage: load [flags] doors|soak")
		flag.PrintDefaults()
		os.Exit(2)
	}
	if err := run(o); err != nil {
		log.Fatal(err)
	}
}
