package passage

import "strings"

// answerKind is what a question asks for.
type answerKind uint8

const (
	anything answerKind = iota
	aQuantity
	aTime
	aReason
	aName
	aMethod
	aDefinition
)

// answerKinds gives the phrases that ask for each kind, and the words that
// tend to stand in its answer. A space in a phrase marks the edge of a word.
var answerKinds = [...]struct{ phrases, cues string }{
	aQuantity: {
		" how many | how much | how long | how old | how far | how big | how large | how tall | how high | how often | percent| number of | rate | size | cost | price | population | wie viel| wie lang| wie hoch | combien | cuánt| quant| hoeveel | сколько | процент|多少|几|幾|いくつ|몇|กี่|เท่า| كم | कितन",
		"two three four five six seven eight nine ten eleven twelve twenty hundred thousand million billion half dozen",
	},
	aTime: {
		" when | what year | which year | what date | what time | what century | release date | wann | welchem jahr | quand | quelle année | cuándo | qué año | quando | wanneer | когда | каком году |何时|何時|哪一年|哪年|时候|時候|いつ|언제|เมื่อใด|เมื่อไ|ปีใด| متى | कब ",
		"january february march april june july august september october november december century season episode ago",
	},
	aReason: {
		" why | cause| reason | warum | pourquoi | por qué | perché | waarom | почему |为什么|為什麼|為何|なぜ|왜|ทำไม| لماذا | क्यों ",
		"because due since reason therefore result cause order weil wegen parce porque debido perché omdat потому поскольку",
	},
	aName: {
		" who | whom | whose | where | what country | which country | what city | which city | name of | wer | wem | wen | wo | qui | où | quién| dónde | quem | onde | chi | dove | кто | кого | кем | где ",
		"",
	},
	aMethod: {
		" how to | how do | how can | how should | example| command | syntax | install| wie kann | comment | cómo | как |如何|怎么|怎麼|方法",
		"",
	},
	aDefinition: {
		" what is | what are | what s | define | definition | meaning | mean | stand for | called | was ist | qu est | qué es | что такое ",
		"defined refers means known called",
	},
}

// kindAsked finds the kind of answer by the first phrase that asks for one. A
// definition is the last resort, as "what is" also opens "what is the rate".
func kindAsked(question string) answerKind {
	text := " " + strings.Join(strings.FieldsFunc(strings.ToLower(question), func(r rune) bool {
		return strings.ContainsRune(" \t\n?¿,.'’؟", r)
	}), " ") + " "
	kind, first := anything, len(text)
	for k := aQuantity; k < aDefinition || k == aDefinition && kind == anything; k++ {
		for phrase := range strings.SplitSeq(answerKinds[k].phrases, "|") {
			if i := strings.Index(text, phrase); i >= 0 && i < first {
				kind, first = k, i
			}
		}
	}
	return kind
}

// fits reports whether a word, which is not in the query, could be the answer.
func (k answerKind) fits(token string, opensSentence bool) bool {
	switch k {
	case aQuantity:
		return token[0]-'0' < 10 && !isYear(token)
	case aTime:
		return isYear(token)
	case aName:
		c, _ := classAt(token, 0)
		return c == upper && !opensSentence
	default:
		return false
	}
}

func isYear(token string) bool {
	token = strings.TrimSuffix(token, "s")
	isFourDigits := len(token) == 4 && strings.Trim(token, "0123456789") == ""
	return isFourDigits && token >= "1000" && token < "2100"
}
