//go:build !unix

package cli

import "os"

func standardInput() *os.File { return os.Stdin }
