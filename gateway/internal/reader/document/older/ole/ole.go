// Package ole opens the compound files that DOC and XLS documents are.
package ole

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/richardlehane/mscfb"

	"porthole/internal/base/fault"
	"porthole/internal/reader/document/limits"
	"porthole/internal/reader/document/older/codepage"
	"porthole/internal/text/content"
)

// ErrOtherKind is the refusal for a file in which the document is only embedded.
var ErrOtherKind = fault.New(fault.UnsupportedType, "The file is an older Office file of a kind that Porthole cannot read, such as PPT or MSG. Look for a PDF version.")

// Streams are those at the top of a file, by their names in lower case. An embedded document's lie deeper.
type Streams map[string]Bytes

// Open reads a file's streams.
func Open(body []byte) (Streams, error) {
	const sector = 512 // some programs do not fill the last one
	padded := io.ReaderAt(bytes.NewReader(body))
	if short := -len(body) & (sector - 1); short > 0 {
		padded = bytes.NewReader(append(body[:len(body):len(body)], make([]byte, short)...))
	}
	file, err := mscfb.New(padded)
	if err != nil {
		return nil, fmt.Errorf("reading the directory: %w", err)
	}
	streams, left := Streams{}, int64(len(body))
	for _, f := range file.File[1:] {
		if len(f.Path) > 0 || f.FileInfo().IsDir() {
			continue
		}
		if f.Size < 0 || f.Size > left {
			return nil, fmt.Errorf("the streams outgrow the file: %w", io.ErrUnexpectedEOF)
		}
		left -= f.Size
		data := make([]byte, f.Size)
		if _, err := io.ReadFull(f, data); err != nil {
			return nil, fmt.Errorf("reading a stream: %w", err)
		}
		streams[strings.ToLower(f.Name)] = data
	}
	if streams["encryptedpackage"] != nil {
		return nil, limits.Locked("Office")
	}
	return streams, nil
}

// Metadata reads the summary. The library for it, msoleps, does not apply the summary's code page.
func (s Streams) Metadata() (m content.Metadata) {
	const codePage, title, author, created = 1, 2, 4, 12
	summary := s["summaryinformation"]
	set, values := summary.From(summary.U32(44)), map[int]Bytes{}
	for i := range min(set.U32(4), len(set)/8) {
		values[set.U32(8+8*i)] = set.From(set.U32(12 + 8*i))
	}
	text := func(id int) string {
		const narrowText = 0x1E
		value := values[id]
		if value.U16(0) != narrowText {
			return ""
		}
		decoded, _ := codepage.Page(values[codePage].U16(4)).Decode(value.Part(8, value.U32(4))) // the document reads well without it
		decoded, _, _ = strings.Cut(decoded, "\x00")
		return decoded
	}
	m.Title, m.Author = text(title), text(author)
	const ticksInSecond, secondsTo1970 = 10_000_000, 11_644_473_600
	if seconds := int64(values[created].U64(4)/ticksInSecond) - secondsTo1970; seconds > 0 {
		m.Date = time.Unix(seconds, 0).UTC().Format(time.DateOnly)
	}
	return m
}
