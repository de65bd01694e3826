package embedding_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"porthole/internal/text/embedding"
)

func TestDotIsTheCosine(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		width, size, shared := 384+random.IntN(700), math.Pow(10, 20*random.Float64()-10), 3*random.NormFloat64()
		a, b := make([]float32, width), make([]float32, width)
		var ab, aa, bb float64
		for i := range a {
			x := random.NormFloat64()
			y := shared*x + random.NormFloat64()
			a[i], b[i] = float32(x*size), float32(y)
			ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
		}
		if got, want := embedding.Unit(a).Dot(embedding.Unit(b)), ab/math.Sqrt(aa*bb); math.Abs(float64(got)-want) > 0.003 {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestWhatHasNoDirectionIsLikeNothing(t *testing.T) {
	some := embedding.Unit([]float32{1, 2})
	for _, v := range []embedding.Vector{{}, embedding.Unit([]float32{0, 0}), embedding.Unit([]float32{1, 2, 3})} {
		if got := v.Dot(some); got != 0 {
			t.Errorf("%v gives %v", v, got)
		}
	}
}
