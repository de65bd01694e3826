package markdown

import "testing"

func TestRelinkLeavesCodeAlone(t *testing.T) {
	const code = "`[c](u)` \\[e](u)\n\n```\n[f](u)\n```\n\n"
	got := Relink("[![a](u)](u \"t\") [b](keep) "+code+"- > [g][r] [h][r]\n\n| [i](u) |\n\n[r]: u\n", func(l Link) string {
		return map[string]string{"u": "x (1)"}[l.URL]
	})
	const x = "x%20%281%29"
	if want := "[![a](" + x + ")](" + x + " \"t\") [b](keep) " + code + "- > [g][r] [h][r]\n\n| [i](" + x + ") |\n\n[r]: " + x + "\n"; got != want {
		t.Errorf("got\n%s", got)
	}
}

func FuzzRelink(f *testing.F) {
	f.Add("- [a\n\t](<b>) ![c][d]\n\n[d]: e")
	f.Fuzz(func(t *testing.T, text string) {
		if got := Relink(text, func(Link) string { return "x" }); len(Links(text)) == 0 && got != text {
			t.Errorf("got %q", got)
		}
	})
}
