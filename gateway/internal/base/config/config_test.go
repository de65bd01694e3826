package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

type sample struct {
	Name  string `env:"SAMPLE_NAME" default:"plain"`
	Inner struct {
		Wait time.Duration `env:"SAMPLE_WAIT" default:"5s" min:"1ms"`
		Size Bytes         `env:"SAMPLE_SIZE" default:"1MB"`
	}
	Count  int      `env:"SAMPLE_COUNT" default:"3" max:"10"`
	On     bool     `env:"SAMPLE_ON"`
	Level  string   `env:"SAMPLE_LEVEL" default:"info" enum:"info,debug"`
	Hosts  []string `env:"SAMPLE_HOSTS"`
	Secret int      `env:"SAMPLE_SECRET" secret:"true"`
}

func envFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), ".env")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEnvFileAsEditorsSaveIt(t *testing.T) {
	const clean = "SAMPLE_NAME=\"café au lait\"\n# a comment\n\nSAMPLE_WAIT=2s\nSAMPLE_HOSTS=a, b,\nSAMPLE_ON=Yes\nSAMPLE_COUNT=\nSAMPLE_LEVEL=DEBUG\nSAMPLE_SIZE=2 mb\n"
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	want := sample{Name: "café au lait", Count: 3, On: true, Level: "debug", Hosts: []string{"a", "b"}}
	want.Inner.Wait, want.Inner.Size = 2*time.Second, 2_000_000
	for name, text := range map[string]string{"clean": clean, "CRLF": crlf, "BOM": "\uFEFF" + crlf, "UTF-16": utf16, "no last line end": strings.TrimSpace(crlf)} {
		var got sample
		if err := Load(&got, envFile(t, text)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestEnvironmentBeatsFileBeatsDefault(t *testing.T) {
	t.Setenv("SAMPLE_NAME", "environment")
	t.Setenv("SAMPLE_COUNT", "")
	var got sample
	if err := Load(&got, envFile(t, "SAMPLE_NAME=file\nSAMPLE_COUNT=7")); err != nil || got.Name != "environment" || got.Count != 7 || got.Level != "info" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestEmptyEnvFile(t *testing.T) {
	var got sample
	if err := Load(&got, envFile(t, "")); err != nil || got.Name != "plain" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestEveryBadValueIsNamedWithItsForm(t *testing.T) {
	err := Load(new(sample), envFile(t, "SAMPLE_WAIT=30\nSAMPLE_SIZE=big\nSAMPLE_COUNT=11\nSAMPLE_ON=maybe\nSAMPLE_LEVEL=loud\nSAMPLE_SECRET=hunter2"))
	want := `SAMPLE_WAIT="30": expected a duration with its unit, such as 500ms, 30s or 2h
SAMPLE_SIZE="big": expected a size such as 512KB or 50MB
SAMPLE_COUNT="11": expected at most 10
SAMPLE_ON="maybe": expected true or false
SAMPLE_LEVEL="loud": expected one of info, debug
SAMPLE_SECRET: expected a whole number, 0 or more`
	if err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestBrokenLineIsNotQuoted(t *testing.T) {
	err := Load(new(sample), envFile(t, "SAMPLE_SECRET hunter2\n"))
	if err == nil || strings.Contains(err.Error(), "hunter2") || !strings.Contains(err.Error(), "NAME=value") {
		t.Errorf("got %v", err)
	}
}
