package fetch

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/job"
	"porthole/internal/reader"
	"porthole/internal/text/content"
	"porthole/internal/text/find"
	"porthole/internal/text/passage"
	"porthole/internal/text/window"
)

// Response has a page for each address, in the order asked.
type Response struct {
	job.Common
	Pages []Page `json:"pages"`

	request Request
}

// Page is the part of one document that was asked for. Offsets and lengths count code points.
type Page struct {
	URL      string `json:"url"`
	FinalURL string `json:"final_url,omitempty"`
	content.Metadata
	// Content is Markdown: a window, the passages joined, the list of places, or the model's reply.
	Content     string `json:"content"`
	ContentType string `json:"content_type,omitempty"`
	Extractor   string `json:"extractor,omitempty"`
	PageCount   int    `json:"page_count,omitempty"`
	// Mode is "full" when the main text had no good match and the full page had. The offsets then count
	// in that mode, and with this Render if it is set.
	Mode   string `json:"mode,omitempty"`
	Render string `json:"render,omitempty"`
	// Offset, NextOffset and TotalChars count within the section, if one was named.
	// All offsets and TotalChars count the addresses of links, whether or not Content has them.
	Offset     int  `json:"offset,omitempty"`
	Truncated  bool `json:"truncated"`
	NextOffset int  `json:"next_offset,omitempty"`
	TotalChars int  `json:"total_chars,omitempty"`
	// Headings, Passages and Places have offsets in the whole document.
	Headings []window.Heading  `json:"headings,omitempty"`
	Passages []passage.Passage `json:"passages,omitempty"`
	Places   []find.Place      `json:"places,omitempty"`
	// WeakMatch and Ranker are set with query. The first says that no passage answers well, and the second what chose them: "model" or "words".
	WeakMatch *bool  `json:"weak_match,omitempty"`
	Ranker    string `json:"ranker,omitempty"`
	// Absent are the names in the query, such as Path.copy_into, that the text does not have.
	Absent []string `json:"absent,omitempty"`
	// Matches is set with find. It counts the occurrences in the text or section, listed or not.
	Matches *int `json:"matches,omitempty"`
	// FullPageMatches is set when the full page has more of them than the main text.
	FullPageMatches int `json:"full_page_matches,omitempty"`
	// WrittenBy names the language model that wrote Content, in mode=llm.
	WrittenBy string         `json:"written_by,omitempty"`
	Image     *content.Image `json:"image,omitempty"`
	// Pictures are those of mode=image, where Offset and NextOffset count them, of PictureCount in all.
	Pictures     []content.Picture `json:"pictures,omitempty"`
	PictureCount int               `json:"picture_count,omitempty"`
	// PendingPages are those of a scan that are not recognised yet, and so missing from all of this.
	PendingPages []int `json:"pending_pages,omitempty"`
	Thin         bool  `json:"thin,omitempty"`
	// Status is the site's, unless that is 200.
	Status int `json:"status,omitempty"`
	// Changed means that offset may have come from an earlier text of the page than this one.
	Changed bool `json:"changed,omitempty"`
	Cached  bool `json:"cached"`
	// ReadAt is when the site last gave this text, or said that it had not changed.
	ReadAt *time.Time   `json:"read_at,omitempty"`
	Notes  []string     `json:"notes,omitempty"`
	Error  *fault.Error `json:"error,omitempty"`

	// searched names the text in which Matches were counted.
	searched string
	// charsForMore is a max_chars that would give more passages, if any would.
	charsForMore int
}

var continuityNotes = map[reader.Continuity]string{
	reader.Earlier: "This goes on in the copy that the offset came from, so the windows join. The site may have a newer text: fetch without offset for that.",
	reader.Changed: "The page has changed since an earlier read, and offset counts in the newer text. If the offset came from the older one, start again without offset; otherwise go on.",
	reader.Reused:  "The page changed earlier, and this offset was given in both texts. It counts in the newer: if your last window was of the older, start again without offset.",
	reader.Unknown: "No earlier window of this page is on record, so offset counts in the text as it is now.",
}

func (p *Page) describe(doc reader.Reading) {
	p.FinalURL, p.Metadata, p.ContentType, p.Extractor = doc.URL, doc.Metadata, doc.ContentType, doc.Extractor
	p.PageCount, p.Image, p.Thin, p.Notes = doc.Pages, doc.Image, doc.Thin, slices.Clone(doc.Notes)
	p.Pictures, p.PictureCount, p.PendingPages = doc.Pictures, doc.PictureCount, doc.Scanned
	p.Cached, p.ReadAt = doc.Cached, new(doc.Confirmed.UTC().Truncate(time.Second))
	if doc.Status != http.StatusOK {
		p.Status = doc.Status
	}
	p.Changed = doc.Continuity == reader.Changed
	if note := continuityNotes[doc.Continuity]; note != "" {
		p.Notes = append(p.Notes, note)
	}
}

// offsets are the places that the page names, from which its reader may go on.
func (p *Page) offsets() []int {
	var offsets []int
	for _, h := range p.Headings {
		offsets = append(offsets, h.Offset)
	}
	for _, passage := range p.Passages {
		offsets = append(offsets, passage.Offset)
	}
	for _, place := range slices.Backward(p.Places) { // of too many, the reader keeps the last
		offsets = append(offsets, place.Offset)
	}
	return append(offsets, p.NextOffset)
}

// size is about how many bytes the page adds to the answer.
func (p *Page) size() int {
	const headingSize = 200
	size := len(p.Content) + headingSize*len(p.Headings) + placesSize(p.Places)
	if len(p.Passages) > 0 {
		size += len(p.Content)
	}
	return size + p.imageBytes()
}

// Images are the page itself, if it is one, or its pictures.
func (p *Page) Images() (images []*content.Image) {
	if p.Image != nil {
		images = append(images, p.Image)
	}
	for i := range p.Pictures {
		images = append(images, &p.Pictures[i].Image)
	}
	return images
}

func (p *Page) imageBytes() (size int) {
	for _, image := range p.Images() {
		size += len(image.Data)
	}
	return size
}

// maxNamesakes is how many other sections of the same name a note lists.
const maxNamesakes = 8

func (p *Page) noteNamesakes(others []window.Heading) {
	if len(others) == 0 {
		return
	}
	var offsets []string
	for _, h := range others[:min(len(others), maxNamesakes)] {
		offsets = append(offsets, strconv.Itoa(h.Offset))
	}
	p.Notes = append(p.Notes, fmt.Sprintf(`This is the first of %d sections of that name. For another, write section as "Parent > Heading", or drop section and give its offset: %s.`, len(others)+1, strings.Join(offsets, ", ")))
}

// Failure is the first page's error when every page failed.
func (r *Response) Failure() *fault.Error {
	if slices.ContainsFunc(r.Pages, func(p Page) bool { return p.Error == nil }) {
		return nil
	}
	return r.Pages[0].Error
}

// maxImageBytes bounds the images of one answer, beyond its first.
const maxImageBytes = 4_000_000

func (r *Response) limitImages() {
	total := 0
	for i := range r.Pages {
		p := &r.Pages[i]
		switch size := p.imageBytes(); {
		case total == 0 || size == 0 || total+size <= maxImageBytes:
			total += size
		case p.Image == nil:
			p.Pictures, p.PictureCount, p.Content, p.Truncated, p.Offset, p.NextOffset = nil, 0, "", false, 0, 0
			fallthrough
		default:
			p.Image, p.Notes = nil, append(p.Notes, "The image is left out, as this answer is full. Fetch it alone.")
		}
	}
}

// Images are the answer's pictures in order, for a door that can show them.
func (r *Response) Images() []*content.Image {
	var images []*content.Image
	for _, p := range r.Pages {
		images = append(images, p.Images()...)
	}
	return images
}
