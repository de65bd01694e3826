package choose

import (
	"bytes"
	_ "embed" // the trained model
	"encoding/gob"
	"fmt"
	"io"
	"math"
	"sync"

	"porthole/internal/reader/extract/forest"
)

// Model scores blocks. The command tools/train makes it.
type Model struct {
	// Columns is the number of features that it was trained on.
	Columns       int
	Lexicon       Lexicon
	First, Second forest.Forest
}

//go:embed model.gob
var trained []byte

// Trained returns the model that ships with Porthole.
var Trained = sync.OnceValue(func() *Model {
	m, err := ReadModel(bytes.NewReader(trained))
	if err != nil {
		panic(err) // the build embeds a model that does not fit its code
	}
	return m
})

// ReadModel reads a gob of a Model.
func ReadModel(r io.Reader) (*Model, error) {
	m := new(Model)
	if err := gob.NewDecoder(r).Decode(m); err != nil {
		return nil, fmt.Errorf("reading the extraction model: %w", err)
	}
	if m.Columns != Columns {
		return nil, fmt.Errorf("the extraction model has %d features and the code %d: train it again", m.Columns, Columns)
	}
	m.Lexicon.Index()
	return m, nil
}

// Chances returns each block's chance of being main content, by one forest.
func (p *Page) Chances(f forest.Forest) []float32 {
	p.sums = sized(p.sums, p.Features.Stride)
	f.Add(&p.Features, p.sums)
	chance := make([]float32, len(p.Blocks))
	for i := range chance {
		chance[i] = Logistic(float32(p.sums[i]) / forest.Unit)
	}
	return chance
}

// Logistic turns log-odds into a chance.
func Logistic(x float32) float32 { return 1 / (1 + float32(math.Exp(float64(-x)))) }

// Score returns each block's chance of being main content.
func (m *Model) Score(p *Page) []float32 {
	p.Describe(&m.Lexicon)
	p.Relate(p.Chances(m.First))
	return p.Chances(m.Second)
}
