package embedding

import (
	"bufio"
	"encoding/gob"
	"os"
	"runtime"
	"runtime/debug"
	"sync"

	"porthole/internal/base/child"
	"porthole/internal/base/fault"
	"porthole/internal/text/embedding/minilm"
	"porthole/internal/text/embedding/onnx"
	"porthole/internal/text/embedding/wordpiece"
)

const role = "model-worker"

// The child gets a setup and answers with a greeting. Then it answers requests, in any order.
type (
	setup struct {
		Library, ModelDir string
		Threads           int
	}
	greeting struct {
		Version string
		Refusal *fault.Error
	}
	request struct {
		ID   uint64
		Text string
	}
	reply struct {
		ID    uint64
		Spans [][2]int
		// Values holds the text's vector, then each token's.
		Values []int8
	}
)

// ServeIfWorker returns at once, unless an Embedder started this process: then
// it runs the model until its input closes. Call it first in main.
func ServeIfWorker() {
	if !child.Requested(role) {
		return
	}
	in, out := gob.NewDecoder(bufio.NewReader(os.Stdin)), gob.NewEncoder(os.Stdout)
	var s setup
	exitOn(in.Decode(&s))
	m, err := loadModel(s)
	if err != nil {
		exitOn(out.Encode(greeting{Refusal: fault.From(err)}))
		exitOn(in.Decode(&request{})) // the parent must read the refusal before the pipe closes
		os.Exit(1)
	}
	exitOn(out.Encode(greeting{Version: m.session.Version}))
	requests := make(chan request, turnsPerThread*s.Threads)
	for range s.Threads {
		go func() {
			runtime.LockOSThread() // the C allocator keeps memory for each thread that has used it
			for r := range requests {
				answer, err := m.embed(r)
				exitOn(err)
				exitOn(out.Encode(answer))
			}
		}()
	}
	for {
		var r request
		exitOn(in.Decode(&r))
		requests <- r
	}
}

func exitOn(err error) {
	if err != nil {
		os.Exit(1)
	}
}

type model struct {
	vocabulary *wordpiece.Vocabulary
	session    *onnx.Session
}

func loadModel(s setup) (*model, error) {
	debug.SetGCPercent(50)
	if err := minilm.Verify(s.ModelDir); err != nil {
		return nil, err
	}
	var m model
	var reading sync.WaitGroup
	var readErr error
	reading.Go(func() {
		var lines []byte
		lines, readErr = os.ReadFile(minilm.Vocabulary.In(s.ModelDir))
		m.vocabulary = wordpiece.New(string(lines))
	})
	session, err := onnx.Open(s.Library, minilm.Weights.In(s.ModelDir))
	reading.Wait()
	if err != nil {
		return nil, fault.New(fault.Internal, "ONNX Runtime at %s cannot run the model: %v. %s", s.Library, err, getRuntime)
	}
	m.session = session
	return &m, readErr
}

// embed runs a text alone: the model scales its numbers by a whole batch, so that company would change a vector.
func (m *model) embed(r request) (reply, error) {
	tokens := m.vocabulary.Encode(r.Text, minilm.MaxTokens)
	ids := make([]int64, len(tokens))
	for i, token := range tokens {
		ids[i] = token.ID
	}
	states, err := m.session.Run(ids, minilm.Width)
	if err != nil {
		return reply{}, err
	}
	state := func(i int) []float32 { return states[i*minilm.Width:][:minilm.Width] }
	var sum [minilm.Width]float32
	for i := range tokens {
		for d, value := range state(i) {
			sum[d] += value
		}
	}
	answer := reply{ID: r.ID, Values: appendRounded(make([]int8, 0, len(states)), sum[:])}
	for i := 1; i < len(tokens)-1; i++ {
		answer.Spans = append(answer.Spans, [2]int{tokens[i].Start, tokens[i].End})
		answer.Values = appendRounded(answer.Values, state(i))
	}
	return answer, nil
}

func (r reply) embedding() Embedding {
	vector := func(i int) Vector { return unit(r.Values[i*minilm.Width:][:minilm.Width]) }
	e := Embedding{Vector: vector(0), Tokens: make([]Token, len(r.Spans))}
	for i, span := range r.Spans {
		e.Tokens[i] = Token{span[0], span[1], vector(i + 1)}
	}
	return e
}
