package connect

import (
	"encoding/json"
	"strings"
)

// shellWord quotes s for a POSIX shell, unless it needs none.
func shellWord(s string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:/"
	if s != "" && strings.Trim(s, plain) == "" {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

func jsonText(value any) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value) // strings, and maps and structs of them, always encode
	return strings.TrimSuffix(b.String(), "\n")
}

// tomlString is a basic string, whose escapes are JSON's but that DEL needs one too.
func tomlString(s string) string {
	return strings.ReplaceAll(jsonText(s), "\x7f", `\u007f`)
}
