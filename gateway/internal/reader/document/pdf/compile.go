// Package pdf reads PDF files through pdfium, compiled to WebAssembly. Nothing
// can interrupt the engine, so it belongs in a process that can be killed.
package pdf

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// wasmPage is the unit of WebAssembly memory.
const wasmPage = 64 << 10

// compile loads the engine from cacheDir, or compiles it and saves it there.
// An empty cacheDir means no cache.
func compile(cacheDir string, memory int64) (pdfium.Pool, error) {
	settings := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(uint32(memory / wasmPage))
	if cacheDir != "" {
		cache, err := wazero.NewCompilationCacheWithDir(cacheDir)
		if err != nil {
			return nil, fmt.Errorf("opening the cache of compiled code: %w", err)
		}
		settings = settings.WithCompilationCache(cache)
	}
	return webassembly.Init(webassembly.Config{
		Context:       experimental.WithCompilationWorkers(context.Background(), runtime.NumCPU()),
		MaxTotal:      -1,
		RuntimeConfig: settings,
		FSConfig:      wazero.NewFSConfig(), // without one, the library mounts the host's root
		Stdout:        io.Discard,
		Stderr:        io.Discard,
	})
}

// load survives a cache that is damaged, or read-only and filled on another
// kind of CPU, both of which wazero treats as fatal.
func load(cacheDir string, memory int64) (pdfium.Pool, error) {
	pool, err := compile(cacheDir, memory)
	if err != nil && cacheDir != "" {
		slog.Warn("PORTHOLE_PDF_CACHE_DIR is unusable, so the PDF engine is compiled at each start", "cause", err)
		return compile("", memory)
	}
	return pool, err
}

// Precompile fills cacheDir, and makes it readable to whichever user serves.
func Precompile(cacheDir string) error {
	if cacheDir == "" {
		return errors.New("there is no cache folder: set PORTHOLE_PDF_CACHE_DIR")
	}
	pool, err := compile(cacheDir, 1<<30) // the limit is no part of the cache's key
	if err != nil {
		return fmt.Errorf("compiling the PDF engine: %w", err)
	}
	defer pool.Close()
	return filepath.WalkDir(cacheDir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("listing the PDF engine's cache: %w", err)
		case entry.IsDir():
			return os.Chmod(path, 0o755)
		}
		return os.Chmod(path, 0o644)
	})
}
