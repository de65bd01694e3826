package args

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"porthole/internal/base/spell"
)

// property uses only keywords that every model provider accepts: one unusual
// keyword makes some of them refuse the whole chat. Defaults and limits are
// words in the description, as a client would enforce a maximum that we clamp.
type property struct {
	Type        Type      `json:"type,omitempty"`
	Description string    `json:"description,omitempty"`
	Enum        []string  `json:"enum,omitempty"`
	Items       *property `json:"items,omitempty"`
}

// Schema is the JSON Schema of the arguments, with properties in their declared order.
func (s *Set) Schema() json.RawMessage {
	var out bytes.Buffer
	write := func(v any) {
		encoded, _ := json.Marshal(v) // strings and structs of them always encode
		out.Write(encoded)
	}
	var required []string
	out.WriteString(`{"type":"object","properties":{`)
	for i, f := range s.Fields {
		if i > 0 {
			out.WriteByte(',')
		}
		p := property{Type: f.Type, Description: f.Description(), Enum: f.Enum}
		if f.verbatim {
			p.Items = &property{}
		} else if f.Type == List {
			p.Items, p.Enum = &property{Type: String, Enum: f.Enum}, nil
		}
		write(f.Name)
		out.WriteByte(':')
		write(p)
		if f.Required {
			required = append(required, f.Name)
		}
	}
	out.WriteByte('}')
	if required != nil {
		out.WriteString(`,"required":`)
		write(required)
	}
	out.WriteByte('}')
	return out.Bytes()
}

// Description is the help text with the default and the limit that a caller can meet.
func (f Field) Description() string {
	var facts []string
	if f.Default != "" {
		facts = append(facts, "default "+f.Default)
	}
	if f.Max != nil && f.Type != String && !f.split {
		facts = append(facts, "max "+formatNumber(*f.Max))
	}
	switch {
	case len(facts) == 0:
		return f.Help
	case f.Help == "":
		return strings.Join(facts, ", ")
	}
	return f.Help + " (" + strings.Join(facts, ", ") + ")"
}

// Withhold leaves one enum value out of the schema.
// The decoder still accepts it, so that the job can say why it is not offered.
func (s *Set) Withhold(name, value string) {
	f := s.byName[spell.Fold(name)]
	f.Enum = slices.DeleteFunc(f.Enum, func(v string) bool { return v == value })
}
