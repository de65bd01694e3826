package rtf

import (
	"os"
	"testing"

	"porthole/internal/reader/document/limits"
	"porthole/internal/testkit"
)

func FuzzRewrite(f *testing.F) {
	saved, err := os.ReadFile("../testdata/lease.rtf")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(saved)
	f.Add([]byte(`{\rtf1{\*\moMath{\mf{\mnum{\mr 1}}}}{\field{\*\fldinst HYPERLINK "a"}{\fldrslt b\par{\footnote c}}}\itap2 d\nestcell\nestrow\cell\row}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		if file, err := Rewrite(body, limits.Limits{}); err == nil {
			testkit.WellFormed(t, file.Body)
		}
	})
}
