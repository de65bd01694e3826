package passage

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/irish"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/tamil"
	"github.com/blevesearch/snowballstem/turkish"
)

type stemmer func(*snowballstem.Env) bool

// language is a stemmer with the function words that give the language away,
// and that say little about a query's subject.
type language struct {
	stem          stemmer
	functionWords string
}

// latin lists the languages that share the Latin script; the first wins a tie.
var latin = [...]language{
	{english.Stem, "a about an and are as at be been being by can could did do does for from had has have he her his how i if in into is it its many me much my of on or s she should so t than that the their them there these they this those to was we were what when where which who whom whose why will with would you your"},
	{german.Stem, "als am an auf aus bei das dass dem den der des die ein eine einem einen einer eines es für hat ich im in ist kann man mit nach sich sie sind und viele vom von wann war warum was welche welchem welchen welcher welches wem wen wer werden wie wird wo wurde wurden zu zum zur"},
	{french.Stem, "a à au aux avec ce combien comment d dans de des du elle en est et été il je l la le les où par pour pourquoi qu quand que quel quelle quelles quels qui quoi se sont sur un une"},
	{spanish.Stem, "a al como cómo con cuál cuáles cuándo cuántas cuántos de del dónde el en es fue la las lo los para por que qué quién se son su sus un una y"},
	{portuguese.Stem, "a ao as com como da das de do dos e é em foi na não no o onde os para por quais qual quando quantos que quem se são um uma"},
	{italian.Stem, "a al che chi come con cosa da dei del della di dove e è gli i il in l la le nel nella per perché qual quale quando quanti si sono un una"},
	{dutch.Stem, "aan dat de die een en het hoe hoeveel ik in is met naar niet op te van voor waar waarom wanneer was wat welke werd wie wordt zijn"},
	{swedish.Stem, "att av de den det en ett för har hur i inte med när och om på som till vad var varför vem vilken är"},
	{danish.Stem, "af at blev de den det en er et for har hvad hvem hvor hvordan hvorfor hvornår i ikke med og på som til"},
	{norwegian.Stem, "av ble de den det en er et for har hva hvem hvor hvordan hvorfor i ikke med når og på som til å"},
	{finnish.Stem, "ei että ja joka kuin kuinka kuka kun miksi mikä milloin missä miten mitä myös oli on ovat se sekä tai"},
	{hungarian.Stem, "a az egy és hogy hogyan hol is ki meg mi miért mikor nem van volt"},
	{romanian.Stem, "a al care ce cine cu cum când de din este fost în la o pe pentru se sunt un unde și"},
	{turkish.Stem, "bir bu da de hangi ile için kaç kim mi mı nasıl ne neden nedir nerede olan olarak ve"},
	{irish.Stem, "ag agus an ar atá bhí cad cé conas go le na sa tá"},
	// Polish, Czech, Indonesian and Vietnamese have no stemmer here; common prefixes stand in.
	{nil, "czy do gdzie i jak jest kiedy kto na nie się to w z że co je jsou kde kdo kdy se v ve adalah apa dan dari dengan di ini siapa untuk yang của là và có được trong"},
}

// otherFunctionWords are those of scripts that name their stemmer, or have none.
const otherFunctionWords = "а был была были было в во где для же за и из или к как какая какие каким какое какой когда кто ли на о от по почему с сколько у чем что это " +
	"أين إلى التي الذي على عن في كم كيف لماذا ما ماذا متى من هل هو هي " +
	"और कब का किस की के कैसे को कौन क्या था थी ने पर में से है हैं " +
	"από για είναι η και με ο ποιος πότε πού πώς σε τα την της τι το του " +
	"什么 什麼 甚麼 多少 如何 哪些 哪个 哪個 哪里 哪裡 为什 為什 怎么 怎麼 是什 的 是 了 在 哪 什 么 麼 谁 誰 吗 嗎 何 です ます すか とは"

// lightWords are English words that questions use freely and that an answer
// need not repeat. One document is too little text to show how common they are.
const lightWords = " all also any another best both but came come doesn don each example get gets give go going good got happen happened happens just kind known like look made main make makes most my name named need no not now off often one other out own part possible put really some something still take thing things time turn type up use used uses using usually want way without work works year "

// functionWords maps each to the set of Latin languages that have it; the bit
// after theirs stands for every other script.
var functionWords = sync.OnceValue(func() map[string]uint32 {
	words := map[string]uint32{}
	for i, l := range append(latin[:], language{functionWords: otherFunctionWords}) {
		for w := range strings.FieldsSeq(l.functionWords) {
			words[w] |= 1 << i
		}
	}
	return words
})

// languageID indexes latin.
type languageID int

// detect picks the Latin language by the function words of a query and, with
// less weight each, of a sample of the text.
func detect(query, sample string) languageID {
	var votes [len(latin)]int
	for weight, text := range map[int]string{4: query, 1: sample} {
		for w := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ' ' || r == '\n' || r == '\'' }) {
			for i, set := 0, functionWords()[strings.ToLower(w)]; i < len(latin) && set>>i != 0; i++ {
				votes[i] += weight * int(set>>i&1)
			}
		}
	}
	best := 0
	for i, n := range votes {
		if n > votes[best] {
			best = i
		}
	}
	return languageID(best)
}

// isEnglish reports whether a query and a sample of a text are both English, as far as can be told from so little.
func isEnglish(query, sample string) bool {
	const minWords, wordsPerFunctionWord = 120, 50
	words, english := 0, 0
	for w := range strings.FieldsSeq(strings.ToLower(sample)) {
		// Code and figures say nothing, and "a" and "in" are words of many languages.
		if strings.Trim(w, "abcdefghijklmnopqrstuvwxyz") == "" {
			words++
			english += int(flag(functionWords()[w] == 1))
		}
	}
	lacksEnglishWords := words >= minWords && english*wordsPerFunctionWord < words
	return detect(query, sample) == 0 && !lacksEnglishWords && foreignShare(sample) < 0.03 && foreignShare(query) < 0.25
}

// foreignShare is the fraction of letters that English does not have.
func foreignShare(text string) float32 {
	var letters, foreign float32
	for _, r := range text {
		if unicode.IsLetter(r) {
			letters, foreign = letters+1, foreign+flag(r >= utf8.RuneSelf)
		}
	}
	return foreign / max(letters, 1)
}

func (l languageID) isFunctionWord(folded string) bool {
	return functionWords()[folded]&(1<<l|1<<len(latin)) != 0
}

// stem reduces a folded word by the stemmer of its own script.
func (l languageID) stem(folded string) string {
	stem := latin[l].stem
	switch r, _ := utf8.DecodeRuneInString(folded); {
	case r < utf8.RuneSelf || unicode.Is(unicode.Latin, r):
	case unicode.Is(unicode.Cyrillic, r):
		stem = russian.Stem
	case unicode.Is(unicode.Arabic, r):
		stem = arabic.Stem
	case unicode.Is(unicode.Tamil, r):
		stem = tamil.Stem
	default:
		stem = nil
	}
	if stem != nil {
		env := snowballstem.NewEnv(folded)
		stem(env)
		folded = env.Current()
	}
	return unaccented(folded)
}
