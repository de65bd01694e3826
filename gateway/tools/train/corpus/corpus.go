// Package corpus reads sets of pages whose main text is labelled.
package corpus

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"io"
	"net/url"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/net/publicsuffix"

	"porthole/internal/web/media"
)

// Page is a line of a set's truth.jsonl. It has either the whole main text, or
// passages that belong to it and passages that do not.
type Page struct {
	ID, URL, Type, Metric, Text string
	With, Without               []string
	// Set is the name of the set's folder.
	Set  string `json:"-"`
	path string
}

// Read lists the pages of every folder of dir that has a truth.jsonl.
func Read(dir string) ([]Page, error) {
	lists, _ := filepath.Glob(filepath.Join(dir, "*", "truth.jsonl"))
	if len(lists) == 0 {
		return nil, fmt.Errorf("no folder of %q has a truth.jsonl", dir)
	}
	var pages []Page
	for _, list := range lists {
		lines, err := os.ReadFile(list)
		if err != nil {
			return nil, err
		}
		for line := range bytes.Lines(lines) {
			p := Page{Set: filepath.Base(filepath.Dir(list))}
			if err := json.Unmarshal(line, &p); err != nil {
				return nil, fmt.Errorf("%s: %w", list, err)
			}
			p.path = filepath.Join(dir, p.Set, "pages", p.ID+".html.gz")
			pages = append(pages, p)
		}
	}
	return pages, nil
}

// HTML returns the page in UTF-8, decoded as a download without a charset is.
func (p Page) HTML() ([]byte, error) {
	file, err := os.Open(p.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.path, err)
	}
	body, err := io.ReadAll(unzipped)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.path, err)
	}
	return media.Detect(body, "text/html", "").Text(body)
}

// Save writes what was extracted from the page where the scorer looks for it.
func (p Page) Save(dir, markdown string) error {
	if err := os.MkdirAll(filepath.Join(dir, p.Set), 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, p.Set, p.ID+".md"), []byte(markdown), 0o644)
}

// Address returns the page's address, or nil if it has none.
func (p Page) Address() *url.URL {
	if address, err := url.Parse(p.URL); err == nil && address.Host != "" {
		return address
	}
	return nil
}

// Site hashes the registered domain, which subdomains share.
func (p Page) Site() uint32 {
	name := p.URL
	if address := p.Address(); address != nil {
		name = address.Hostname()
	}
	if domain, err := publicsuffix.EffectiveTLDPlusOne(name); err == nil {
		name = domain
	}
	hash := fnv.New32a()
	hash.Write([]byte(name))
	return hash.Sum32()
}

// Folds is the number of parts in cross-validation.
const Folds = 5

// Fold is the part that the page's whole site is held out with.
func (p Page) Fold() int { return int(p.Site() % Folds) }

// ModelFile names the model that was trained without a fold.
func ModelFile(dir string, fold int) string {
	return filepath.Join(dir, fmt.Sprintf("without-%d.gob", fold))
}
