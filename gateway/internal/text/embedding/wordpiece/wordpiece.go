// Package wordpiece cuts text into the tokens of an uncased BERT model, exactly as Hugging Face's tokenizers library does.
package wordpiece

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxWord is the number of characters past which a word is unknown.
const maxWord = 100

// specials stand for themselves wherever a text spells them.
var specials = []string{"[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"}

// Token is an entry of the vocabulary, and the bytes of the text that it stands for.
type Token struct {
	ID         int64
	Start, End int
}

// Vocabulary is a model's word pieces. It is safe for concurrent use.
type Vocabulary struct {
	// first may begin a word, and later may go on with one.
	first, later map[string]int64
}

// New reads the text of a vocab.txt.
func New(lines string) *Vocabulary {
	v := &Vocabulary{first: make(map[string]int64, strings.Count(lines, "\n")), later: map[string]int64{}}
	var id int64
	for line := range strings.Lines(lines) {
		if piece, goesOn := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "##"); goesOn {
			v.later[piece] = id
		} else {
			v.first[piece] = id
		}
		id++
	}
	return v
}

// Encode gives at most limit tokens, of which the first is [CLS] and the last [SEP]. It reads no further than those.
func (v *Vocabulary) Encode(text string, limit int) []Token {
	e := encoder{Vocabulary: v, tokens: []Token{{ID: v.first["[CLS]"]}}}
	for at := 0; at < len(text) && len(e.tokens) < limit-1; {
		at += e.read(text, at)
	}
	e.endWord()
	return append(e.tokens[:min(len(e.tokens), limit-1)], Token{ID: v.first["[SEP]"]})
}

type encoder struct {
	*Vocabulary
	tokens []Token
	// word is the normalised word in hand, and letters are its characters.
	word    []byte
	letters []letter
}

type letter struct{ inWord, start, end int }

// read takes in what stands at an offset, and returns its length.
func (e *encoder) read(text string, at int) int {
	for _, special := range specials {
		if strings.HasPrefix(text[at:], special) {
			e.endWord()
			e.tokens = append(e.tokens, Token{e.first[special], at, at + len(special)})
			return len(special)
		}
	}
	r, size := utf8.DecodeRuneInString(text[at:])
	switch {
	case isDropped(r):
	case unicode.IsSpace(r):
		e.endWord()
	default:
		for _, part := range norm.NFD.String(text[at : at+size]) {
			e.add(part, isHan(r) || isPunctuation(part), at, at+size)
		}
	}
	return size
}

func (e *encoder) add(r rune, standsAlone bool, start, end int) {
	if isAccent(r) {
		return
	}
	if standsAlone {
		e.endWord()
		defer e.endWord()
	}
	if len(e.letters) > maxWord {
		e.letters[maxWord].end = end
		return
	}
	e.letters = append(e.letters, letter{len(e.word), start, end})
	e.word = utf8.AppendRune(e.word, unicode.ToLower(r))
}

func (e *encoder) endWord() {
	before := len(e.tokens)
	if len(e.letters) > maxWord || !e.cutWord() {
		e.tokens = append(e.tokens[:before], Token{e.first["[UNK]"], e.letters[0].start, e.letters[len(e.letters)-1].end})
	}
	e.word, e.letters = e.word[:0], e.letters[:0]
}

// cutWord takes the longest piece again and again, and reports whether the pieces make up the word.
func (e *encoder) cutWord() bool {
	pieces := e.first
	for from, to := 0, len(e.letters); from < len(e.letters); {
		if to == from {
			return false
		}
		end := len(e.word)
		if to < len(e.letters) {
			end = e.letters[to].inWord
		}
		id, known := pieces[string(e.word[e.letters[from].inWord:end])]
		if !known {
			to--
			continue
		}
		e.tokens = append(e.tokens, Token{id, e.letters[from].start, e.letters[to-1].end})
		pieces, from, to = e.later, to, len(e.letters)
	}
	return true
}
