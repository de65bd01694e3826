// Command porthole gives AI agents the web: search, pages as Markdown and cited passages.
package main

import (
	"os"
	"runtime/debug"

	"porthole/internal/cli"
	"porthole/internal/document"
)

func main() {
	document.ServeIfWorker()
	// Most of a large heap is the cache, which Go would by default let garbage double.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(70)
	}
	os.Exit(cli.Main())
}
