package wordml

import (
	"cmp"
	"fmt"
	"strings"

	"porthole/internal/reader/document/older/ooxml"
)

// Levels is how many a list has.
const Levels = 9

// Bullet is the Level.Format of an item without a number.
const Bullet = 23

// Level is how a list labels its items at one depth.
type Level struct {
	Start int
	// Format is Word's code for a kind of number, the same in DOC and RTF.
	Format int
	// Text has the characters 0 to 8 where the numbers of those levels go.
	Text, Font string
	// Legal shows all those numbers in digits, and NoRestart counts on past a higher item.
	Legal, NoRestart bool
}

// Override changes one level for one use of a list.
type Override struct {
	Depth    int
	Restarts bool
	Start    int
	Level    *Level
}

var numberFormats = map[int]string{
	1: "upperRoman", 2: "lowerRoman", 3: "upperLetter", 4: "lowerLetter", 5: "ordinal", 6: "cardinalText", 7: "ordinalText",
	18: "decimalEnclosedCircle", 22: "decimalZero", Bullet: "bullet", 58: "russianLower", 59: "russianUpper", 255: "none",
}

func (l Level) xml(depth int) string {
	var text strings.Builder
	for _, r := range l.Text {
		if r < Levels {
			fmt.Fprint(&text, "%", r+1)
		} else {
			text.WriteRune(r)
		}
	}
	return fmt.Sprintf(`<w:lvl w:ilvl="%d">`, depth) + value("start", l.Start) + value("numFmt", cmp.Or(numberFormats[l.Format], "decimal")) +
		ooxml.If(l.NoRestart, value("lvlRestart", 0)) + ooxml.If(l.Legal, "<w:isLgl/>") + value("lvlText", text.String()) + Format{Font: l.Font}.xml() + "</w:lvl>"
}

// List defines a list.
func (d *Document) List(id int, levels []Level) {
	fmt.Fprintf(&d.lists, `<w:abstractNum w:abstractNumId="%d">`, id)
	for depth, level := range levels[:min(len(levels), Levels)] {
		d.lists.WriteString(level.xml(depth))
	}
	d.lists.WriteString("</w:abstractNum>")
}

// ListUse defines what Paragraph.List refers to.
func (d *Document) ListUse(id, list int, overrides []Override) {
	fmt.Fprintf(&d.listUses, `<w:num w:numId="%d">%s`, id, value("abstractNumId", list))
	for _, o := range overrides {
		fmt.Fprintf(&d.listUses, `<w:lvlOverride w:ilvl="%d">%s`, o.Depth, ooxml.If(o.Restarts, value("startOverride", o.Start)))
		if o.Level != nil {
			d.listUses.WriteString(o.Level.xml(o.Depth))
		}
		d.listUses.WriteString("</w:lvlOverride>")
	}
	d.listUses.WriteString("</w:num>")
}

// Labelled gives a Paragraph.List whose items at depth have a fixed label.
func (d *Document) Labelled(depth int, label Level) int {
	const firstID = 1 << 33 // above those of any file
	label.Start = depth     // unused by a fixed label, and so part of the key
	if d.labels == nil {
		d.labels = map[Level]int{}
	}
	if d.labels[label] == 0 {
		id := firstID + len(d.labels)
		d.labels[label] = id
		fmt.Fprintf(&d.lists, `<w:abstractNum w:abstractNumId="%d">%s</w:abstractNum>`, id, label.xml(depth))
		d.ListUse(id, id, nil)
	}
	return d.labels[label]
}
