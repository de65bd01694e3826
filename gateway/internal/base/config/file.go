package config

import "os"

// Unchanged reports whether a file that is followed while the gateway runs is as it was last seen, which is nil at first.
func Unchanged(seen, now os.FileInfo) bool {
	return os.SameFile(seen, now) && seen.ModTime().Equal(now.ModTime()) && seen.Size() == now.Size()
}
