package config

import (
	"bytes"
	"fmt"
	"os"
	"regexp"

	"github.com/spf13/viper"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// hashInValue matches a line whose unquoted value holds a "#". Compose starts a
// comment only after a space; viper would cut a password short at any "#".
var hashInValue = regexp.MustCompile(`(?m)^([^=#\n]+=[ \t]*)([^\s'"#]+#[^\s']*)([ \t]+#.*|[ \t\r]*)$`)

func readEnvFile(v *viper.Viper, path string) error {
	text, err := os.ReadFile(path)
	if err == nil {
		text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	}
	if err != nil {
		return fmt.Errorf("reading settings: %w", err)
	}
	v.SetConfigType("env")
	// The parser's own message quotes the line, and so may hold a secret.
	if v.ReadConfig(bytes.NewReader(hashInValue.ReplaceAll(text, []byte("$1'$2'")))) != nil {
		return fmt.Errorf("%s: every line must be NAME=value, a # comment or empty, with its quotes closed", path)
	}
	return nil
}
