package document

import (
	"os"
	"path/filepath"
	"time"

	"porthole/internal/base/config"
	"porthole/internal/reader/document/limits"
	"porthole/internal/reader/document/ocr"
)

// Config holds the settings of document conversion.
type Config struct {
	Limits   limits.Limits
	OCR      ocr.Config
	MaxImage config.Bytes  `env:"PORTHOLE_DOCUMENT_MAX_IMAGE" default:"3750KB" help:"Largest image that is returned; the default is 5 MB once encoded, past which some model providers refuse it."`
	Timeout  time.Duration `env:"PORTHOLE_DOCUMENT_TIMEOUT" default:"45s" min:"1ms" help:"Longest that converting one file may take, after its wait for a turn."`
	Workers  int           `env:"PORTHOLE_DOCUMENT_WORKERS" default:"3" min:"1" help:"Most PDF, Office, EPUB and other large files converted at once, each in a process of its own."`
	Idle     time.Duration `env:"PORTHOLE_DOCUMENT_IDLE" default:"5m" help:"How long such a process is kept after its last file."`
	PDFCache string        `env:"PORTHOLE_PDF_CACHE_DIR" help:"Folder for the compiled PDF engine; by default porthole/pdf in the user's cache folder."`
}

// pdfCache is "" when the user has no cache folder.
func (c Config) pdfCache() string {
	if base, err := os.UserCacheDir(); err == nil && c.PDFCache == "" {
		return filepath.Join(base, "porthole", "pdf")
	}
	return c.PDFCache
}
