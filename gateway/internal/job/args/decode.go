package args

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"porthole/internal/base/fault"
	"porthole/internal/base/spell"
	"porthole/internal/base/untrusted"
)

// maxUnknown is how many unknown arguments an answer names.
const maxUnknown = 10

// Decode reads a JSON object into the request that dst points to. It accepts
// arguments as models really write them, applies the defaults, and returns a
// note for each thing that it clamped or did not know.
func (s *Set) Decode(raw []byte, dst any) (notes []string, err error) {
	given, err := Object(raw)
	if err != nil {
		return nil, err
	}
	return s.DecodeObject(given, dst)
}

// Has reports whether name, in any spelling, is one of the arguments.
func (s *Set) Has(name string) bool { return s.byName[spell.Fold(name)] != nil }

// DecodeObject is Decode for JSON that has been parsed.
func (s *Set) DecodeObject(given map[string]any, dst any) (notes []string, err error) {
	request := reflect.ValueOf(dst).Elem()
	values := make(map[string]any, len(given))
	var unknown []string
	for _, name := range slices.Sorted(maps.Keys(given)) {
		value := given[name]
		f := s.byName[spell.Fold(name)]
		if f == nil {
			unknown = append(unknown, name)
			continue
		}
		switch earlier, repeated := values[f.Name]; {
		case f.isUnset(value):
		case repeated && !reflect.DeepEqual(earlier, value):
			return nil, fault.New(fault.InvalidArgument, "%s is given twice, also as %q, with different values. Give it once.", f.Name, name)
		default:
			values[f.Name] = value
		}
	}
	if len(unknown) > 0 {
		notes = append(notes, s.unknownNote(unknown))
	}
	for i := range s.Fields {
		f := &s.Fields[i]
		note, err := f.store(request.FieldByIndex(f.index), values[f.Name])
		if err != nil {
			return notes, err
		}
		if note != "" {
			notes = append(notes, note)
		}
	}
	return notes, nil
}

// Defaults returns the request T as Decode leaves it when nothing is given.
// Code that calls a job directly starts from it.
func Defaults[T any]() T {
	var request T
	value := reflect.ValueOf(&request).Elem()
	for _, f := range Of[T]().Fields {
		f.Required = false
		if _, err := f.store(value.FieldByIndex(f.index), nil); err != nil {
			panic(err) // a default in the source is wrong
		}
	}
	return request
}

// Object parses the arguments, which some clients send as a string of JSON.
func Object(raw []byte) (map[string]any, error) {
	raw = bytes.TrimSpace(bytes.TrimPrefix(raw, []byte("\uFEFF")))
	if len(raw) == 0 {
		return map[string]any{}, nil
	}
	var parsed any
	err := json.Unmarshal(raw, &parsed)
	if text, ok := parsed.(string); ok {
		err = json.Unmarshal([]byte(text), &parsed)
	}
	given, ok := parsed.(map[string]any)
	if err != nil || !ok && !isUnset(parsed) {
		return nil, fault.New(fault.InvalidArgument, `The arguments must be one JSON object, such as {"name": "value"}.`).Because(err)
	}
	if given == nil {
		given = map[string]any{}
	}
	return given, nil
}

func (f *Field) isUnset(value any) bool {
	_, isList := value.([]any)
	return isUnset(value) && (!f.verbatim || !isList)
}

func isUnset(value any) bool {
	switch v := value.(type) {
	case nil:
		return true
	case string:
		return strings.TrimSpace(v) == ""
	case []any:
		return !slices.ContainsFunc(v, func(item any) bool { return !isUnset(item) })
	}
	return false
}

func (s *Set) unknownNote(unknown []string) string {
	var named []string
	for _, name := range unknown[:min(len(unknown), maxUnknown)] {
		named = append(named, quote(name))
	}
	if more := len(unknown) - len(named); more > 0 {
		named = append(named, fmt.Sprintf("%d more", more))
	}
	return fmt.Sprintf("Unknown argument ignored: %s. This tool takes: %s.", strings.Join(named, ", "), strings.Join(s.names(), ", "))
}

// quote shows a caller's value briefly.
func quote(value any) string {
	encoded, _ := json.Marshal(value) // it came from JSON
	return untrusted.Clip(untrusted.Line(string(encoded)), 60)
}
