package document

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"

	"porthole/internal/base/fault"
	"porthole/internal/reader/document/blocks"
	"porthole/internal/reader/document/limits"
	"porthole/internal/reader/document/members"
	"porthole/internal/reader/document/pdf"
	"porthole/internal/reader/extract"
	"porthole/internal/text/content"
	"porthole/internal/web/download"
	"porthole/internal/web/media"
	"porthole/internal/web/weburl"
)

// wrapperNames are the formats that are read by way of another: one that they hold, or their modern form.
var wrapperNames = map[string]string{
	media.Gzip: "gzip", media.Zip: "zip", media.Tar: "tar", media.EML: "EML", media.MHT: "MHT",
	media.DOC: "DOC", media.RTF: "RTF", media.XLS: "XLS",
}

const (
	// maxWrappers is how many files may stand around the one that is read.
	maxWrappers = 5
	// maxLinkPrefix keeps a signed address from being repeated for each member.
	maxLinkPrefix = 200
)

// IsPacked reports whether a media type is that of an Office file, a book, an archive or the like, which seldom change.
func IsPacked(mediaType string) bool {
	return formatName(mediaType) != "" || wrapperNames[mediaType] != ""
}

// WithMemberRoute spells "files.zip#a.pdf" as "files.zip#/a.pdf": only a route is kept apart by the cache, and names a member.
func WithMemberRoute(u *url.URL) *url.URL {
	name := strings.TrimSuffix(strings.ToLower(u.Path), ".gz")
	ending := path.Ext(name)
	if u.Fragment == "" || weburl.IsRoute(u.Fragment) || ending != ".zip" && ending != ".tar" && ending != ".tgz" && ending != ".eml" {
		return u
	}
	routed := *u
	routed.Fragment, routed.RawFragment = "/"+u.Fragment, ""
	return &routed
}

// unwrapping is the way from a download to the file in it that is read. Its job is that of the file at hand.
type unwrapping struct {
	job
	engine *pdf.Engine
	// wanted is what is left of the member's path, and linkPrefix the address of the members at hand.
	wanted, linkPrefix string
	// left is how many more bytes may be unpacked, at all depths together.
	left  int64
	depth int
}

// unwrapAndConvert is convert for any file.
func (j job) unwrapAndConvert(ctx context.Context, body []byte, engine *pdf.Engine) (*Result, error) {
	if wrapperNames[j.Type.Name] == "" {
		return j.convert(ctx, body, engine)
	}
	u := &unwrapping{job: j, engine: engine, wanted: strings.Trim(j.Member, "/"), left: int64(j.Limits.Unpacked), linkPrefix: "#/"}
	if whole, _, _ := strings.Cut(j.URL, "#"); len(whole) <= maxLinkPrefix {
		u.linkPrefix = strings.NewReplacer("(", "%28", ")", "%29").Replace(whole) + "#/"
	}
	result, err := u.read(ctx, body)
	if err != nil {
		return nil, err
	}
	// No browser could draw a packed page, and nothing that it points to is fetched for it.
	result.Elsewhere, result.Scripted, result.Refresh, result.Wall = extract.Elsewhere{}, false, "", ""
	result.HoldsPage = u.Type.IsHTML() || u.Type.Name == media.MHT
	result.Title = cmp.Or(result.Title, u.Name)
	result.Document = Clean(result.Document)
	return result, nil
}

func (u *unwrapping) read(ctx context.Context, body []byte) (*Result, error) {
	switch u.Type.Name {
	case media.Gzip:
		open := func() (io.Reader, error) { return download.Gunzip(bytes.NewReader(body)), nil }
		name := u.Name
		if strings.EqualFold(path.Ext(name), ".gz") {
			name = name[:len(name)-len(".gz")]
		}
		return u.enter(ctx, members.Member{Name: name, Open: open})
	case media.Zip:
		return u.readArchive(ctx, body, members.Zip)
	case media.Tar:
		return u.readArchive(ctx, body, members.Tar)
	case media.EML, media.MHT:
		return u.readMIME(ctx, body)
	case media.DOC, media.RTF, media.XLS:
		return u.readOlder(ctx, body)
	}
	if u.wanted != "" {
		return nil, fault.New(fault.NotFound, "The #fragment leads into a file that holds no others. Fetch the address without it.")
	}
	return u.convert(ctx, body, u.engine)
}

// enter unpacks a member and reads it.
func (u *unwrapping) enter(ctx context.Context, m members.Member) (*Result, error) {
	if u.depth++; u.depth > maxWrappers {
		return nil, fault.New(fault.TooLarge, "The file is packed more than %d times over. Look for an unpacked copy.", maxWrappers)
	}
	body, err := m.Read(wrapperNames[u.Type.Name], u.left, u.Limits)
	if err != nil {
		return nil, err
	}
	u.left -= int64(len(body))
	u.Name = m.Name[strings.LastIndexByte(m.Name, '/')+1:]
	u.Type = media.Detect(body, m.ContentType, u.Name)
	return u.read(ctx, body)
}

func (u *unwrapping) readWanted(ctx context.Context, set *members.Set) (*Result, error) {
	m, rest, err := set.Find(u.wanted)
	if err != nil {
		return nil, err
	}
	u.wanted, u.linkPrefix = rest, u.linkPrefix+members.Escape(m.Name)+"/"
	u.URL = "" // a member's relative links are not the site's
	return u.enter(ctx, m)
}

func (u *unwrapping) readArchive(ctx context.Context, body []byte, list func([]byte) (*members.Set, error)) (*Result, error) {
	format := wrapperNames[u.Type.Name]
	set, err := list(body)
	if err != nil {
		return nil, limits.OrDamaged(format, err)
	}
	shown := set.Under(u.wanted)
	switch {
	case len(set.All) == 0:
		return nil, fault.New(fault.NoText, "The %s file is empty. Try another source.", format)
	case len(shown) == 0:
		return u.readWanted(ctx, set)
	}
	w := blocks.New(u.Limits)
	members.List(w, shown, u.linkPrefix)
	doc := content.Document{Extractor: format, Notes: []string{fmt.Sprintf("This is the list of a %s file's members (%d). %s", format, len(shown), howToAsk)}}
	doc.Markdown, err = w.Markdown()
	return &Result{Result: extract.Result{Document: doc}}, err
}

const howToAsk = "To read one, fetch its link: this address with #/ and the file's path."
