package document

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"porthole/internal/base/fault"
	"porthole/internal/reader/document/blocks"
	"porthole/internal/reader/document/limits"
	"porthole/internal/reader/document/mail"
	"porthole/internal/reader/document/members"
	"porthole/internal/reader/extract"
	"porthole/internal/text/date"
	"porthole/internal/web/media"
	"porthole/internal/web/weburl"
)

// readMIME gives a message or a saved page, and after it the list of the files that came with it.
func (u *unwrapping) readMIME(ctx context.Context, body []byte) (*Result, error) {
	format := wrapperNames[u.Type.Name]
	m, err := mail.Parse(body)
	if err != nil {
		return nil, limits.OrDamaged(format, err)
	}
	if u.wanted != "" {
		return u.readWanted(ctx, &m.Attached)
	}
	w, attached := blocks.New(u.Limits), m.Attached.All
	var result *Result
	if u.Type.Name == media.MHT && len(m.Texts) == 1 {
		result, err = u.convertPart(ctx, m.Texts[0], u.Page)
		if err == nil {
			w.Raw(result.Markdown)
		}
		attached = slices.DeleteFunc(attached, isDecoration)
	} else {
		result, err = u.writeMessage(ctx, w, m)
	}
	if err != nil || result.NoMatch != nil {
		return result, err
	}
	if len(attached) > 0 {
		w.Heading(2, "Attached files")
		members.List(w, attached, u.linkPrefix)
		result.Notes = append(result.Notes, fmt.Sprintf("The attached files (%d) are only listed. %s", len(attached), howToAsk))
	}
	if m.Cut {
		result.Notes = append(result.Notes, "The file is damaged or incomplete: this is what comes before the break.")
	}
	result.Extractor = strings.ToLower(format)
	result.Markdown, err = w.Markdown()
	return result, err
}

// isDecoration tells a saved page's styles, scripts, fonts and pictures from its frames and sheets.
func isDecoration(m members.Member) bool {
	r, _ := m.Open()         // a part is in memory
	data, _ := io.ReadAll(r) // likewise
	kind := media.Detect(data, m.ContentType, m.Name)
	return !kind.IsHTML() && formatName(kind.Name) == ""
}

func (u *unwrapping) writeMessage(ctx context.Context, w *blocks.Writer, m *mail.Message) (*Result, error) {
	result := &Result{}
	result.Title, result.Author, result.Date = m.Field("Subject"), m.Field("From"), date.Day(m.Field("Date"))
	for _, name := range []string{"From", "Reply-To", "To", "Cc", "Bcc", "Date", "Subject"} {
		if value := m.Field(name); value != "" {
			w.Item(0, "-", name+": "+value)
		}
	}
	for _, text := range m.Texts {
		for _, form := range append([]mail.Text{text}, text.Otherwise...) {
			part, err := u.convertPart(ctx, form, PageOptions{Mode: extract.Full})
			if fault.Is(err, fault.NoText) || err == nil && strings.TrimSpace(part.Markdown) == "" {
				continue
			} else if err != nil {
				return nil, err
			}
			w.Raw(strings.TrimSpace(strings.ReplaceAll(part.Markdown, "\r\n", "\n")))
			result.Notes = append(result.Notes, part.Notes...)
			break
		}
	}
	result.Notes = slices.Compact(result.Notes)
	return result, nil
}

func (u *unwrapping) convertPart(ctx context.Context, text mail.Text, options PageOptions) (*Result, error) {
	part := u.job
	part.Type, part.Page, part.URL = text.Type, options, ""
	if address, err := weburl.Parse(text.Location); err == nil && strings.HasPrefix(text.Location, "http") {
		part.URL = weburl.Public(address)
	}
	return part.convert(ctx, text.Body, u.engine)
}
