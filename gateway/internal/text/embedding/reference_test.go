package embedding_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"porthole/internal/testkit"
	"porthole/internal/text/embedding"
	"porthole/internal/text/embedding/minilm"
	"porthole/internal/text/embedding/wordpiece"
)

// wantReferenceTokens runs Hugging Face's tokenizers on the model's own tokenizer.json.
func wantReferenceTokens(t *testing.T, texts []string) {
	t.Helper()
	dir, python := testkit.Model(t).ModelDir, testkit.Program(t, "python3")
	definition := filepath.Join(dir, minilm.Name, "tokenizer.json")
	if _, err := os.Stat(definition); err != nil || exec.Command(python, "-c", "import tokenizers").Run() != nil {
		testkit.Missing(t, "Python's tokenizers, and tokenizer.json in the model's folder")
	}
	var in bytes.Buffer
	for _, text := range texts {
		json.NewEncoder(&in).Encode(text)
	}
	reference := exec.Command(python, "testdata/reference.py", "tokens", definition)
	reference.Stdin, reference.Stderr = &in, os.Stderr
	out, err := reference.Output()
	if err != nil {
		t.Fatal(err)
	}
	lines, err := os.ReadFile(minilm.Vocabulary.In(dir))
	if err != nil {
		t.Fatal(err)
	}
	vocabulary, answers, wrong := wordpiece.New(string(lines)), json.NewDecoder(bytes.NewReader(out)), 0
	for _, text := range texts {
		var got, want [][3]int
		if err := answers.Decode(&want); err != nil {
			t.Fatal(err)
		}
		for _, token := range vocabulary.Encode(text, minilm.MaxTokens) {
			got = append(got, [3]int{int(token.ID), token.Start, token.End})
		}
		if !slices.Equal(got, want) {
			t.Errorf("%+q:\n got %v\nwant %v", text, got, want)
			if wrong++; wrong == 5 {
				t.FailNow()
			}
		}
	}
}

func TestEveryCharacterIsReadAsByTheReference(t *testing.T) {
	var texts []string
	for first := rune(0); first <= unicode.MaxRune; first += 32 {
		var text strings.Builder
		for r := first; r < first+32; r++ {
			// Between letters, a character shows whether it is dropped, parts words or stands alone.
			text.WriteString("a" + string(r) + "b ")
		}
		texts = append(texts, text.String())
	}
	wantReferenceTokens(t, texts)
}

func TestMixedTextIsCutAsByTheReference(t *testing.T) {
	parts := []string{
		" ", " ", "\n", "\t", "\r\n", "\x00", "\x1f", "\u0085", "\u00a0", "\u00ad", "\u200b", "\u200d", "\u2028", "\u3000", "\ufeff", "\ufffd",
		"the", "Un", "pickled", "ing", "HTTPServer", "x", "2027", "##", "#", "_", "--", "'", "$", "…", "¿", "≠", "[SEP]", "[MASK]", "[sep]", "[", "CLS]",
		"é", "e\u0301", "\u0323", "İ", "ß", "ẞ", "ΟΔΟΣ", "ǅ", "ﬁ", "Ａ", "Å", "東京", "\uf900", "がぎ", "한국어", "हिन्दी", "ไทย", "عَرَبِي", "Йод", "👩‍👩‍👧", "❤️", "🇩🇪",
		strings.Repeat("a", 49), strings.Repeat("é", 50), strings.Repeat("z", 100), strings.Repeat("z", 101),
	}
	random := rand.New(rand.NewPCG(1, 2))
	texts := make([]string, 5000)
	for i := range texts {
		for range random.IntN(1 + i%200) {
			texts[i] += parts[random.IntN(len(parts))]
		}
	}
	wantReferenceTokens(t, texts)
}

func FuzzTokensLieInTheText(f *testing.F) {
	vocabulary := wordpiece.New("[UNK]\n[CLS]\n[SEP]\na\n##a\nab\n##b\n,\nᄒ\n##ᅡ\n")
	f.Add("Aab, \xff하 [SEP]a\u0301", uint8(8))
	f.Fuzz(func(t *testing.T, text string, room uint8) {
		all, cut := vocabulary.Encode(text, 3*len(text)+2), vocabulary.Encode(text, int(room)+2)
		if len(cut) != min(len(all), int(room)+2) || !slices.Equal(cut[:len(cut)-1], all[:len(cut)-1]) {
			t.Fatalf("%v is not the start of %v", cut, all)
		}
		start := 0
		for _, token := range all[1 : len(all)-1] {
			if token.Start < start || token.End <= token.Start || utf8.ValidString(text) && !utf8.ValidString(text[token.Start:token.End]) {
				t.Fatalf("%v in %v", token, all)
			}
			start = token.Start
		}
	})
}

// referenceCosines compares each vector in a file of reference.py's with ours.
func referenceCosines(t *testing.T, file string) (texts []string, cosines []float32) {
	t.Helper()
	e := testkit.Embedder(t)
	lines, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(lines) {
		var want struct {
			Text   string
			Vector []float32
		}
		if err := json.Unmarshal(line, &want); err != nil {
			t.Fatal(err)
		}
		texts, cosines = append(texts, want.Text), append(cosines, embed(t, e, want.Text)[0].Vector.Dot(embedding.Unit(want.Vector)))
	}
	return texts, cosines
}

func TestVectorsAgreeWithSentenceTransformers(t *testing.T) {
	texts, cosines := referenceCosines(t, "testdata/vectors.jsonl")
	if least := slices.Min(cosines); least < 0.975 {
		t.Errorf("%q has a cosine of %v", texts[slices.Index(cosines, least)], least)
	}
	t.Log(cosines)
}
