package app

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"porthole/internal/base/config"
	"porthole/internal/testkit"
)

// load reads the settings from an environment and a .env that hold only what is given.
func load(t *testing.T, file string, environment ...string) (*Settings, error) {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(strings.ToUpper(name), "PORTHOLE_") {
			t.Setenv(name, "")
		}
	}
	for _, entry := range environment {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	path := filepath.Join(t.TempDir(), ".env")
	if err := os.WriteFile(path, []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	return LoadSettings(path)
}

func TestEveryUnknownNameIsReportedWithoutItsValue(t *testing.T) {
	_, err := load(t, "PORTHOLE_BLOCK_DOMAIN=hunter2\nexport porthole_tokn='hunter2'\nPORTHOLE_MAX_CALLS=many",
		"PORTHOLE_BLOCK_DOMAIN=hunter2", "PORTHOLE_SEARXNG_URL=hunter2", "PORTHOLE_MEMORY_LIMIT=hunter2", "PORTHOLE_REPLICA=2", "PORTHOLE_PORT =1")
	want := `bad setting: "PORTHOLE_BLOCK_DOMAIN" is not a setting; the closest is PORTHOLE_BLOCK_DOMAINS
"PORTHOLE_MEMORY_LIMIT" is not a setting; the closest is PORTHOLE_MEMORY
"PORTHOLE_PORT " is not a setting; the closest is PORTHOLE_PORT
"PORTHOLE_REPLICA" is not a setting; the closest is PORTHOLE_REPLICAS
"PORTHOLE_SEARXNG_URL" is not a setting; the closest is SEARXNG_URL
"PORTHOLE_TOKN" is not a setting; the closest is PORTHOLE_TOKEN
PORTHOLE_MAX_CALLS="many": expected a whole number, 0 or more`
	if !errors.Is(err, ErrSetting) || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestWhatIsNoMistake(t *testing.T) {
	file := "porthole_max_calls=7\nPORTHOLE_EMPTY=\n#PORTHOLE_GONE=1\nSEARXNG_SECRET=1\nMY_PORTHOLE_NOTE=1\n"
	file += strings.Join(scriptVariables, "=1\n") + "=1\n"
	environment := []string{"PORTHOLE_BLANK= ", "PORTHOLES=1"}
	for _, name := range scriptVariables {
		environment = append(environment, name+"=1")
	}
	if s, err := load(t, file, environment...); err != nil || s.Calls.MaxCalls != 7 {
		t.Errorf("got %v", err)
	}
}

// Compose hands .env to the container as its environment, where a name in lower case is not read.
func TestLowerCaseInTheEnvironmentIsNotIgnored(t *testing.T) {
	s, err := load(t, "", "porthole_max_calls=7")
	switch {
	case runtime.GOOS == "windows" && err == nil && s.Calls.MaxCalls == 7:
	case err == nil:
		t.Error("it was accepted")
	default:
		testkit.WantText(t, err.Error(), `"porthole_max_calls" is not a setting; the closest is PORTHOLE_MAX_CALLS`)
	}
}

func TestATypingErrorLeadsToItsSetting(t *testing.T) {
	var file strings.Builder
	var want []string
	for _, s := range config.Describe(new(Settings)) {
		if !strings.HasPrefix(s.Name, "PORTHOLE_") {
			continue
		}
		last := len(s.Name) - 1
		short, long, swapped := s.Name[:last], s.Name+"X", s.Name[:last-1]+s.Name[last:]+s.Name[last-1:last]
		for _, typed := range []string{short, long, swapped} {
			if typed != s.Name {
				file.WriteString(typed + "=1\n")
				want = append(want, `"`+typed+`" is not a setting; the closest is `+s.Name+"\n")
			}
		}
	}
	_, err := load(t, file.String())
	if err == nil {
		t.Fatal("they were accepted")
	}
	for _, line := range want {
		if !strings.Contains(err.Error()+"\n", line) {
			t.Errorf("no line says: %s", line)
		}
	}
}

// A .env that worked with a release must go on working, and an unknown name stops start-up.
func TestEveryReleasedNameIsStillKnown(t *testing.T) {
	released, err := os.ReadFile("testdata/released-names.txt")
	if err != nil {
		t.Fatal(err)
	}
	known := slices.Clone(scriptVariables)
	for _, s := range config.Describe(new(Settings)) {
		known = append(known, s.Name)
	}
	for name := range strings.FieldsSeq(string(released)) {
		if !slices.Contains(known, name) {
			t.Errorf("%s is gone", name)
		}
	}
}
