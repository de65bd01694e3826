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
	chance := make([]float32, len(p.Blocks))
	p.predict(f, chance)
	return chance
}

// predict sets the chance of each row of Features.
func (p *Page) predict(f forest.Forest, chance []float32) {
	p.sums = sized(p.sums, p.Features.Stride)
	f.Add(&p.Features, p.sums)
	for i := range chance {
		chance[i] = Logistic(float32(p.sums[i]) / forest.Unit)
	}
}

// Logistic turns log-odds into a chance.
func Logistic(x float32) float32 { return 1 / (1 + float32(math.Exp(float64(-x)))) }

// batchSize is how many blocks have their features in memory at once. Those of
// a page with more are computed twice, once for each forest.
const batchSize = 2000

// Score returns each block's chance of being main content.
func (m *Model) Score(p *Page) []float32 {
	count := len(p.Blocks)
	described, alone := p.newDescriber(&m.Lexicon), make([]float32, count)
	for first := 0; first < count; first += batchSize {
		end := min(first+batchSize, count)
		described.fill(first, end)
		p.predict(m.First, alone[first:end])
	}
	related, chance := p.relations(alone), make([]float32, count)
	for first := 0; first < count; first += batchSize {
		end := min(first+batchSize, count)
		if count > batchSize {
			described.fill(first, end)
		}
		related.fill(first, end)
		p.predict(m.Second, chance[first:end])
	}
	return chance
}
