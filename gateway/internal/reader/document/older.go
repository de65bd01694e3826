package document

import (
	"context"
	"strings"

	"porthole/internal/base/fault"
	"porthole/internal/reader/document/limits"
	"porthole/internal/reader/document/older/doc"
	"porthole/internal/reader/document/older/ooxml"
	"porthole/internal/reader/document/older/rtf"
	"porthole/internal/reader/document/older/xls"
	"porthole/internal/web/media"
)

// olderFormats are rewritten in their modern form, and read as that.
var olderFormats = map[string]struct {
	rewrite func([]byte, limits.Limits) (ooxml.File, error)
	modern  string
}{
	media.DOC: {doc.Rewrite, media.DOCX},
	media.RTF: {rtf.Rewrite, media.DOCX},
	media.XLS: {xls.Rewrite, media.XLSX},
}

func (u *unwrapping) readOlder(ctx context.Context, body []byte) (*Result, error) {
	name, format := wrapperNames[u.Type.Name], olderFormats[u.Type.Name]
	file, err := format.rewrite(body, u.Limits)
	if err != nil {
		return nil, limits.OrDamaged(name, err)
	}
	u.Type = media.Type{Name: format.modern}
	result, err := u.read(ctx, file.Body)
	if fault.Is(err, fault.Malformed) {
		return nil, limits.Damaged(name, err)
	} else if err != nil {
		return nil, err
	}
	result.Extractor, result.Notes = strings.ToLower(name), append(result.Notes, file.Notes...)
	return result, nil
}
