package archive

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"porthole/internal/text/content"
)

// Page is what is known of a page; only its URL if that is nothing.
func (w *Writer) Page(address string) Entry { return w.get(w.pages, address) }

// Asset is Page for an asset.
func (w *Writer) Asset(address string) Entry { return w.get(w.assets, address) }

func (w *Writer) get(from *list, address string) Entry {
	w.mu.Lock()
	defer w.mu.Unlock()
	return from.get(address)
}

// Has reports whether an entry's file is on the disk as it was saved.
func (w *Writer) Has(e Entry) bool {
	info, err := w.root.Stat(e.Path)
	return err == nil && info.Size() == e.Size
}

// NotePage records that this pass has dealt with a page.
func (w *Writer) NotePage(e Entry) error { return w.note(record{Page: &e}, &e) }

// NoteAsset is NotePage for an asset.
func (w *Writer) NoteAsset(e Entry) error { return w.note(record{Asset: &e}, &e) }

func (w *Writer) note(r record, e *Entry) error {
	e.Checked = w.pass
	return w.journal(r)
}

func (w *Writer) journal(r record) error {
	e, in := r.Page, w.pages
	if e == nil {
		e, in = r.Asset, w.assets
	}
	w.mu.Lock()
	before, isKnown := in.get(e.URL), in.has(e.URL)
	in.put(e)
	w.mu.Unlock()
	line := lineOf(r)
	if err := w.append(journalFile, line); err != nil {
		return err
	}
	growth := len(line)
	if isKnown {
		growth = len(lineOf(e)) - len(lineOf(before))
	}
	if growth <= 0 {
		return nil
	}
	return w.reserve(entryCopies * int64(growth))
}

// SavePage writes a page's Markdown under its address, title and date, unless the file already has just that.
func (w *Writer) SavePage(e Entry, markdown string) error {
	text := withHead(e, markdown)
	if digest := sum(text); digest != e.SHA256 || !w.Has(e) {
		if e.Path == "" {
			e.Path = w.name(pagesDir, e.URL, ".md")
		}
		if err := w.savePage(&e, text); err != nil {
			return err
		}
		e.SHA256, e.Changed, e.Appended, e.Linked = digest, w.pass, 0, ""
	}
	return w.NotePage(e)
}

func (w *Writer) savePage(e *Entry, text []byte) error {
	if err := w.charge(2*(int64(len(text))-e.Size), forFileOf(e.Size)); err != nil { // the combined file has it too
		return err
	}
	e.Size = int64(len(text))
	return w.write(e.Path, text)
}

// withHead puts YAML front matter before a text. A JSON string is a YAML one.
func withHead(e Entry, markdown string) []byte {
	text := []byte(headRule)
	for _, field := range [][2]string{{"url", e.URL}, {"title", e.Title}, {"date", e.Date}} {
		if field[1] != "" {
			quoted, _ := content.JSON(field[1]) // a string always encodes
			text = fmt.Appendf(text, "%s: %s\n", field[0], quoted)
		}
	}
	return fmt.Appendf(text, "%s\n%s\n", headRule, strings.TrimRight(markdown, "\n"))
}

const headRule = "---\n"

// read gives a Markdown file's front matter and what follows it.
func read(root *os.Root, path string) (head, body string, err error) {
	data, err := root.ReadFile(path)
	text := string(data)
	_, body, _ = strings.Cut(text, "\n"+headRule+"\n")
	return text[:len(text)-len(body)], body, err
}

// SaveAsset writes a file and, if markdown is not empty, its text.
func (w *Writer) SaveAsset(e Entry, body []byte, markdown string) error {
	if e.Path == "" {
		e.Path = w.name(filesDir, e.URL, endingOf(e.Type))
	}
	if digest := sum(body); digest != e.SHA256 || !w.Has(e) {
		if err := w.charge(int64(len(body))-e.Size, forFileOf(e.Size)); err != nil {
			return err
		}
		if err := w.write(e.Path, body); err != nil {
			return err
		}
		e.SHA256, e.Size, e.Changed = digest, int64(len(body)), w.pass
	}
	if markdown != "" {
		e.TextPath = e.Path + ".md"
		text := withHead(e, markdown)
		before := w.SizeOf(e.TextPath)
		if err := w.charge(int64(len(text))-before, forFileOf(before)); err != nil {
			return err
		}
		if err := w.write(e.TextPath, text); err != nil {
			return err
		}
	}
	return w.NoteAsset(e)
}

// Relative is how a page refers to a path in the archive.
func Relative(path string) string { return "../" + path }

// Relink passes a page's own text through change, and puts the documents' texts after it.
func (w *Writer) Relink(e Entry, change func(string) (string, error), documents []Entry) error {
	head, body, err := read(w.root, e.Path)
	if err != nil || int64(len(head)+len(body)) != e.Size || e.Appended > int64(len(body)) {
		return nil // someone else has had the file, and the next pass saves it anew
	}
	var appended strings.Builder
	for _, document := range documents {
		if _, text, err := read(w.root, document.TextPath); err == nil {
			title := linkText.Replace(cmp.Or(document.Title, document.Path))
			fmt.Fprintf(&appended, "\n## Document: [%s](%s)\n\n%s", title, Relative(document.Path), text)
		}
	}
	own, err := change(body[:int64(len(body))-e.Appended])
	if err != nil {
		return err
	}
	if changed := own + appended.String(); changed != body {
		if err := w.savePage(&e, []byte(head+changed)); err != nil {
			return err
		}
	}
	e.Appended = int64(appended.Len())
	return w.journal(record{Page: &e})
}

var (
	linkText = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "<", `\<`)
	ownLink  = regexp.MustCompile(`\.\./(?:` + pagesDir + `|` + filesDir + `)/[a-z0-9-]+-[0-9a-f]{8,}\.`)
)

// combine writes all pages as one file, which lies a folder above them.
func combine(to io.Writer, root *os.Root, m *Manifest) error {
	out := bufio.NewWriterSize(to, 256<<10)
	for _, e := range m.Pages {
		if e.Path == "" {
			continue
		}
		_, body, err := read(root, e.Path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		if e.Linked != "" {
			body = ownLink.ReplaceAllStringFunc(body, func(link string) string { return strings.TrimPrefix(link, Relative("")) })
		}
		fmt.Fprintf(out, "# %s\n\nSource: <%s>\n", linkText.Replace(cmp.Or(e.Title, e.URL)), e.URL)
		if e.Date != "" {
			fmt.Fprintf(out, "Date: %s\n", e.Date)
		}
		fmt.Fprintf(out, "\n%s\n%s\n", body, headRule)
	}
	return out.Flush()
}
