package pdf

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"porthole/internal/testkit"
)

func TestShapesStandWhereTheTextSeesThem(t *testing.T) {
	drawn := plain(72, 100, prose) + "100 692 200 1 re f 1 0 0 rg 100 592 200 50 re f 100 492 m 300 492 l 300 442 l S " +
		"q 50 0 0 40 100 302 cm /Picture Do Q 100 192 m 150 192 200 192 200 242 c f"
	black, red := colour{3: 255}, colour{0: 255, 3: 255}
	want := []shape{
		{box{100, 99, 300, 100}, ruleShape, black, 2, true, false},
		{box{100, 150, 300, 200}, fillShape, red, 3, true, false},
		{box{100, 300, 300, 300}, ruleShape, black, 4, false, false},
		{box{300, 300, 300, 350}, ruleShape, black, 4, false, false},
		{box{100, 450, 150, 490}, imageShape, colour{}, 5, false, false},
		{box{100, 550, 200, 600}, drawingShape, red, 6, true, true},
	}
	mustConvert(t, testkit.PDF([]string{plain(72, 100, prose)}, ""), "[Page 1]\n\n"+prose) // loads the engine
	for _, turned := range []string{"", "-1 0 0 -1 612 792 cm ", "0 1 -1 0 792 0 cm "} {
		in, err := engine.open(testkit.PDF([]string{turned + drawn}, ""))
		if err != nil {
			t.Fatal(err)
		}
		r := newPageReader(in)
		r.read(0)
		in.sandbox.Close()
		if diff := cmp.Diff(want, r.shapes, cmp.AllowUnexported(shape{}, box{})); diff != "" || r.turn == 0 != (turned == "") {
			t.Errorf("%q: turn %d: %s", turned, r.turn, diff)
		}
	}
}
