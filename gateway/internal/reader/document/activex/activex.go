// Package activex reads what the check boxes, lists and text boxes of Microsoft Forms show in an Office file.
package activex

import (
	"cmp"
	"encoding/binary"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"porthole/internal/reader/document/blocks"
	"porthole/internal/reader/document/bundle"
	"porthole/internal/reader/document/older/ole"
)

const unread = "[Form control, not readable as text]"

// Text is the state of the control that a part describes.
func Text(file *bundle.Bundle, part string) string {
	root := file.OptionalXML(part)
	data := file.Relations(part)[root.Attr("id")].Target
	class, _, _ := strings.Cut(strings.ToUpper(root.Attr("classid")), "-")
	if !strings.HasPrefix(class, "{8BD21D") || !file.Has(data) {
		return unread
	}
	c, ok := parse(contents(file.Read(data)))
	switch {
	case !ok:
		return unread
	case class == "{8BD21D10": // a text box
		return c.value
	case class == "{8BD21D20", class == "{8BD21D30": // a list, a drop-down
		return cmp.Or(c.value, blocks.NotChosen)
	}
	return strings.TrimSpace(blocks.Tick(c.value == "1") + " " + c.caption)
}

// contents takes the control's properties from a compound file or, after the class, from a bare stream.
func contents(data []byte) []byte {
	const classSize = 16
	streams, err := ole.Open(data)
	if err != nil {
		return data[min(len(data), classSize):]
	}
	return streams["contents"]
}

type control struct{ value, caption string }

// fieldSizes gives the bytes of each field of a MorphDataControl in [MS-OFORMS], in the order of its mask's bits.
var fieldSizes = [...]int{4, 4, 4, 4, 1, 1, 1, 1, 0, 2, 4, 2, 2, 2, 2, 2, 1, 1, 1, 0, 1, 1, 4, 4, 4, 4, 4, 2, 2, 2, 0, 0, 4}

const sizeBit, passwordBit, valueBit, captionBit = 8, 9, 22, 23

// parse reads a MorphDataControl: a mask, the fields that it names, each aligned to its size, then the texts.
func parse(data []byte) (c control, ok bool) {
	const headerSize, isOneByte = 12, 1 << 31
	if len(data) < headerSize {
		return c, false
	}
	mask, at := binary.LittleEndian.Uint64(data[4:]), headerSize
	take := func(size, alignment int) []byte {
		start := (at + alignment - 1) / alignment * alignment
		at = min(start+size, len(data)+1)
		return data[min(start, len(data)):min(at, len(data))]
	}
	var fields []uint32
	for bit, size := range fieldSizes {
		field := make([]byte, 4)
		if size > 0 && mask>>bit&1 != 0 {
			copy(field, take(size, size))
		}
		fields = append(fields, binary.LittleEndian.Uint32(field))
	}
	take(8*int(mask>>sizeBit&1), 4)
	text := func(length uint32) string {
		var e encoding.Encoding = charmap.Windows1252
		if length&isOneByte == 0 {
			e = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
		}
		decoded, _ := e.NewDecoder().Bytes(take(int(length&^isOneByte), 4)) // these replace what they cannot read
		return string(decoded)
	}
	c = control{value: text(fields[valueBit]), caption: text(fields[captionBit])}
	if fields[passwordBit] != 0 {
		c.value = ""
	}
	return c, at <= len(data)
}
