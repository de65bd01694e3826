package download

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"mime"
	"net/http"

	"porthole/internal/base/budget"
	"porthole/internal/base/config"
	"porthole/internal/base/fault"
)

const (
	// firstBuffer holds the start of a body of unknown length.
	firstBuffer = 64 << 10
	// largeBody is the size past which Config.Large counts a body.
	largeBody = 4_000_000
	// maxErrorBody is enough of an error page to recognise a wall.
	maxErrorBody = 1 << 20
)

// readBody fills resp.Body, counting bytes after decompression.
func (c *Client) readBody(ctx context.Context, answer *http.Response, resp *Response, limit int64) error {
	if answer.StatusCode < http.StatusBadRequest && answer.ContentLength > limit {
		return tooLarge(answer, limit)
	}
	isError := answer.StatusCode >= http.StatusMultipleChoices
	body, err := decompress(answer)
	switch {
	case err != nil && isError:
		return nil // the status is the news
	case err != nil:
		return fmt.Errorf("unpacking the body: %w", err)
	}
	defer body.Close()
	if isError {
		_ = c.fill(ctx, answer, resp, body, maxErrorBody) // likewise
		return nil
	}
	return c.fill(ctx, answer, resp, body, limit)
}

// fill reads into a buffer that grows as the budget allows, so that a slow download holds little more than it has got.
func (c *Client) fill(ctx context.Context, answer *http.Response, resp *Response, body io.Reader, limit int64) error {
	size, length := int64(firstBuffer), int64(math.MaxInt64)
	if answer.ContentLength >= 0 && answer.Header.Get("Content-Encoding") == "" {
		size, length = largeBody+1, answer.ContentLength
	}
	for typed := false; ; size *= 2 {
		most := min(length, limit) + 1 // the last byte shows that the body has ended, or is over the limit
		if err := c.grow(ctx, resp, min(size, most), most); err != nil {
			return err
		}
		ended, err := readMore(resp, body)
		if err != nil {
			return fmt.Errorf("reading the body: %w", err)
		}
		got := int64(len(resp.Body))
		if !typed && got > int64(min(c.cfg.MaxPage, c.cfg.MaxFile, largeBody)) { // a small body need not be examined
			limit, typed = min(limit, c.limitFor(resp)), true
		}
		if got > limit {
			return tooLarge(answer, limit)
		}
		if ended {
			resp.buffer.Resize(int64(cap(resp.Body)))
			return nil
		}
	}
}

// grow moves the body to a buffer of size bytes, or of as many as the budget has if that is still more than now.
func (c *Client) grow(ctx context.Context, resp *Response, size, most int64) error {
	if c.large != nil && resp.large == nil && len(resp.Body) > largeBody {
		turn, err := c.large.Turn(ctx)
		if err != nil {
			return err
		}
		resp.large = turn
	}
	if resp.buffer.Weight() <= int64(len(resp.Body)) {
		larger, err := budget.Buffer(ctx, size, most)
		if err != nil {
			return err
		}
		defer resp.buffer.Release()
		resp.buffer = larger
	}
	resp.Body = append(make([]byte, 0, min(size, resp.buffer.Weight())), resp.Body...)
	return nil
}

// readMore reads until the buffer is full or the body ends. Unlike io.ReadFull, it tells a body that ends from one that breaks off.
func readMore(resp *Response, body io.Reader) (ended bool, err error) {
	for len(resp.Body) < cap(resp.Body) {
		n, err := body.Read(resp.Body[len(resp.Body):cap(resp.Body)])
		resp.Body = resp.Body[:len(resp.Body)+n]
		if errors.Is(err, io.EOF) {
			return true, nil
		}
		if err != nil {
			return false, err
		}
	}
	return false, nil
}

// limitFor goes by the type that the body will be converted as, since a download's header is often wrong.
func (c *Client) limitFor(resp *Response) int64 {
	if resp.Type().IsHTML() {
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
