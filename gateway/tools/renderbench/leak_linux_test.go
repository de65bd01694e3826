package main

import (
	"testing"

	"porthole/internal/reader/render/browser"
	"porthole/internal/testkit"
)

func TestRendersLeaveNothingBehind(t *testing.T) {
	if browser.Find() == "" {
		testkit.Missing(t, "Chromium")
	}
	if err := run(0, 18); err != nil {
		t.Error(err)
	}
}
