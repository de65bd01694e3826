// Package args derives a tool's schema, flags and lenient decoder from its
// request struct, so that each argument is declared once:
//
//	MaxResults int `json:"max_results" default:"10" min:"1" max:"50" help:"Results wanted."`
//
// A field is a string, bool, int, float64, []string, or a pointer to a scalar
// where zero differs from unset. A []any is a list whose entries, empty ones too,
// stay as they were sent. The other tags are:
//
//	enum      the values, a comma list, matched in any letter case
//	alias     other names that models use for the argument, a comma list
//	synonyms  other words for enum values, as in "d=day,w=week"
//	split     "true" on a list whose one string may hold several, parted by commas
//	required  "true" when the schema should demand it
//
// On a list, max limits the number of entries; on a string, its code points.
package args

import (
	"reflect"
	"strconv"
	"strings"

	"porthole/internal/base/spell"
)

// Type is an argument's JSON Schema type.
type Type string

// The types.
const (
	String  Type = "string"
	Boolean Type = "boolean"
	Integer Type = "integer"
	Number  Type = "number"
	List    Type = "array"
)

// Field describes one argument.
type Field struct {
	Name, Help, Default string
	Type                Type
	Enum                []string
	Min, Max            *float64
	Required            bool

	index    []int
	split    bool
	verbatim bool // a []any
	synonyms map[string]string
	// plural is the list that takes several of this argument, as urls is to url.
	plural string
}

// Set is the arguments of one request struct.
type Set struct {
	Fields []Field
	byName map[string]*Field // by folded name or alias
}

// Of reads the tags of the request struct T.
func Of[T any]() *Set {
	set := &Set{byName: map[string]*Field{}}
	var aliases [][]string
	for _, f := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name != "" && name != "-" {
			set.Fields = append(set.Fields, newField(name, f))
			aliases = append(aliases, append(commaList(f.Tag.Get("alias")), name))
		}
	}
	for i, names := range aliases {
		for _, name := range names {
			set.byName[spell.Fold(name)] = &set.Fields[i]
		}
	}
	for _, list := range set.Fields {
		one := strings.TrimSuffix(strings.Replace(list.Name, "ies", "ys", 1), "s")
		if f := set.byName[spell.Fold(one)]; list.Type == List && f != nil && f.Type == String {
			f.plural = list.Name
		}
	}
	return set
}

func newField(name string, f reflect.StructField) Field {
	field := Field{
		Name: name, Help: f.Tag.Get("help"), Default: f.Tag.Get("default"), Type: typeOf(f.Type),
		Enum: commaList(f.Tag.Get("enum")), Min: bound(f.Tag.Get("min")), Max: bound(f.Tag.Get("max")),
		Required: f.Tag.Get("required") == "true",
		index:    f.Index, split: f.Tag.Get("split") == "true", synonyms: map[string]string{},
		verbatim: f.Type == reflect.TypeFor[[]any](),
	}
	for _, value := range field.Enum {
		field.synonyms[spell.Fold(value)] = value
	}
	for _, pair := range commaList(f.Tag.Get("synonyms")) {
		word, value, _ := strings.Cut(pair, "=")
		field.synonyms[spell.Fold(word)] = value
	}
	return field
}

func typeOf(t reflect.Type) Type {
	switch t.Kind() {
	case reflect.Pointer:
		return typeOf(t.Elem())
	case reflect.Bool:
		return Boolean
	case reflect.Int:
		return Integer
	case reflect.Float64:
		return Number
	case reflect.Slice:
		return List
	default:
		return String
	}
}

func bound(tag string) *float64 {
	if n, err := strconv.ParseFloat(tag, 64); err == nil {
		return &n
	}
	return nil
}

func commaList(s string) []string {
	if s == "" {
		return nil
	}
	return strings.Split(s, ",")
}

func (s *Set) names() []string {
	names := make([]string, len(s.Fields))
	for i, f := range s.Fields {
		names[i] = f.Name
	}
	return names
}
