package symbol

import "testing"

func TestText(t *testing.T) {
	for _, c := range []struct{ font, text, want string }{
		{"Symbol", "50 m\uf0b1\uf0b3£W\n", "50 µ±≥≤Ω\n"},
		{"ABCDEF+SymbolMT,Bold", "\uf0b7 ≥ •", "• ≥ •"},
		{"'Symbol', serif", "a\uf0f1\uf0f2", "α⟩∫"},
		{"Wingdings-Regular", "üûþý¨oà§Ÿ", "✓✗☑☒☐☐→▪•"},
		{"WINGDINGS 2", "PORT£", "✓✗☑☒☐"},
		{"Wingdings 3", "pqg", "▲▼→"},
		{"Webdings", "a", "✔"},
		{"ZapfDingbats", "48ln", "✔✘●■"},
		{"Segoe UI Symbol", "m", "m"},
		{"OpenSymbol", "m", "m"},
		{"Arial", "\uf06dg \uf0fc \uf06c", "µg ✓ \ufffd"},
	} {
		if got := Named(c.font).Text(c.text); got != c.want {
			t.Errorf("%s: got %q, want %q", c.font, got, c.want)
		}
	}
}

func TestEveryFontHasEveryCode(t *testing.T) {
	for _, font := range fonts {
		if got := len(tables[font]); got != 0x100-firstCode {
			t.Errorf("font %d has %d codes", font, got)
		}
	}
}
