package blocks

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"porthole/internal/base/fault"
	"porthole/internal/reader/document/limits"
)

func TestAMergedValueOutlivesItsHiddenCorner(t *testing.T) {
	w := New(limits.Limits{Cells: 100})
	got := w.Shown(Sheet{
		Rows:       [][]string{{"a", "14"}, {"b", "", "covered"}, {"c"}, nil},
		Merges:     []Merge{{0, 1, 4, 2}},
		HiddenRows: map[int]bool{0: true}, HiddenColumns: map[int]bool{1: true},
	})
	if diff := cmp.Diff([][]string{{"b", "14"}, {"c", "14"}, nil}, got); diff != "" || !slices.Equal(w.Notes(), []string{"Hidden rows are left out (1)."}) {
		t.Error(diff, w.Notes())
	}
}

func TestAHeaderMergedDownIsNoTitle(t *testing.T) {
	w := New(limits.Limits{Cells: 100})
	w.Sheet(Sheet{Rows: [][]string{{"Boat", "Fare"}, {"", "Day", "Night"}, {"Tern", "1", "2"}}, Merges: []Merge{{0, 0, 2, 1}, {0, 1, 1, 2}}})
	if got, _ := w.Markdown(); !strings.HasPrefix(got, "| Boat | Fare |") {
		t.Error(got)
	}
}

func TestOverlappingMergesAreBounded(t *testing.T) {
	w := New(limits.Limits{Cells: 10_000})
	w.Shown(Sheet{Rows: slices.Repeat([][]string{{"a"}}, 1000), Merges: slices.Repeat([]Merge{{0, 0, 1000, 1}}, 1000)})
	if _, err := w.Markdown(); !fault.Is(err, fault.TooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestAnyMergesLeaveTheVisibleRows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		place := rapid.IntRange(-1, 6)
		merge := rapid.Custom(func(t *rapid.T) Merge {
			return Merge{place.Draw(t, "row"), place.Draw(t, "column"), place.Draw(t, "rows"), place.Draw(t, "columns")}
		})
		s := Sheet{
			Rows:   rapid.SliceOfN(rapid.SliceOfN(rapid.SampledFrom([]string{"", "a"}), 0, 5), 5, 5).Draw(t, "cells"),
			Merges: rapid.SliceOfN(merge, 0, 4).Draw(t, "merges"), HiddenRows: map[int]bool{1: true}, HiddenColumns: map[int]bool{place.Draw(t, "hidden"): true},
		}
		if got := New(limits.Limits{Cells: 1000}).Shown(s); len(got) != 4 {
			t.Fatalf("got %q", got)
		}
	})
}
