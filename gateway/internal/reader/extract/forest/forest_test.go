package forest_test

import (
	"math/rand/v2"
	"testing"

	"porthole/internal/reader/extract/forest"
)

func TestAddAgreesWithWalkingEachTree(t *testing.T) {
	const rows, columns = 1001, 9
	random := rand.New(rand.NewPCG(1, 2))
	var m forest.Matrix
	m.Reset(rows, columns)
	for i := range m.Data {
		m.Data[i] = uint8(random.IntN(forest.Bins))
	}
	trees := make(forest.Forest, 20)
	for i := range trees {
		for d := range forest.Depth {
			trees[i].Feature[d], trees[i].Least[d] = uint8(random.IntN(columns)), uint8(random.IntN(forest.Bins))
		}
		for leaf := range trees[i].Leaf {
			trees[i].Leaf[leaf] = int16(random.IntN(2000) - 1000)
		}
	}
	sums := make([]int32, m.Stride)
	trees.Add(&m, sums)
	for row := range rows {
		var want int32
		for _, tree := range trees {
			leaf := 0
			for d, feature := range tree.Feature {
				if m.Column(int(feature))[row] >= tree.Least[d] {
					leaf |= 1 << d
				}
			}
			want += int32(tree.Leaf[leaf])
		}
		if sums[row] != want {
			t.Fatalf("row %d: got %d, want %d", row, sums[row], want)
		}
	}
}
