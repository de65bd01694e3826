package crawl

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
	"porthole/internal/job/crawl/frontier"
	"porthole/internal/job/crawl/visit"
	"porthole/internal/library/archive"
	"porthole/internal/text/markdown"
	"porthole/internal/web/weburl"
)

// relinkCopies is how many times their size a page and its documents take: as they were, and as they will be.
const relinkCopies = 2

type relinker struct {
	out   *archive.Writer
	known *frontier.Frontier
}

// relink points the pages' links at the saved files, and puts each document's
// text in the first page that links to it: a file in a site's footer would else be in all.
func relink(ctx context.Context, out *archive.Writer, known *frontier.Frontier) error {
	m := out.Manifest()
	state := sha256.New()
	for _, e := range slices.Concat(m.Assets, m.Pages) {
		fmt.Fprintln(state, e.Path, e.TextPath, e.SHA256)
	}
	linked := fmt.Sprintf("%.6x", state.Sum(nil))
	unannounced, placed := unannouncedFiles(known.Nodes()), map[string]bool{}
	for _, page := range m.Pages {
		var documents []archive.Entry
		for _, address := range slices.Concat(page.Links, unannounced[page.URL]) {
			if e := out.Asset(address); e.TextPath != "" && !placed[address] {
				placed[address], documents = true, append(documents, e)
			}
		}
		if page.Path == "" || page.Linked == linked {
			continue
		}
		relinked := page
		relinked.Linked = linked
		err := relinker{out, known}.page(budget.Anew(ctx), relinked, documents)
		if fault.Is(err, fault.TooLarge) {
			page.Error = errLinksTooLarge
			err = out.NotePage(page)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// unannouncedFiles gives, for each page, its links that turned out to be files.
func unannouncedFiles(nodes []*frontier.Node) map[string][]string {
	files := map[string][]string{}
	for _, n := range nodes {
		if n.Outcome == frontier.File && n.Parent < len(nodes) {
			page := nodes[n.Parent].URL
			files[page] = append(files[page], n.URL)
		}
	}
	return files
}

func (r relinker) page(ctx context.Context, page archive.Entry, documents []archive.Entry) error {
	size := page.Size - page.Appended
	for _, document := range documents {
		size += r.out.SizeOf(document.TextPath)
	}
	texts, err := budget.Document(ctx, relinkCopies*size)
	if err != nil {
		return err
	}
	defer texts.Release()
	return r.out.Relink(page, func(text string) (string, error) {
		work, err := visit.AdmitLinks(ctx, text)
		if err != nil {
			return "", err
		}
		defer work.Release()
		return markdown.Relink(text, r.local), nil
	}, documents)
}

// local gives the path of a link's saved target, or "".
func (r relinker) local(link markdown.Link) string {
	address, place, hasPlace := strings.Cut(link.URL, "#")
	known := r.known.Resolve(link.URL)
	for _, e := range []archive.Entry{r.out.Asset(address), r.out.Asset(known), r.out.Page(known)} {
		switch {
		case e.Path == "":
		case hasPlace && !weburl.IsRoute(place):
			return archive.Relative(e.Path) + "#" + place
		default:
			return archive.Relative(e.Path)
		}
	}
	return ""
}
