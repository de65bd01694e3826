package office

import (
	"cmp"

	"porthole/internal/reader/document/bundle"
	"porthole/internal/reader/document/xmltree"
)

// layout holds the text styles that a slide layout, or its master, hands down.
type layout struct {
	byIndex, byRole map[string]*xmltree.Node
	general         *xmltree.Node
	master          *layout
}

// layouts holds each by the name of its part.
type layouts map[string]*layout

func (all layouts) read(file *bundle.Bundle, part string) *layout {
	if known, ok := all[part]; ok || !file.Has(part) {
		return known
	}
	root := file.XML(part)
	l := &layout{byIndex: map[string]*xmltree.Node{}, byRole: map[string]*xmltree.Node{}, general: root.Child("txStyles")}
	all[part] = l
	for shape := range root.All("sp") {
		if placeholder := shape.Child("nvSpPr", "nvPr", "ph"); placeholder != nil {
			styles := shape.Child("txBody", "lstStyle")
			l.byIndex[placeholder.Attr("idx")], l.byRole[masterRole(placeholder)] = styles, styles
		}
	}
	if root.Is("sldLayout") {
		l.master = all.read(file, file.Relations(part).Find("slideMaster", ""))
	}
	return l
}

// masterRole names the placeholder of the master that another inherits from.
func masterRole(placeholder *xmltree.Node) string {
	switch role := placeholder.Attr("type"); role {
	case "title", "ctrTitle":
		return "title"
	case "", "subTitle", "obj":
		return "body"
	default:
		return role
	}
}

func (l *layout) styles(placeholder *xmltree.Node) textStyles {
	if l == nil || placeholder == nil {
		return nil
	}
	role, master := masterRole(placeholder), cmp.Or(l.master, &layout{})
	return textStyles{l.byIndex[placeholder.Attr("idx")], master.byRole[role], master.general.Child(role + "Style")}
}
