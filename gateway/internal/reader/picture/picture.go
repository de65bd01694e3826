// Package picture sizes and encodes what mode=image shows a vision model.
package picture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"strings"

	"porthole/internal/base/fault"
	"porthole/internal/text/content"
)

// LongSide is in pixels. Anthropic's API shrinks a longer one.
// It is under the 2,000 past which it refuses a conversation with many pictures.
const LongSide = 1568

// largePNG is the size in bytes past which a picture is likely to be a photograph or a scan.
const largePNG = 400_000

// Encode gives a PNG, which keeps type sharp, unless that is large and a JPEG is smaller.
func Encode(pixels image.Image, label string) (content.Picture, error) {
	var sharp, compact bytes.Buffer
	err := png.Encode(&sharp, pixels)
	encoded := content.Image{MIMEType: "image/png", Data: sharp.Bytes()}
	if sharp.Len() > largePNG {
		err = errors.Join(err, jpeg.Encode(&compact, pixels, &jpeg.Options{Quality: 85}))
		if compact.Len() < sharp.Len() {
			encoded = content.Image{MIMEType: "image/jpeg", Data: compact.Bytes()}
		}
	}
	if err != nil {
		return content.Picture{}, fmt.Errorf("encoding a picture: %w", err)
	}
	encoded.Data = bytes.Clone(encoded.Data) // without the buffer's spare room
	return content.Picture{Image: encoded, Label: label, Width: pixels.Bounds().Dx(), Height: pixels.Bounds().Dy()}, nil
}

// Take gives up to count of the pictures that there could be, after skip of them.
func Take[T any](all []T, skip, count int) ([]T, error) {
	if skip >= len(all) {
		return nil, fault.New(fault.InvalidArgument, "offset %d is past the end: with mode=image it counts pictures from 0, and the last is %d.", skip, len(all)-1)
	}
	return all[skip:min(skip+count, len(all))], nil
}

// List names the pictures in their order, as the text that goes with them.
func List(pictures []content.Picture) string {
	lines := make([]string, len(pictures))
	for i, p := range pictures {
		lines[i] = fmt.Sprintf("- %s: %d × %d pixels", p.Label, p.Width, p.Height)
	}
	return strings.Join(lines, "\n")
}
