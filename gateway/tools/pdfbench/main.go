// Command pdfbench times warm PDF conversion beside npm's unpdf, on the files
// given and on generated ones of 50 and 500 pages.
//
//	npm install --prefix DIR unpdf
//	go run ./pdfbench -unpdf DIR FILE...
package main

import (
	"bufio"
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/reader/document"
	"porthole/internal/testkit"
	"porthole/internal/web/media"
)

//go:embed unpdf.mjs
var script string

// warmUps lets Node's compiler settle on a file before it is timed.
const warmUps = 3

func main() {
	document.ServeIfWorker()
	folder := flag.String("unpdf", ".", "folder whose node_modules has unpdf")
	rounds := flag.Int("rounds", 7, "timed conversions of each file, by each side in turn")
	flag.Parse()
	if err := run(*folder, max(*rounds, 1), flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(folder string, rounds int, paths []string) error {
	scratch, err := os.MkdirTemp("", "pdfbench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	for _, pages := range []int{50, 500} {
		paths = append(paths, filepath.Join(scratch, fmt.Sprintf("generated-%d.pdf", pages)))
		if err := os.WriteFile(paths[len(paths)-1], generate(pages), 0o600); err != nil {
			return err
		}
	}
	node := exec.Command("node", "--input-type=module", "--eval", script)
	node.Dir, node.Stderr = folder, os.Stderr
	in, inErr := node.StdinPipe()
	out, outErr := node.StdoutPipe()
	if err := errors.Join(inErr, outErr, node.Start()); err != nil {
		return err
	}
	b := bench{document.New(config.Defaults[document.Config]()), in, bufio.NewReader(out), rounds}
	defer b.converter.Close()
	return errors.Join(b.report(paths), in.Close(), node.Wait())
}

type bench struct {
	converter *document.Converter
	toNode    io.Writer
	fromNode  *bufio.Reader
	rounds    int
}

func (b bench) report(paths []string) error {
	fmt.Println("| File | Pages | Porthole, ms | a page | unpdf, ms | Ratio |\n|---|---|---|---|---|---|")
	var logSum, count float64
	for _, path := range paths {
		pages, ours, theirs, err := b.measure(path)
		if fault.Is(err, fault.NoText, fault.Encrypted) {
			log.Printf("%s is left out: %s", path, fault.From(err).Code)
			continue
		} else if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		fmt.Printf("| %s | %d | %.1f | %.2f | %.1f | %.2f |\n", filepath.Base(path), pages, ours, ours/float64(pages), theirs, ours/theirs)
		logSum, count = logSum+math.Log(ours/theirs), count+1
	}
	fmt.Printf("\nGeometric mean of the ratios: %.2f\n", math.Exp(logSum/count))
	return nil
}

// measure gives the median milliseconds of each side.
func (b bench) measure(path string) (pages int, ours, theirs float64, err error) {
	body, err := os.ReadFile(path)
	absolute, absErr := filepath.Abs(path)
	if err := errors.Join(err, absErr); err != nil {
		return 0, 0, 0, err
	}
	var ourTimes, theirTimes []float64
	for range warmUps + b.rounds {
		start := time.Now()
		doc, err := b.converter.Convert(context.Background(), document.File{Body: body, Type: media.Detect(body, "", "")})
		if err != nil {
			return 0, 0, 0, err
		}
		doc.Memory().Release()
		pages, ourTimes = doc.Pages, append(ourTimes, time.Since(start).Seconds()*1000)
		settle()
		fmt.Fprintln(b.toNode, absolute)
		if _, err := fmt.Fscanln(b.fromNode, &theirs); err != nil {
			return 0, 0, 0, fmt.Errorf("reading unpdf's time: %w", err)
		}
		theirTimes = append(theirTimes, theirs)
		settle()
	}
	return pages, median(ourTimes[warmUps:]), median(theirTimes[warmUps:]), nil
}

// settle keeps one side's tidying up out of the other's time.
func settle() { time.Sleep(30 * time.Millisecond) }

func median(times []float64) float64 {
	slices.Sort(times)
	return times[len(times)/2]
}

// generate makes full pages of seeded words, each with a heading.
func generate(count int) []byte {
	words := strings.Fields("the tide rose over a harbour wall while boats waited for morning light and gulls circled above empty nets")
	random := rand.New(rand.NewPCG(1, 2))
	pages := make([]string, count)
	for i := range pages {
		lines := make([]string, 45)
		for j := range lines {
			for len(lines[j]) < 85 {
				lines[j] += words[random.IntN(len(words))] + " "
			}
		}
		pages[i] = testkit.PDFText("Bold", 16, 72, 90, fmt.Sprintf("Section %d", i+1)) + testkit.PDFText("Plain", 10, 72, 120, lines...)
	}
	return testkit.PDF(pages, "")
}
