package archive

import (
	"bufio"
	"encoding/json"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/text/content"
	"porthole/internal/web/download"
)

// Format is the version of an archive's layout and manifest.
const Format = 1

// The names in an archive's folder. What is in workDir is never served.
const (
	ManifestFile = "manifest.json"
	CombinedFile = "all.md"
	pagesDir     = "pages"
	filesDir     = "files"
	workDir      = ".work"
	tempDir      = workDir + "/tmp"
	journalFile  = workDir + "/journal.jsonl"
	claimFile    = workDir + "/claim"
	// endedFile says that a pass which is not complete is over, as the token's share ended it.
	// The next call begins another, or the pages that the archive has could never be refreshed.
	endedFile = workDir + "/ended"
)

// Header is what a manifest says of the whole archive.
type Header struct {
	Format int    `json:"format"`
	ID     string `json:"id"`
	URL    string `json:"url"`
	Owner  string `json:"owner"`
	// Complete is false until the latest pass over the site has ended.
	Complete bool      `json:"complete"`
	Created  time.Time `json:"created"`
	Updated  time.Time `json:"updated"`
}

// Manifest lists an archive's contents.
type Manifest struct {
	Header
	// Pass counts the passes over the site. One pass may take several calls.
	Pass   int     `json:"pass"`
	Pages  []Entry `json:"pages"`
	Assets []Entry `json:"assets"`
}

// Entry is a page or an asset. One with a Path and an Error keeps its copy from an earlier pass.
type Entry struct {
	URL   string `json:"url"`
	Title string `json:"title,omitempty"`
	Date  string `json:"date,omitempty"`
	Path  string `json:"path,omitempty"`
	Type  string `json:"type,omitempty"`
	Size  int64  `json:"size,omitempty"`
	// SHA256 is of an asset's bytes, or of a page before its links were changed.
	SHA256 string `json:"sha256,omitempty"`
	// Thin means that scripts draw most of the page, and no browser read it.
	Thin bool `json:"thin,omitempty"`
	// TextPath is a document's text as Markdown, and TextError why there is none.
	TextPath  string       `json:"text_path,omitempty"`
	TextError *fault.Error `json:"text_error,omitempty"`
	// Skipped says why the address is not a page, and SameAs of which page it is a duplicate.
	Skipped string       `json:"skipped,omitempty"`
	SameAs  string       `json:"same_as,omitempty"`
	Error   *fault.Error `json:"error,omitempty"`
	// Checked and Changed are the passes that last asked for it and last saved it.
	Checked int `json:"checked,omitempty"`
	Changed int `json:"changed,omitempty"`

	// Order is a page's place in the combined file.
	Order int `json:"order,omitempty"`
	// Links are a page's images and documents. Private means that it came from an allowed private address.
	Links   []string `json:"links,omitempty"`
	Private bool     `json:"private,omitempty"`
	// Appended is how many of a page's bytes are the text of its documents.
	Appended int64 `json:"appended,omitempty"`
	// Linked names the set of files that a page's links were last pointed at.
	Linked string `json:"linked,omitempty"`
	download.Validators
}

// Files lists the paths of all that the archive offers.
func (m *Manifest) Files() []string {
	files := []string{ManifestFile, CombinedFile}
	for _, e := range slices.Concat(m.Pages, m.Assets) {
		files = append(files, e.Path, e.TextPath)
	}
	return slices.DeleteFunc(files, func(path string) bool { return path == "" })
}

func (m *Manifest) hasFiles() bool {
	hasFile := func(e Entry) bool { return e.Path != "" }
	return slices.ContainsFunc(m.Pages, hasFile) || slices.ContainsFunc(m.Assets, hasFile)
}

// JSON is the manifest as it is stored.
func (m *Manifest) JSON() []byte {
	text, _ := json.MarshalIndent(m, "", " ") // its fields always encode
	return append(text, '\n')
}

// record is a line of the journal, which holds what happened since the manifest was written.
type record struct {
	Page  *Entry `json:"page,omitempty"`
	Asset *Entry `json:"asset,omitempty"`
}

// list is entries with an index by address.
type list struct {
	entries []Entry
	place   map[string]int
}

func newList(entries []Entry) *list {
	l := &list{entries: []Entry{}, place: map[string]int{}}
	for i := range entries {
		l.put(&entries[i])
	}
	return l
}

func (l *list) get(address string) Entry {
	if i, ok := l.place[address]; ok {
		return l.entries[i]
	}
	return Entry{URL: address}
}

func (l *list) has(address string) bool {
	_, ok := l.place[address]
	return ok
}

func (l *list) put(e *Entry) {
	if e == nil {
		return
	}
	if i, ok := l.place[e.URL]; ok {
		l.entries[i] = *e
		return
	}
	l.place[e.URL], l.entries = len(l.entries), append(l.entries, *e)
}

// load reads the manifest and replays the journal. With an error, the manifest still has the owner if that can be read.
func load(root *os.Root) (*Manifest, error) {
	m := &Manifest{}
	// The journal is read first: a writer empties it only after the manifest has its records.
	var records []record
	if err := readLines(root, journalFile, func(r record) { records = append(records, r) }); err != nil {
		return m, err
	}
	text, err := root.ReadFile(ManifestFile)
	if err != nil {
		return m, err
	}
	var stable struct {
		Format int    `json:"format"`
		Owner  string `json:"owner"`
	}
	err = json.Unmarshal(text, &stable)
	m.Owner = stable.Owner
	if stable.Format > Format {
		return m, fault.New(fault.UnsupportedType, "The archive has format %d, and this Porthole reads up to %d, so it was left alone. Upgrade Porthole.", stable.Format, Format)
	}
	if err != nil || stable.Format < 1 || json.Unmarshal(text, m) != nil {
		return m, fault.New(fault.Malformed, "The archive's %s is damaged, so the archive was left alone. Restore that file, or delete the archive.", ManifestFile)
	}
	pages, assets := newList(m.Pages), newList(m.Assets)
	for _, r := range records {
		pages.put(r.Page)
		assets.put(r.Asset)
	}
	m.Pages, m.Assets = pages.entries, assets.entries
	return m, nil
}

// readLines passes on each value of a file that may be missing. It skips a line that a kill or a full disk cut short.
func readLines[T any](root *os.Root, name string, take func(T)) error {
	file, err := root.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, math.MaxInt)
	for lines.Scan() {
		var value T
		if json.Unmarshal(lines.Bytes(), &value) == nil {
			take(value)
		}
	}
	return lines.Err()
}

func lineOf(value any) []byte {
	line, _ := content.JSON(value) // our own structs always encode
	return append(line, '\n')
}

// headerOf reads no more of a manifest than its header, which comes first. What cannot be read is left empty.
func headerOf(dir string) (h Header) {
	file, err := os.Open(filepath.Join(dir, ManifestFile))
	if err != nil {
		return h
	}
	defer file.Close()
	wanted := map[any]*string{"id": &h.ID, "url": &h.URL, "owner": &h.Owner}
	decoder := json.NewDecoder(file)
	_, err = decoder.Token() // the opening brace
	for err == nil && len(wanted) > 0 && decoder.More() {
		name, _ := decoder.Token() // Decode meets the same error
		var value any = new(json.RawMessage)
		if field := wanted[name]; field != nil {
			value = field
		}
		delete(wanted, name)
		err = decoder.Decode(value)
	}
	return h
}
