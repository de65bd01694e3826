// Command porthole gives AI agents the web: search, pages as Markdown and cited passages.
package main

import (
	"os"

	"porthole/internal/cli"
	"porthole/internal/reader/document"
	"porthole/internal/text/embedding"
)

func main() {
	document.ServeIfWorker()
	embedding.ServeIfWorker()
	os.Exit(cli.Main())
}
