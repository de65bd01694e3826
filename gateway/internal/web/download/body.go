package download

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"mime"
	"net/http"

	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/web/media"
)

const (
	// largeBody is the size past which a body needs one of the few large places.
	largeBody = 4_000_000
	// maxErrorBody is enough of an error page to recognise a wall.
	maxErrorBody = 1 << 20
)

// readBody fills resp.Body, counting bytes after decompression.
func (c *Client) readBody(ctx context.Context, answer *http.Response, resp *Response, limit int64) error {
	if answer.StatusCode < http.StatusBadRequest && answer.ContentLength > limit {
		return tooLarge(answer, limit)
	}
	body, err := decompress(answer)
	if err == nil {
		defer body.Close()
	}
	if answer.StatusCode >= http.StatusMultipleChoices {
		if err == nil {
			resp.Body, _ = io.ReadAll(io.LimitReader(body, maxErrorBody)) // the status is the news
		}
		return nil
	}
	if err != nil {
		return err
	}
	var buffer bytes.Buffer
	fill := func(size int64) (more bool, err error) {
		buffer.Grow(int(min(max(answer.ContentLength, 32<<10), size)) + bytes.MinRead)
		_, err = buffer.ReadFrom(io.LimitReader(body, size+1-int64(buffer.Len())))
		return int64(buffer.Len()) > size, err
	}
	more, err := fill(min(limit, largeBody))
	if more || buffer.Len() > int(min(c.cfg.MaxPage, c.cfg.MaxFile)) { // a small body need not be examined
		limit = min(limit, c.limitFor(resp, buffer.Bytes()))
	}
	if more && err == nil && limit > largeBody {
		if err := c.large.Acquire(ctx); err != nil {
			return err
		}
		resp.release = append(resp.release, c.large.Release)
		_, err = fill(limit)
	}
	if int64(buffer.Len()) > limit {
		return tooLarge(answer, limit)
	}
	resp.Body = buffer.Bytes()
	return err
}

// limitFor goes by the type that the body will be converted as, since a download's header is often wrong.
func (c *Client) limitFor(resp *Response, start []byte) int64 {
	if media.Detect(start, resp.Header.Get("Content-Type"), resp.FileName()).IsHTML() {
		return int64(c.cfg.MaxPage)
	}
	return int64(c.cfg.MaxFile)
}

func tooLarge(answer *http.Response, limit int64) error {
	kind, _, _ := mime.ParseMediaType(answer.Header.Get("Content-Type"))
	kind = cmp.Or(kind, "unknown type")
	if answer.ContentLength > limit {
		kind += ", " + config.Bytes(answer.ContentLength).String()
	}
	return fault.New(fault.TooLarge, "The file (%s) is over the limit of %s. Do not retry; look for a smaller or split version.", kind, config.Bytes(limit))
}
