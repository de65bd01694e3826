package blocks

import "testing"

func TestRunsShareTheirMarks(t *testing.T) {
	struck, raised := Style{Struck: true}, Style{Script: Raised}
	var r Runs
	for _, run := range []struct {
		text  string
		style Style
	}{
		{"10", Style{}}, {"-", raised}, {"3 ", raised}, {"on the 4", Style{}}, {"th", raised}, {" ~5 m", struck},
		{"2", Style{true, Raised}}, {" or\nmore ", struck}, {"H", Style{}}, {"2", Style{Script: Lowered}}, {" ", struck},
	} {
		r.Add(run.text, run.style)
	}
	if got, want := r.String(), "10<sup>-3</sup> on the 4th ~~\\~5 m<sup>2</sup> or~~\n~~more~~ H<sub>2</sub> "; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
