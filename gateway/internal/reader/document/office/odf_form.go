package office

import (
	"cmp"
	"strings"

	"porthole/internal/reader/document/blocks"
	"porthole/internal/reader/document/xmltree"
)

// readForms keeps what each control shows, for the place where it is drawn.
func (r *odfReader) readForms(parent *xmltree.Node) {
	for _, n := range parent.Nodes() {
		if n.Is("form") {
			r.readForms(n)
		} else if id := n.Attr("id"); id != "" {
			r.controls[id] = controlValue(n)
		}
	}
}

func controlValue(n *xmltree.Node) string {
	switch n.Name {
	case "checkbox":
		return strings.TrimSpace(blocks.Tick(n.Attr("current-state") == "checked") + " " + n.Attr("label"))
	case "radio":
		return strings.TrimSpace(blocks.Tick(n.Attr("current-selected") == "true") + " " + n.Attr("label"))
	case "listbox":
		var selected []string
		for option := range n.All("option") {
			if option.Attr("current-selected") == "true" {
				selected = append(selected, option.Attr("label"))
			}
		}
		return cmp.Or(strings.Join(selected, ", "), blocks.NotChosen)
	case "combobox":
		return cmp.Or(n.Attr("current-value"), blocks.NotChosen)
	case "fixed-text", "frame":
		return n.Attr("label")
	case "password", "hidden":
		return ""
	}
	return n.Attr("current-value")
}

// fieldValue reads one of Word's legacy check boxes or drop-downs, as LibreOffice saves them.
func fieldValue(n *xmltree.Node) string {
	parameters := map[string]string{}
	var entries []string
	for p := range n.All("param") {
		parameters[p.Attr("name")] = p.Attr("value")
		if p.Attr("name") == "Dropdown_ListEntry" {
			entries = append(entries, p.Attr("value"))
		}
	}
	switch kind := n.Attr("type"); {
	case strings.HasSuffix(kind, "FORMCHECKBOX"):
		return blocks.Tick(parameters["Checkbox_Checked"] == "true")
	case strings.HasSuffix(kind, "FORMDROPDOWN"):
		return chosen(entries, number(parameters["Dropdown_Selected"], len(entries)))
	}
	return ""
}

// contentControl is the state of a content control, or "" if its text says all.
func contentControl(n *xmltree.Node) string {
	switch {
	case n.Attr("checkbox") == "true":
		return blocks.Tick(n.Attr("checked") == "true")
	case n.Attr("showing-place-holder") == "true" && n.Child("list-item") != nil:
		return blocks.NotChosen
	}
	return ""
}
