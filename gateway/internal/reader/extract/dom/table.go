package dom

import (
	"iter"
	"strings"

	"golang.org/x/net/html/atom"
)

// Rows yields a table's own rows.
func (n *Node) Rows() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for group := range n.Children() {
			for row := range group.Children() {
				if row.Tag == atom.Tr && !yield(row) {
					return
				}
			}
		}
	}
}

// IsCell reports whether the node is a td or th.
func (n *Node) IsCell() bool { return n.Tag == atom.Td || n.Tag == atom.Th }

// A cell with more text than this holds a part of the page, not a value.
const (
	maxPlainCell  = 600
	maxHeadedCell = 4000
)

// IsDataTable reports whether a measured node is a table of values, as opposed
// to one that lays out a page. A cell cannot hold a fence or another table.
func (n *Node) IsDataTable() bool {
	if n.Is&Table == 0 || n.Holds&Table != 0 || n.Attr("role") == "presentation" {
		return false
	}
	if n.Holds&Code != 0 && n.Find(func(c *Node) bool { return c.Is&Code != 0 && c.HasLines() }) != nil {
		return false
	}
	var wideRows int
	var inCells, largest int32
	var headed, headings bool
	for row := range n.Rows() {
		cells := 0
		for cell := range row.Children() {
			if !cell.IsCell() {
				continue
			}
			if cell.Size > 0 || cell.Holds&Picture != 0 {
				cells++
			}
			inCells += cell.Size
			largest = max(largest, cell.Size)
			headed = headed || cell.Tag == atom.Th
			headings = headings || cell.Holds&Heading != 0 && cell.Size > maxPlainCell/3
		}
		if cells > 1 {
			wideRows++
		}
	}
	for c := range n.Children() {
		if c.Tag == atom.Caption {
			inCells += c.Size
		}
	}
	switch {
	case inCells < n.Size: // text outside the cells would be lost
		return false
	case headed:
		return wideRows > 0 && largest <= maxHeadedCell
	}
	return wideRows > 1 && largest <= maxPlainCell && !headings && n.Holds&Code == 0
}

// HasLines reports whether a measured node, if its white space counts, has several lines.
func (n *Node) HasLines() bool {
	broken := false
	return n.Holds&Block != 0 || n.Find(func(c *Node) bool {
		if c.IsText() && c.Size > 0 && (broken || strings.Contains(strings.TrimSpace(c.Data), "\n")) {
			return true
		}
		endsLine := c.IsText() && strings.Contains(c.Data, "\n") && (c.Size == 0 || c.Data[0] != '\n')
		broken = broken || endsLine || c.Tag == atom.Br
		return false
	}) != nil
}

// IconLabel is what an icon in a table's cell stands for, such as "Yes" for a tick, or "".
func (n *Node) IconLabel() string {
	const reach, maxLabel = 3, 24 // wrappers, bytes
	if n.Size > 0 || n.Tag != atom.Svg && (n.First != nil || n.Tag != atom.I && n.Tag != atom.Span) {
		return ""
	}
	for cell, hops := n.Parent, 0; cell != nil && hops <= reach; cell, hops = cell.Parent, hops+1 {
		if label := n.Attr("aria-label"); cell.IsCell() && len(label) <= maxLabel {
			return label
		}
	}
	return ""
}
