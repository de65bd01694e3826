// Package mail takes MIME files apart: messages (EML) and saved web pages (MHT).
package mail

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/emersion/go-message"
	"golang.org/x/net/html/charset"

	"porthole/internal/base/fault"
	"porthole/internal/reader/document/blocks"
	"porthole/internal/reader/document/limits"
	"porthole/internal/reader/document/members"
	"porthole/internal/web/media"
)

// maxDepth is how deep the parts of one message may nest.
const maxDepth = 32

// Message is a MIME file, decoded.
type Message struct {
	header message.Header
	// Texts are the parts that a person is shown, in order.
	Texts []Text
	// Attached are all the others.
	Attached members.Set
	// Cut means that the file breaks off, and this is what came before.
	Cut   bool
	parts int
	// charset is the first that a part names. Some programs write their header fields in it, unmarked.
	charset string
}

// Text is a part in HTML or plain text.
type Text struct {
	Body []byte
	Type media.Type
	// Location is the address that a saved page had.
	Location string
	// Otherwise is the same part in plainer form, for when this one shows nothing.
	Otherwise []Text
}

// Parse reads a whole file.
func Parse(body []byte) (*Message, error) {
	body = bytes.TrimLeft(body, "\uFEFF\r\n")
	if bytes.HasPrefix(body, []byte("From ")) { // a mailbox's separator
		_, body, _ = bytes.Cut(body, []byte("\n"))
	}
	root, err := message.Read(bytes.NewReader(body))
	if root == nil {
		return nil, fmt.Errorf("reading the header: %w", err)
	}
	m := &Message{header: root.Header}
	m.Texts, err = m.read(root, err, true, 0)
	if _, ours := errors.AsType[*fault.Error](err); err != nil && (ours || len(m.Texts) == 0) {
		return nil, err
	}
	m.Cut = err != nil
	return m, nil
}

// read gives the texts of a part, even with an error. Opening is what the library said of the part: it leaves alone
// the charsets that it does not know, which is all but UTF-8, and so they are decoded as those of any other file are.
func (m *Message) read(part *message.Entity, opening error, mayShow bool, depth int) ([]Text, error) {
	kind, params, _ := part.Header.ContentType() // a bad parameter still leaves the type
	kind, _, _ = strings.Cut(strings.ToLower(kind), ";")
	m.parts, m.charset = m.parts+1, cmp.Or(m.charset, params["charset"])
	switch {
	case m.parts > members.Max:
		return nil, members.ErrTooMany
	case depth > maxDepth:
		return nil, fault.New(fault.TooLarge, "The message's parts nest more than %d deep. Use another source.", maxDepth)
	case kind == "multipart/encrypted", depth == 0 && strings.HasSuffix(kind, "pkcs7-mime") && params["smime-type"] != "signed-data":
		return nil, limits.Locked("EML")
	}
	if inner := part.MultipartReader(); inner != nil {
		return m.readParts(inner, kind, params["start"], mayShow, depth)
	}
	data, err := io.ReadAll(part.Body)
	disposition, details, _ := part.Header.ContentDisposition()
	if mayShow && (kind == media.HTML || kind == media.Plain) && disposition != "attachment" && !message.IsUnknownEncoding(opening) {
		return []Text{{Body: data, Type: media.Type{Name: kind, Charset: strings.ToLower(params["charset"])}, Location: part.Header.Get("Content-Location")}}, err
	}
	if err != nil {
		return nil, fmt.Errorf("decoding a part: %w", err)
	}
	name := cmp.Or(m.decode(details["filename"]), m.decode(params["name"]), lastSegment(part.Header.Get("Content-Location")), fmt.Sprintf("part-%d", len(m.Attached.All)+1))
	return nil, m.Attached.Add(members.Member{Name: name, ContentType: part.Header.Get("Content-Type"), Size: int64(len(data)), Open: members.Holding(data)})
}

func (m *Message) readParts(parts message.MultipartReader, kind, start string, mayShow bool, depth int) (texts []Text, _ error) {
	for first := true; ; first = false {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // the library wraps io.EOF for a file that breaks off
			return texts, nil
		} else if part == nil {
			return texts, fmt.Errorf("finding the next part: %w", err)
		}
		isRoot := start == "" && first || start != "" && strings.Trim(part.Header.Get("Content-Id"), "<>") == strings.Trim(start, "<>")
		found, err := m.read(part, err, mayShow && (kind != media.MHT || isRoot), depth+1)
		if kind == "multipart/alternative" && len(found) > 0 { // the last is the richest
			found[0].Otherwise, texts = slices.Concat(found[0].Otherwise, texts), nil
		}
		texts = append(texts, found...)
		if err != nil {
			return texts, err
		}
	}
}

func lastSegment(location string) string {
	u, err := url.Parse(strings.ReplaceAll(location, `\`, "/"))
	if err != nil {
		return ""
	}
	return strings.Trim(path.Base(u.Path), "./")
}

// Field gives a header field as it is meant to be read.
func (m *Message) Field(name string) string {
	return m.decode(strings.Join(m.header.Values(name), ", "))
}

func (m *Message) decode(value string) string {
	if text, err := (media.Type{Charset: m.charset}).Text([]byte(value)); err == nil {
		value = string(text)
	}
	if decoded, err := (&mime.WordDecoder{CharsetReader: charset.NewReaderLabel}).DecodeHeader(value); err == nil {
		value = decoded
	}
	return blocks.OneLine(value)
}
