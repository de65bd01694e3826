package search

import (
	"testing"

	"porthole/internal/testkit"
)

func TestRealSearx(t *testing.T) {
	s := newService(t, testkit.Searx(t, &testkit.StubEngine{Name: "alpha"}))
	_, text := succeed(t, s, Request{Query: "css :not selector"})
	mustHold(t, text, `About css ":not" selector`)
}
