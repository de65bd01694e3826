package bundle

import "path"

// Relation is a reference from a part of an Office file.
type Relation struct {
	// Kind is the last word of its type, such as "slide" or "hyperlink".
	Kind string
	// Target is a part's name or, for an outside reference, an address.
	Target string
}

// Relations maps the ids that a part uses to what they refer to.
type Relations map[string]Relation

// Relations reads a part's references; those of the whole file are part "".
func (b *Bundle) Relations(part string) Relations {
	folder, name := path.Split(part)
	all := Relations{}
	for n := range b.OptionalXML(folder + "_rels/" + name + ".rels").All("Relationship") {
		target := n.Attr("Target")
		if n.Attr("TargetMode") != "External" {
			target = Resolve(part, target)
		}
		all[n.Attr("Id")] = Relation{path.Base(n.Attr("Type")), target}
	}
	return all
}

// Find is the target of the one reference of a kind, or else usual.
func (r Relations) Find(kind, usual string) string {
	for _, relation := range r {
		if relation.Kind == kind {
			return relation.Target
		}
	}
	return usual
}
