// Command crawlbench measures crawl through the built binary, on a folder of
// HTML that it serves on loopback with a delay on each response.
//
//	go run ./crawlbench ../../bin/porthole /usr/share/doc/python3/html
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

var (
	delay       = flag.Duration("delay", 50*time.Millisecond, "added to each response")
	connections = flag.Int("connections", 4, "PORTHOLE_CRAWL_CONNECTIONS")
	memory      = flag.Bool("memory", true, "also compare peak memory at 200 and 2,000 pages")
)

// copies is how often the folder is served under /copies/, to make a larger site.
const copies = 5

type bench struct {
	binary   string
	site     *httptest.Server
	requests atomic.Int64
}

func main() {
	flag.Parse()
	if flag.NArg() != 2 {
		log.Fatal("usage: crawlbench [flags] BINARY FOLDER")
	}
	folder := os.DirFS(flag.Arg(1))
	b := &bench{binary: flag.Arg(0)}
	data, err := os.MkdirTemp("", "crawlbench")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(data)
	b.site = httptest.NewServer(b.handler(folder))
	defer b.site.Close()

	fmt.Printf("The limit allows %.0f pages a second.\n", float64(*connections)/delay.Seconds())
	fmt.Printf("Not saved: %v\n", missing(folder, b.run("archive", data, "/", "--mode=archive", "--max-pages=5000")))
	b.run("archive again", data, "/", "--mode=archive", "--max-pages=5000")
	b.run("map", data, "/")
	fmt.Printf("Not listed: %v\n", missing(folder, b.run("whole map", data, "/", "--max-pages=5000")))
	if *memory {
		b.run("200 pages", data+"/small", "/copies/", "--mode=archive", "--max-pages=200")
		b.run("2,000 pages", data+"/large", "/copies/", "--mode=archive", "--max-pages=2000")
	}
}

func (b *bench) handler(folder fs.FS) http.HandlerFunc {
	mux, index := http.NewServeMux(), "<title>Copies</title>"
	mux.Handle("/", http.FileServerFS(folder))
	for i := range copies {
		prefix := fmt.Sprintf("/copies/%c/", 'a'+i)
		mux.Handle(prefix, http.StripPrefix(prefix, http.FileServerFS(folder)))
		index += fmt.Sprintf(`<p><a href="%s">Copy %d</a>`, prefix, i)
	}
	mux.HandleFunc("/copies/{$}", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html>", index) })
	return func(w http.ResponseWriter, r *http.Request) {
		b.requests.Add(1)
		time.Sleep(*delay)
		if folder, name := path.Split(r.URL.Path); name == "index.html" {
			r.URL.Path = folder // a static host does not redirect, as Go's server would
		}
		mux.ServeHTTP(w, r)
	}
}

// run prints one line of figures, and returns the paths of the pages.
func (b *bench) run(name, data, start string, arguments ...string) map[string]bool {
	command := exec.Command(b.binary, append([]string{"crawl", b.site.URL + start, "--json"}, arguments...)...)
	command.Env = []string{
		"SEARXNG_URL=" + b.site.URL, "PORTHOLE_RENDERER=off", "PORTHOLE_ALLOW_PRIVATE=" + b.site.Listener.Addr().String(), "PORTHOLE_DATA_DIR=" + data,
		"PORTHOLE_ALLOW_DOMAINS=127.0.0.1", // the pages may name feeds on live hosts
		"PORTHOLE_CALL_TIMEOUT=10m", "PORTHOLE_CRAWL_MAP_TIMEOUT=10m", fmt.Sprint("PORTHOLE_CRAWL_CONNECTIONS=", *connections),
	}
	b.requests.Store(0)
	began := time.Now()
	output, err := command.Output()
	took := time.Since(began)
	var answer struct {
		Pages []struct {
			URL   string
			Error any
		}
	}
	if err != nil || json.Unmarshal(output, &answer) != nil {
		log.Fatalf("%s: %v: %s", name, err, output)
	}
	pages := map[string]bool{}
	for _, page := range answer.Pages {
		if page.Error == nil {
			pages[strings.TrimSuffix(strings.TrimPrefix(page.URL, b.site.URL+"/"), "index.html")] = true
		}
	}
	state, rate := command.ProcessState, float64(len(pages))/took.Seconds()
	fmt.Printf("%-14s %5d pages %5d requests %6.2f s %6.1f pages/s (%3.0f%% of the limit) %5.2f s CPU %4d MB peak\n",
		name, len(pages), b.requests.Load(), took.Seconds(), rate, 100*rate*delay.Seconds()/float64(*connections),
		(state.UserTime() + state.SystemTime()).Seconds(), state.SysUsage().(*syscall.Rusage).Maxrss/1000)
	return pages
}

// missing lists the folder's HTML files that are not among the pages.
func missing(folder fs.FS, pages map[string]bool) (names []string) {
	_ = fs.WalkDir(folder, ".", func(name string, _ fs.DirEntry, _ error) error { // the crawl has shown it to be readable
		if path.Ext(name) == ".html" && !pages[strings.TrimSuffix(name, "index.html")] {
			names = append(names, name)
		}
		return nil
	})
	return names
}
