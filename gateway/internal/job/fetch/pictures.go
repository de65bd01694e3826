package fetch

import (
	"context"
	"fmt"
	"strings"

	"porthole/internal/base/fault"
	"porthole/internal/reader"
	"porthole/internal/text/content"
	"porthole/internal/text/window"
)

// maxPictures is how many one call gives, or one for each address of a larger batch. They cost about as much as a window of text.
const maxPictures = 4

// yieldToPictures drops the arguments that only text has, and says so.
func (r *Request) yieldToPictures() (notes []string) {
	if r.Mode != ModeImage {
		return nil
	}
	if r.Query != "" || r.Find != "" || r.Outline {
		notes = []string{"query, find and outline were ignored, as mode=image gives pictures. Use them without it to find the page, then name that in section."}
	}
	r.Query, r.Find, r.Outline = "", "", false
	return notes
}

// openPictures gives a view's page its pictures.
func (s *Service) openPictures(ctx context.Context, v *view) error {
	wanted := reader.Pictures{Count: max(1, maxPictures/v.batch), Skip: v.req.Offset}
	if v.req.CharsEach > 0 { // a drop-in has room for one
		wanted.Count = 1
	}
	v.source.Offset = 0
	if err := s.choosePages(ctx, v, &wanted); err != nil {
		return err
	}
	v.source.Pictures = wanted
	reading, err := s.reader.Read(ctx, v.source)
	if err != nil {
		return err
	}
	defer reading.Release()
	p := v.page
	p.describe(reading)
	if p.Content = reading.Markdown; p.PictureCount == 0 { // the file is an image
		return nil
	}
	p.Offset = wanted.Skip
	if next := wanted.Skip + len(p.Pictures); next < p.PictureCount {
		p.Truncated, p.NextOffset = true, next
	}
	if v.req.Section != "" && p.PageCount == 0 {
		p.Notes = append(p.Notes, "section was ignored, as it picks the pages of a PDF. For a part of a web page, give selector.")
	}
	return nil
}

// choosePages reads the request's section, or the address's #page, as pages of a PDF.
func (s *Service) choosePages(ctx context.Context, v *view, wanted *reader.Pictures) error {
	name := v.req.Section
	if fragment := v.source.URL.Fragment; name == "" && strings.Contains(fragment, "page=") {
		name = sectionOfFragment(fragment)
	}
	first, last, isRange := window.PageRange(name)
	isBareNumber := !strings.ContainsAny(name, "pP") // which a heading may have too
	switch {
	case isRange && (last == 0 || last < first):
		return fault.New(fault.InvalidArgument, `Pages count from 1, and a range goes up. Give a section such as "Page 1" or "Pages 7-9".`)
	case isRange && (!isBareNumber || v.req.Section == ""):
		wanted.First, wanted.Last = first, last
		return nil
	case v.req.Section == "":
		return nil
	}
	text := v.source
	text.Need = v.need()
	reading, err := s.reader.Read(ctx, text)
	if fault.Is(err, fault.NoText) && isRange {
		wanted.First, wanted.Last = first, last
		return nil
	} else if err != nil {
		return err
	}
	defer reading.Release()
	v.source.Fresh = false // it has renewed the address
	if reading.Pages > 0 {
		wanted.First, wanted.Last, err = pagesOfSection(&reading.Document, name)
	}
	return err
}

func pagesOfSection(doc *content.Document, name string) (first, last int, err error) {
	region, err := window.Part(doc, name)
	if err != nil {
		return 0, 0, err
	}
	for l := range linesOf(doc.Markdown) {
		if l.offset <= region.Heading.Offset {
			first = l.page
		}
		isText := strings.TrimSpace(l.text) != "" && !strings.HasPrefix(l.text, "[Page ")
		if isText && l.offset < region.Heading.Offset+region.Heading.Size {
			last = l.page
		}
	}
	return first, max(first, last), nil
}

func (p *Page) picturesFooter(next Request) []string {
	if len(p.Pictures) == p.PictureCount {
		return nil
	}
	shown := fmt.Sprintf("Pictures %d to %d of %d", p.Offset+1, p.Offset+len(p.Pictures), p.PictureCount)
	if !p.Truncated {
		return []string{shown + ": the end."}
	}
	return []string{shown + ". Next: " + nextCall(next, p.URL, p.NextOffset)}
}
