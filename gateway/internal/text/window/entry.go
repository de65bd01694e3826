package window

import (
	"slices"
	"strings"

	"porthole/internal/text/content"
	"porthole/internal/text/markdown"
)

// EntryIDs lists, in order, the ids of the reference manual's entries that are
// called name: by the id itself, or by the term with or without its qualifiers.
func EntryIDs(anchors map[string]content.Anchor, name string) []string {
	if anchors[name].Term != "" {
		return []string{name}
	}
	var ids []string
	name = "." + termName(name)
	for id, a := range anchors {
		if a.Term != "" && (strings.HasSuffix("."+termName(a.Term), name) || strings.HasSuffix("."+strings.ToLower(id), name)) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// termName is "json.decoder" for "class json.Decoder(strict=True)".
func termName(term string) string {
	term, _, _ = strings.Cut(markdown.PlainLine(term), "(")
	term = trim(term)
	return strings.ToLower(term[strings.LastIndexAny(term, " @")+1:])
}

// Entry finds the entry that has an id. It runs to the next heading or entry,
// but takes in its members, whose ids extend its own.
func Entry(md string, anchors map[string]content.Anchor, id string) (Region, bool) {
	a := anchors[id]
	if a.Term == "" {
		return Region{}, false
	}
	member := map[string]bool{} // by term
	for otherID, other := range anchors {
		if other.Term != "" {
			member[other.Term] = member[other.Term] || strings.HasPrefix(otherID, id+".")
		}
	}
	section, _ := At(md, a) // or the top, where no heading comes before it
	start, end, skipped, defined := -1, len(md), 0, false
	for block := range blocksFrom(md, ByteAt(md, section.Heading.Offset)) {
		line := trim(lineAt(md, block.Start))
		isMember, isTerm := member[line]
		if start < 0 {
			if line == a.Term {
				skipped++
				if skipped > a.TermRepeat {
					start = block.Start
				}
			}
		} else if block.Kind == KindHeading || defined && isTerm && !isMember {
			end = block.Start
			break
		}
		// Terms in a row share one definition.
		defined = defined || start >= 0 && (!isTerm || strings.Contains(md[block.Start:block.End], "\n"))
	}
	if start < 0 {
		return Region{}, false
	}
	text := md[start:end]
	return Region{Heading: Heading{Text: a.Term, Offset: Length(md[:start]), Size: Length(text)}, Text: text}, true
}
