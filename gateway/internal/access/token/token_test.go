package token

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"porthole/internal/base/fault"
	"porthole/internal/testkit"
)

func TestAnotherProcessSeesChangesAtOnce(t *testing.T) {
	dir := t.TempDir()
	gateway, command := NewStore(Config{}, dir), NewStore(Config{}, dir)
	if _, ok := gateway.Identify(""); ok || gateway.Required() {
		t.Fatal("an empty store admits nobody and demands nothing")
	}
	secret, err := command.Add(Record{Name: "Ada", RatePerMinute: 5})
	if who, ok := gateway.Identify(secret); err != nil || !ok || who.Name != "ada" || who.Admin || who.RatePerMinute != 5 {
		t.Fatalf("got %+v, %v", who, err)
	}
	stored, _ := os.ReadFile(command.path)
	if info, _ := os.Stat(command.path); strings.Contains(string(stored), secret) || info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v, content %s", info.Mode(), stored)
	}
	if err := command.Revoke("ADA"); err != nil {
		t.Fatal(err)
	}
	if _, ok := gateway.Identify(secret); ok || !gateway.Required() {
		t.Error("revoking the last token must refuse it and leave the gateway closed")
	}
	if !NewStore(Config{}, command.path).Required() {
		t.Error("a data folder that cannot be read must not open the gateway")
	}
	if err := os.Remove(command.path); err != nil || !gateway.Required() {
		t.Errorf("losing the file must not open a running gateway: %v", err)
	}
}

func TestBadNames(t *testing.T) {
	s := NewStore(Config{}, t.TempDir())
	if _, err := s.Add(Record{Name: "ada"}); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"ada", "", "Admin", "../x", "a b"} {
		_, err := s.Add(Record{Name: name})
		testkit.WantFault(t, err, fault.InvalidArgument)
	}
	testkit.WantFault(t, s.Revoke("nobody"), fault.NotFound)
}

func TestConcurrentAddsLoseNothing(t *testing.T) {
	dir := t.TempDir()
	var group sync.WaitGroup
	for i := range 10 {
		group.Go(func() {
			if _, err := NewStore(Config{}, dir).Add(Record{Name: fmt.Sprint("agent", i)}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if records, err := NewStore(Config{}, dir).List(); err != nil || len(records) != 10 {
		t.Errorf("%d records, %v", len(records), err)
	}
}

// Every later release must open this file.
const formatOne = `{"version": 1, "tokens": [{"name": "ada", "created": "2027-01-02T00:00:00Z", "concurrency": 3,
	"sha256": "2bb80d537b1da3e38bd30361aa855686bde0eacd7162fef6a25fe97bf527a25b"}]}`

func TestFormatVersions(t *testing.T) {
	s := NewStore(Config{}, t.TempDir())
	write := func(text string) {
		if err := os.WriteFile(s.path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(formatOne)
	if who, ok := s.Identify("secret"); !ok || who.Concurrency != 3 {
		t.Errorf("version 1: got %+v", who)
	}
	newer := strings.Replace(formatOne, "1", "99", 1)
	write(newer)
	_, err := s.Add(Record{Name: "bo"})
	if stored, _ := os.ReadFile(s.path); err == nil || string(stored) != newer {
		t.Errorf("a newer file must be refused and left alone: %v", err)
	}
}
