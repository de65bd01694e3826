// Package members lists and unpacks the files that another file holds.
package members

import (
	"bytes"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"
	"time"

	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/reader/document/blocks"
	"porthole/internal/reader/document/limits"
)

// Max is the most members that a file may have.
const Max = 100_000

// ErrTooMany is the refusal past Max.
var ErrTooMany = fault.New(fault.TooLarge, "The file holds more than %d others. Look for a smaller one, or for the single file that you need.", Max)

// Member is a file inside another.
type Member struct {
	Name string
	// ContentType is set where the outer file declares one.
	ContentType string
	Size        int64
	Modified    time.Time
	Locked      bool
	Open        func() (io.Reader, error)
}

// Set holds members in their file's order, each under a name of its own.
type Set struct {
	All  []Member
	uses map[string]int
}

// Add numbers a member whose name is taken.
func (s *Set) Add(m Member) error {
	if len(s.All) == Max {
		return ErrTooMany
	}
	if s.uses == nil {
		s.uses = map[string]int{}
	}
	name := tidy(m.Name)
	ending := path.Ext(name)
	for m.Name = name; s.uses[m.Name] > 0; {
		s.uses[name]++
		m.Name = fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, ending), s.uses[name], ending)
	}
	s.uses[m.Name]++
	s.All = append(s.All, m)
	return nil
}

func tidy(name string) string {
	return path.Clean("/" + blocks.OneLine(strings.ReplaceAll(name, `\`, "/")))[1:]
}

// Find gives the member that wanted names or leads through, and the path that is left to follow inside it.
// Letter case is forgiven where that leaves one member.
func (s *Set) Find(wanted string) (_ Member, rest string, _ error) {
	wanted = tidy(wanted)
	var through, alike []Member
	for _, m := range s.All {
		switch {
		case m.Name == wanted:
			return m, "", nil
		case strings.HasPrefix(wanted, m.Name+"/"):
			through = append(through, m)
		case strings.EqualFold(m.Name, wanted):
			alike = append(alike, m)
		}
	}
	switch {
	case len(through) > 0:
		return through[0], wanted[len(through[0].Name)+1:], nil
	case len(alike) == 1:
		return alike[0], "", nil
	}
	return Member{}, "", fault.New(fault.NotFound, "The file holds nothing of that name. Fetch the address without its #fragment for the list of what it holds.")
}

// Under gives the members in a folder, at any depth.
func (s *Set) Under(folder string) (found []Member) {
	prefix := strings.TrimPrefix(tidy(folder)+"/", "/")
	for _, m := range s.All {
		if strings.HasPrefix(m.Name, prefix) {
			found = append(found, m)
		}
	}
	return found
}

var (
	labelEscaper = strings.NewReplacer("[", `\[`, "]", `\]`)
	pathEscaper  = strings.NewReplacer("%2F", "/", "(", "%28", ")", "%29")
)

// Escape spells a member's path for an address.
func Escape(name string) string { return pathEscaper.Replace(url.PathEscape(name)) }

// List writes a table of members. A link is prefix and then the member's name.
func List(w *blocks.Writer, all []Member, prefix string) {
	rows := [][]string{{"File", "Size", "Modified"}}
	dated := false
	for _, m := range all {
		link := "[" + labelEscaper.Replace(m.Name) + "](" + prefix + Escape(m.Name) + ")"
		if m.Locked {
			link += " (encrypted)"
		}
		row := []string{link, config.Bytes(m.Size).String()}
		if m.Modified.Year() > 1980 { // the zero of zip's clock, which also covers tar's
			row, dated = append(row, m.Modified.Format(time.DateOnly)), true
		}
		rows = append(rows, row)
	}
	if !dated {
		rows[0] = rows[0][:2]
	}
	w.Table(rows)
}

// Read unpacks a member of at most left bytes. Format names the outer file in messages.
func (m Member) Read(format string, left int64, l limits.Limits) ([]byte, error) {
	switch {
	case m.Locked:
		return nil, limits.Locked(format)
	case m.Size > left || m.Size < 0:
		return nil, l.UnpacksTooFar()
	}
	r, err := m.Open()
	if err != nil {
		return nil, limits.OrDamaged(format, err)
	}
	data := bytes.NewBuffer(make([]byte, 0, m.Size+bytes.MinRead))
	size, err := data.ReadFrom(io.LimitReader(r, left+1))
	switch {
	case err != nil:
		return nil, limits.Damaged(format, err)
	case size > left:
		return nil, l.UnpacksTooFar()
	}
	return data.Bytes(), nil
}

// Holding is the Open of a member that is already in memory.
func Holding(data []byte) func() (io.Reader, error) {
	return func() (io.Reader, error) { return bytes.NewReader(data), nil }
}
