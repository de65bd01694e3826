package media

import (
	"strings"
	"testing"

	"golang.org/x/net/html/charset"
)

func TestAnUnlabelledEncodingIsGuessedAndNamed(t *testing.T) {
	for _, c := range []struct{ name, text string }{
		{"shift_jis", "船名,定員,母港\nかもめ丸,120,横浜\nはやぶさ丸,90,神戸\nしらとり丸,60,長崎\n"},
		{"shift_jis", "①フェリーは九時に出ます。②ふねはみなとにもどります。"},
		{"euc-jp", "フェリーは九時に出ます。"},
		{"iso-2022-jp", "フェリーは九時に出ます。"},
		{"gbk", "船名,定员\n海鸥号,120\n燕鸥号,80\n"},
		{"big5", "渡輪每天早上九點從港口出發，下午回來。"},
		{"euc-kr", "여객선은 매일 아침 아홉 시에 출발합니다."},
		{"windows-1251", "Имя;Город\nИван;Москва\nОльга;Казань\n"},
		{"windows-1251", "<style>" + strings.Repeat("p { margin: 0 }\n", 9000) + "</style><p>Паром отправляется в девять часов утра."},
		{"koi8-r", "Паром отправляется в девять часов утра."},
		{"windows-1252", "dose,price\n50 µg,£5\n"},
		{"windows-1252", "Müller;5\nKöln;7\n"},
	} {
		encoding, _ := charset.Lookup(c.name)
		text, notes, err := Type{Name: Plain}.Decode([]byte(encode(encoding, c.text)))
		if err != nil || string(text) != c.text || len(notes) != 1 || !strings.Contains(notes[0], c.name) {
			t.Errorf("%s: got %.80q, %q, %v", c.name, text, notes, err)
		}
		if _, notes, _ := (Type{Plain, c.name}).Decode([]byte(encode(encoding, c.text))); notes != nil {
			t.Errorf("%s, labelled: got %q", c.name, notes)
		}
	}
}
