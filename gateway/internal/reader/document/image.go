package document

import (
	"bytes"
	"fmt"
	"image"
	_ "image/gif" // each of these registers its format
	_ "image/jpeg"
	_ "image/png"
	"strings"

	_ "golang.org/x/image/webp" // likewise

	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/reader/document/limits"
	"porthole/internal/text/content"
	"porthole/internal/web/media"
)

// maxSide, in pixels, is the most that some model providers accept.
const maxSide = 8000

// convertImage passes on an image only if a model provider would take it, since one
// that is refused fails the caller's whole conversation.
func convertImage(body []byte, kind media.Type, maxSize config.Bytes) (*content.Document, error) {
	format := strings.ToUpper(strings.TrimPrefix(kind.Name, "image/"))
	if format != "PNG" && format != "JPEG" && format != "GIF" && format != "WEBP" {
		return nil, fault.New(fault.UnsupportedType, "The file is %s (%s), which models cannot view. Look for a PNG, JPEG, GIF or WebP version.",
			kind.Name, config.Bytes(len(body)))
	}
	size := config.Bytes(len(body))
	if size > maxSize {
		return nil, limits.Exceeded(fmt.Sprintf("is a %s image of %s, past the limit of %s", format, size, maxSize), "PORTHOLE_DOCUMENT_MAX_IMAGE")
	}
	header, _, err := image.DecodeConfig(bytes.NewReader(body))
	if err != nil {
		return nil, limits.Damaged(format, err)
	}
	if max(header.Width, header.Height) > maxSide {
		return nil, fault.New(fault.TooLarge, "The image has %d × %d pixels, past the limit of %d a side. Look for a smaller version.",
			header.Width, header.Height, maxSide)
	}
	return &content.Document{
		Markdown:  fmt.Sprintf("%s image, %d × %d pixels, %s.", format, header.Width, header.Height, size),
		Extractor: "image",
		Scanned:   []int{1},
		Image:     &content.Image{MIMEType: kind.Name, Data: bytes.Clone(body)},
	}, nil
}
