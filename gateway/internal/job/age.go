package job

import (
	"fmt"
	"time"
)

// CachedAge says how old a page from the cache is, and how to get a new one.
func CachedAge(read time.Time) string {
	age := max(time.Since(read), 0)
	if age < time.Minute {
		return fmt.Sprintf("cached %d s ago, fresh=true reloads", int(age.Seconds()))
	}
	return fmt.Sprintf("cached %d min ago, fresh=true reloads", int(age.Minutes()))
}
