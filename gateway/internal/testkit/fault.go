package testkit

import (
	"strings"
	"testing"

	"porthole/internal/base/fault"
)

// WantFault fails the test unless err has the code, and each phrase in its message.
func WantFault(t testing.TB, err error, code fault.Code, phrases ...string) {
	t.Helper()
	got := fault.From(err)
	if got == nil || got.Code != code {
		t.Fatalf("got error %v, want %s", err, code)
	}
	WantText(t, got.Message, phrases...)
}

// WantText fails the test unless text holds each phrase.
func WantText(t testing.TB, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is missing from:\n%s", phrase, text)
		}
	}
}
