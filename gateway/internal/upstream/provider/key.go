package provider

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// credentials returns the key as it is now, and whether the provider is on.
func (e *endpoint) credentials() (key string, on bool) {
	key = cmp.Or(readKey(e.cfg.VaultDir, e.keyName), e.key)
	return key, key != "" || e.keyless
}

// readKey reads the vault's file for a variable, as any editor or shell saves it.
func readKey(dir, name string) string {
	if dir == "" {
		return ""
	}
	for _, file := range []string{name, strings.ToLower(name)} {
		if data, err := os.ReadFile(filepath.Join(dir, file)); err == nil {
			data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // it replaces what it cannot decode
			return strings.Trim(strings.TrimPrefix(strings.TrimSpace(string(data)), name+"="), `"'`)
		}
	}
	return ""
}
