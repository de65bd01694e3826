package media

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
)

func isTar(body []byte) bool {
	const at = 257
	return len(body) > at && (bytes.HasPrefix(body[at:], []byte("ustar\x0000")) || bytes.HasPrefix(body[at:], []byte("ustar  \x00")))
}

// IsCompound reports whether body starts as an OLE file, such as DOC and XLS are.
func IsCompound(body []byte) bool { return bytes.HasPrefix(body, []byte("\xd0\xcf\x11\xe0")) }

// compoundType looks among the directory entries of an OLE file for the stream that holds a
// document. It may be an embedded one's: the reader, which follows the directory's tree, has the last word.
func compoundType(body []byte) string {
	const entrySize = 128
	for entry := range slices.Chunk(body, entrySize) {
		for _, stream := range mainStreams {
			if bytes.EqualFold(entry[:min(len(entry), len(stream.name))], stream.name) {
				return stream.kind
			}
		}
	}
	return ""
}

var mainStreams = []struct {
	name []byte
	kind string
}{
	{entryName("WordDocument"), DOC},
	{entryName("Workbook"), XLS},
	{entryName("Book"), XLS},
	{entryName("PowerPoint Document"), "application/vnd.ms-powerpoint"},
}

// entryName spells an ASCII name in UTF-16, with its terminator.
func entryName(name string) (wide []byte) {
	for _, c := range []byte(name + "\x00") {
		wide = append(wide, c, 0)
	}
	return wide
}

// headerField may follow the "From " line of a mailbox.
var headerField = regexp.MustCompile(`^(From \S.*\n)?[A-Za-z][\w.-]*:`)

// messageType is EML, MHT or "". Many texts open with fields, so it takes a label, a name or a MIME header to make one a message.
func messageType(body []byte, declared Type, name string) string {
	const reach = 64 << 10 // relays and signatures make a long header
	head := bytes.TrimLeft(body[:min(len(body), reach)], "\uFEFF\r\n")
	if !headerField.Match(head[:min(len(head), 256)]) {
		return ""
	}
	fields := map[string]string{}
	for line := range bytes.Lines(head) {
		if len(bytes.TrimSpace(line)) == 0 {
			break
		}
		field, value, _ := strings.Cut(strings.ToLower(string(line)), ":")
		fields[field] = ":" + value
	}
	isSent := fields["to"]+fields["received"] != ""
	isRelated := strings.Contains(fields["content-type"], MHT)
	switch ending := strings.ToLower(path.Ext(name)); {
	case ending == ".mht", ending == ".mhtml", declared.Name == MHT, declared.Name == "application/x-mimearchive":
		return MHT
	case ending != ".eml" && declared.Name != EML && (byName(name) != "" || fields["mime-version"] == "" || bytes.HasPrefix(head, []byte("From "))):
		return ""
	case isRelated && !isSent:
		return MHT
	case ending == ".eml", declared.Name == EML, fields["from"] != "":
		return EML
	}
	return ""
}
