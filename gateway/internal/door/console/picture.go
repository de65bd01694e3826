package console

import (
	"bytes"
	"context"
	"image"
	_ "image/gif" // registers the format
	_ "image/jpeg"
	_ "image/png"
	"net/http"

	_ "golang.org/x/image/webp" // registers the format

	"porthole/internal/base/fault"
	"porthole/internal/web/download"
	"porthole/internal/web/guard"
	"porthole/internal/web/weburl"
)

// maxPixels keeps a small file from unpacking to gigabytes in the browser.
const maxPixels = 40_000_000

type pictureRequest struct {
	URL string `json:"url"`
}

// picture passes on a raster image, typed by its bytes. A result or a page
// chose the address and not the user, so no private one is allowed.
func (d Deps) picture(w http.ResponseWriter, r *http.Request, request pictureRequest) error {
	address, err := weburl.Parse(request.URL)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(r.Context(), d.Config.PictureTimeout)
	defer cancel()
	response, err := d.Download.Get(ctx, download.Request{
		URL: address, From: guard.Public, MaxBytes: int64(d.Config.PictureSize),
		Header: http.Header{"Accept": {"image/webp,image/png,image/jpeg,image/gif"}},
	})
	if err != nil {
		return err
	}
	defer response.Close()
	if err := response.Err(); err != nil {
		return err
	}
	size, format, err := image.DecodeConfig(bytes.NewReader(response.Body))
	if err != nil {
		return fault.New(fault.UnsupportedType, "The console shows only PNG, JPEG, GIF and WebP pictures. Open this one at its address.").Because(err)
	}
	if int64(size.Width)*int64(size.Height) > maxPixels {
		return fault.New(fault.TooLarge, "The picture has %d × %d pixels, and the console shows at most %d million. Open it at its address.", size.Width, size.Height, maxPixels/1_000_000)
	}
	w.Header().Set("Content-Type", "image/"+format)
	_, _ = w.Write(response.Body) // the client may have left
	return nil
}
