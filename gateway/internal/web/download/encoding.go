package download

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

const (
	acceptEncoding = "gzip, br, zstd"
	// zstdWindow is the most that RFC 9659 lets a web server use.
	zstdWindow = 8 << 20
)

func decompress(answer *http.Response) (io.ReadCloser, error) {
	switch strings.ToLower(answer.Header.Get("Content-Encoding")) {
	case "gzip", "x-gzip":
		return io.NopCloser(Gunzip(answer.Body)), nil
	case "deflate":
		return zlib.NewReader(answer.Body)
	case "br":
		return io.NopCloser(brotli.NewReader(answer.Body)), nil
	case "zstd":
		decoder, err := zstd.NewReader(answer.Body, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(zstdWindow))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	return io.NopCloser(answer.Body), nil
}

// Gunzip unpacks gzip.
func Gunzip(packed io.Reader) io.Reader { return &gzipMembers{source: bufio.NewReader(packed)} }

// gzipMembers ends with the last member, as a browser does. Sites append line
// ends and comments to a cached page, which gzip.Reader takes for a bad header.
type gzipMembers struct {
	source        *bufio.Reader
	member        gzip.Reader
	begun, inside bool
}

func (g *gzipMembers) Read(p []byte) (int, error) {
	if !g.inside {
		if magic, err := g.source.Peek(2); g.begun && string(magic) != "\x1f\x8b" {
			return 0, cmp.Or(err, io.EOF)
		}
		if err := g.member.Reset(g.source); err != nil {
			return 0, err
		}
		g.member.Multistream(false)
		g.begun, g.inside = true, true
	}
	n, err := g.member.Read(p)
	if errors.Is(err, io.EOF) {
		g.inside, err = false, nil
	}
	return n, err
}
