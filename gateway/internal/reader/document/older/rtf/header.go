package rtf

import (
	"fmt"
	"strings"

	"porthole/internal/reader/document/older/codepage"
	"porthole/internal/reader/document/older/wordml"
)

type font struct {
	name string
	// page is 0 where the document's applies.
	page codepage.Page
}

// symbolPage keeps a symbol font's codes as they are.
const symbolPage = codepage.Latin1

// charsetPages gives the code page of each \fcharset.
var charsetPages = map[int]codepage.Page{
	0: codepage.Western, 2: symbolPage, 77: 10000, 78: 10001, 79: 10003, 80: 10008, 81: 10002, 83: 10005, 84: 10004, 85: 10006, 86: 10081, 87: 10021,
	88: 10029, 89: 10007, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255, 178: 1256, 186: 1257,
	204: 1251, 222: 874, 238: 1250, 254: 437, 255: 850,
}

func entryName(collected string) string {
	name, _, _ := strings.Cut(collected, ";")
	return strings.TrimSpace(name)
}

func (r *reader) readFonts(s state) {
	s.font = &font{page: symbolPage} // only the names in ASCII matter, and no other may fail the file
	current := &font{}
	last := r.readText(s, func(t token, inner state) bool {
		switch t.word {
		case "f":
			current.name, current = entryName(inner.collected.String()), &font{}
			inner.collected.Reset()
			r.fonts[t.number] = current
		case "fcharset":
			current.page = charsetPages[t.number]
		case "cpg":
			if current.page != symbolPage {
				current.page = codepage.Page(t.number)
			}
		}
		return false
	})
	current.name = entryName(last)
}

// readStyles keeps their names. A paragraph repeats all else that its style gives it.
func (r *reader) readStyles(s state) {
	for t := r.next(); t.kind != closeGroup && t.kind != endOfFile && r.err == nil; t = r.next() {
		if t.kind != openGroup {
			continue
		}
		id, basedOn := 0, -1
		name := r.readText(s, func(t token, _ state) bool {
			switch t.word {
			case "s":
				id = t.number
			case "cs", "ds", "ts":
				id = -1
			case "sbasedon":
				basedOn = t.number
			}
			return false
		})
		if id >= 0 {
			r.out.Style(id, basedOn, entryName(name))
		}
	}
}

// readLevel reads a \listlevel.
func (r *reader) readLevel(s state) wordml.Level {
	l := wordml.Level{Start: 1}
	r.readText(s, func(t token, inner state) bool {
		switch t.word {
		case "levelnfc", "levelnfcn":
			l.Format = t.number
		case "levelstartat":
			l.Start = t.number
		case "levellegal":
			l.Legal = t.on()
		case "levelnorestart":
			l.NoRestart = t.on()
		case "f":
			l.Font = r.fontOf(&state{font: r.fonts[t.number]}).name
		case "leveltext":
			if text := []rune(r.readText(inner, nil)); len(text) > 0 { // its length comes first
				l.Text = string(text[1:min(1+int(text[0]), len(text))])
			}
			return true
		}
		return false
	})
	return l
}

func (r *reader) readLists(s state) {
	var levels []wordml.Level
	id := 0
	var handle func(token, state) bool
	handle = func(t token, inner state) bool {
		switch t.word {
		case "list":
			levels = nil
			r.readText(inner, handle)
			r.lists[id] = levels
			r.out.List(id, levels)
			return true
		case "listlevel":
			levels = append(levels, r.readLevel(inner))
			return true
		case "listid":
			id = t.number
		}
		return false
	}
	r.readText(s, handle)
}

func (r *reader) readListUses(s state) {
	var overrides []wordml.Override
	list := 0
	r.readText(s, func(t token, inner state) bool {
		last := &wordml.Override{}
		if len(overrides) > 0 {
			last = &overrides[len(overrides)-1]
		}
		switch t.word {
		case "listid":
			list = t.number
		case "lfolevel":
			overrides = append(overrides, wordml.Override{Depth: len(overrides), Start: 1})
		case "listoverridestartat":
			last.Restarts = true
		case "levelstartat":
			last.Start = t.number
		case "listlevel":
			last.Level = new(r.readLevel(inner))
			last.Start = last.Level.Start
			return true
		case "ls": // the last word of each
			r.listOfUse[t.number] = list
			r.out.ListUse(t.number, list, overrides)
			overrides = nil
		}
		return false
	})
}

func (r *reader) readInfo(s state) {
	r.readText(s, func(t token, inner state) bool {
		switch t.word {
		case "title":
			r.out.Title = r.readText(inner, nil)
		case "author":
			r.out.Author = r.readText(inner, nil)
		case "creatim":
			parts := map[string]int{}
			r.readText(inner, func(t token, _ state) bool {
				parts[t.word] = t.number
				return false
			})
			r.out.Date = fmt.Sprintf("%04d-%02d-%02d", parts["yr"], parts["mo"], parts["dy"])
		default:
			return false
		}
		return true
	})
}
