package args

import (
	"reflect"
)

// Check holds a request that was built in Go to the limits that Decode applies.
// A field left at zero takes its default.
func (s *Set) Check(dst any) error {
	request := reflect.ValueOf(dst).Elem()
	for i := range s.Fields {
		f := &s.Fields[i]
		field := request.FieldByIndex(f.index)
		if _, err := f.store(field, asJSON(field)); err != nil {
			return err
		}
	}
	return nil
}

// asJSON gives a field's value as the JSON decoder would have.
func asJSON(v reflect.Value) any {
	if v.IsZero() {
		return nil
	}
	v = reflect.Indirect(v)
	switch typeOf(v.Type()) {
	case Boolean:
		return v.Bool()
	case Integer:
		return float64(v.Int())
	case Number:
		return v.Float()
	case List:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = v.Index(i).Interface()
		}
		return items
	default:
		return v.String()
	}
}
