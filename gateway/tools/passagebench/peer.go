package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"

	"porthole/internal/text/passage"
	"porthole/internal/text/window"
)

var python = flag.String("python", "python3", "a Python with sentence-transformers, for peer")

//go:embed embed_chunks.py
var peerScript string

// peer times the choice of 2,000 characters beside the usual pipeline, question by question, each with no vector kept.
// The peer gets the page without its links' addresses, and chunks that do not overlap, both of which spare it work.
func peer(questions []question) error {
	model, err := newModel()
	if err != nil {
		return err
	}
	defer model.Close()
	askPeer, stop, err := startPeer()
	if err != nil {
		return err
	}
	defer stop()
	questions = slices.DeleteFunc(questions, func(q question) bool { return !q.isOnManual() })
	t := table{}
	var ourTotal, theirTotal float64
	for i, q := range slices.Concat(questions[:1], questions) {
		model.Forget()
		var ours, theirs string
		ask := func() {
			found, selection, askErr := passage.Ranker{Embedder: model.Embedder}.SelectFrom(context.Background(), q.source(), passage.Question{Queries: []string{q.Question}, MaxChars: 2000})
			if ours = passage.Join(found.Passages); askErr != nil || selection.By != passage.ByModel {
				err = fmt.Errorf("the model did not answer %q: %w", q.Question, askErr)
			}
		}
		theirTime := milliseconds(func() { theirs, err = askPeer(q) })
		ourTime, again := milliseconds(ask), milliseconds(ask)
		if err != nil {
			return err
		}
		if i == 0 { // both have now loaded
			continue
		}
		ourTotal, theirTotal = ourTotal+ourTime, theirTotal+theirTime
		for column, figure := range map[string]float64{
			"median ms": ourTime, "median ms, again": again, "median ms, peer": theirTime, "median ratio": theirTime / ourTime,
			"answered": percent(q.answeredBy(ours)), "answered, peer": percent(q.answeredBy(theirs)),
		} {
			t.add(q, column, figure)
		}
	}
	t.print("median ms", "median ms, again", "median ms, peer", "median ratio", "answered", "answered, peer")
	fmt.Printf("In all, the peer takes %.1f times as long.\n", theirTotal/ourTotal)
	return nil
}

func milliseconds(work func()) float64 {
	start := time.Now()
	work()
	return time.Since(start).Seconds() * 1000
}

func startPeer() (ask func(question) (string, error), stop func(), err error) {
	cmd := exec.Command(*python, "-c", peerScript)
	cmd.Stderr = os.Stderr
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, nil, err
	}
	calls, answers := json.NewEncoder(in), json.NewDecoder(out)
	ask = func(q question) (answer string, err error) {
		md := q.document.Markdown
		if err := calls.Encode(map[string]string{"query": q.Question, "text": window.Show(md, q.document.drop()).Span(0, len(md))}); err != nil {
			return "", err
		}
		err = answers.Decode(&answer)
		return answer, err
	}
	stop = func() {
		_ = in.Close() // it then ends by itself
		_ = cmd.Wait()
	}
	return ask, stop, cmd.Start()
}
