package config

import (
	"encoding"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// Bytes is a size, written like "512KB", "50MB" or "1GiB".
type Bytes int64

// UnmarshalText reads a size.
func (b *Bytes) UnmarshalText(text []byte) error {
	n, err := humanize.ParseBytes(string(text))
	if err != nil || n > math.MaxInt64 {
		return errors.New("a size such as 512KB or 50MB")
	}
	*b = Bytes(n)
	return nil
}

func (b Bytes) String() string { return humanize.Bytes(uint64(max(b, 0))) }

// set parses text into the setting's field.
func (s Setting) set(text string) error {
	expected := s.parse(s.field, text)
	if expected == nil {
		expected = s.checkRange()
	}
	switch {
	case expected == nil:
		return nil
	case s.Secret:
		return fmt.Errorf("%s: expected %w", s.Name, expected)
	}
	return fmt.Errorf("%s=%q: expected %w", s.Name, text, expected)
}

// parse stores text in v. Its error, like that of an UnmarshalText used for a
// setting, is the form that was expected.
func (s Setting) parse(v reflect.Value, text string) error {
	switch target := v.Addr().Interface().(type) {
	case encoding.TextUnmarshaler:
		return target.UnmarshalText([]byte(text))
	case *time.Duration:
		d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
		*target = d
		return expect(err == nil && d >= 0, "a duration with its unit, such as 500ms, 30s or 2h")
	case *bool:
		value, ok := ParseBool(text)
		*target = value
		return expect(ok, "true or false")
	case *int:
		n, err := strconv.Atoi(text)
		*target = n
		return expect(err == nil && n >= 0, "a whole number, 0 or more")
	case *float64:
		f, err := strconv.ParseFloat(text, 64)
		*target = f
		return expect(err == nil && f >= 0 && !math.IsInf(f, 0), "a number such as 0.5")
	}
	if v.Kind() == reflect.Slice {
		return s.parseList(v, splitList(text))
	}
	if len(s.Enum) > 0 {
		text = strings.ToLower(text)
	}
	v.SetString(text)
	return expect(len(s.Enum) == 0 || slices.Contains(s.Enum, text), "one of "+strings.Join(s.Enum, ", "))
}

func (s Setting) parseList(v reflect.Value, items []string) error {
	v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	for i, item := range items {
		if err := s.parse(v.Index(i), item); err != nil {
			return fmt.Errorf("a comma list, each entry %w", err)
		}
	}
	return nil
}

func (s Setting) checkRange() error {
	if s.Min != "" && number(s.field) < s.bound(s.Min) {
		return errors.New("at least " + s.Min)
	}
	return expect(s.Max == "" || number(s.field) <= s.bound(s.Max), "at most "+s.Max)
}

// bound reads a min or max tag, which is written like the value itself.
func (s Setting) bound(text string) float64 {
	v := reflect.New(s.field.Type()).Elem()
	if err := s.parse(v, text); err != nil {
		panic(fmt.Sprintf("%s: bound %q: expected %v", s.Name, text, err))
	}
	return number(v)
}

func number(v reflect.Value) float64 {
	if v.CanInt() {
		return float64(v.Int())
	}
	return v.Float()
}

func expect(ok bool, form string) error {
	if ok {
		return nil
	}
	return errors.New(form)
}

// ParseBool reads yes and no in the ways that people and models write them.
func ParseBool(text string) (value, ok bool) {
	switch strings.ToLower(text) {
	case "true", "yes", "on", "1":
		return true, true
	case "false", "no", "off", "0":
		return false, true
	}
	return false, false
}

func splitList(text string) []string {
	var items []string
	for item := range strings.SplitSeq(text, ",") {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}
