package args

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/base/spell"
)

// store puts a decoded JSON value, or the default for nil, in the field.
func (f *Field) store(dst reflect.Value, value any) (note string, err error) {
	if f.saysNothing(value) {
		value = nil
	}
	switch {
	case value == nil && f.Required:
		return "", fault.New(fault.InvalidArgument, "%s is required. %s", f.Name, f.Help)
	case value == nil && f.Default == "":
		return "", nil
	case value == nil:
		value = f.Default
	}
	if dst.Kind() == reflect.Pointer {
		dst.Set(reflect.New(dst.Type().Elem()))
		dst = dst.Elem()
	}
	if f.verbatim {
		items := itemsOf(value)
		dst.Set(reflect.ValueOf(items))
		return "", f.checkEntries(len(items))
	}
	if f.Type == List {
		list, err := f.list(value)
		dst.Set(reflect.ValueOf(list))
		return "", err
	}
	text, err := f.scalar(value)
	if err != nil {
		return "", err
	}
	switch f.Type {
	case Integer, Number:
		return f.storeNumber(dst, text)
	case Boolean:
		b, ok := config.ParseBool(text)
		if !ok {
			return "", f.refuse(value, "true or false")
		}
		dst.SetBool(b)
		return "", nil
	default:
		text, err = f.word(text)
		dst.SetString(text)
		return "", err
	}
}

// saysNothing spots "null" and such words where they cannot be a real value.
func (f *Field) saysNothing(value any) bool {
	text, ok := value.(string)
	freeText := f.Type == String && f.Enum == nil
	listOfFreeText := f.Type == List && !f.split
	if !ok || freeText || listOfFreeText {
		return false
	}
	folded := spell.Fold(text)
	_, meaningful := f.synonyms[folded]
	return !meaningful && (folded == "null" || folded == "none" || folded == "undefined")
}

// scalar spells one JSON value as text. A list of one stands for its entry.
func (f *Field) scalar(value any) (string, error) {
	switch v := value.(type) {
	case string:
		return strings.TrimSpace(v), nil
	case float64:
		return formatNumber(v), nil
	case bool:
		return strconv.FormatBool(v), nil
	case []any:
		if len(v) == 1 {
			return f.scalar(v[0])
		}
	}
	if f.Type == List {
		return "", f.refuse(value, "a list of strings")
	}
	if f.plural != "" {
		return "", f.refuse(value, "a single string (give several as "+f.plural+")")
	}
	return "", f.refuse(value, "a single "+string(f.Type))
}

func (f *Field) word(text string) (string, error) {
	if f.Enum != nil {
		if value, ok := f.synonyms[spell.Fold(text)]; ok {
			return value, nil
		}
		return "", f.refuse(text, "one of "+strings.Join(f.Enum, ", "))
	}
	if length := utf8.RuneCountInString(text); f.Type == String && f.Max != nil && float64(length) > *f.Max {
		return "", fault.New(fault.InvalidArgument, "%s has %d characters; the limit is %s. Shorten it.", f.Name, length, formatNumber(*f.Max))
	}
	return text, nil
}

// grouped matches a whole number with thousands separators, such as 20,000.
var grouped = regexp.MustCompile(`^\d{1,3}([,_ ]\d{3})+$`)

func (f *Field) storeNumber(dst reflect.Value, text string) (note string, err error) {
	digits := text
	if f.Type == Integer && grouped.MatchString(text) {
		digits = strings.NewReplacer(",", "", "_", "", " ", "").Replace(text)
	}
	n, err := strconv.ParseFloat(digits, 64)
	switch {
	case err != nil || math.IsNaN(n) || math.IsInf(n, 0):
		return "", f.refuse(text, "a number, written with digits and at most a decimal point")
	case f.Type == Integer && n != math.Trunc(n):
		return "", f.refuse(text, "a whole number")
	}
	low, high := float64(math.MinInt32), float64(math.MaxInt32)
	if f.Min != nil {
		low = *f.Min
	}
	if f.Max != nil {
		high = *f.Max
	}
	if n <= 0 && low > 0 {
		// A model that must fill every argument writes 0 or -1 for one it has no use for.
		_, err = f.store(dst, nil)
		return fmt.Sprintf("%s %.12g is past its limit; used the default.", f.Name, n), err
	}
	clamped := min(max(n, low), high)
	if clamped != n {
		note = fmt.Sprintf("%s %s is past its limit; used %s.", f.Name, strconv.FormatFloat(n, 'g', 12, 64), formatNumber(clamped))
	}
	if f.Type == Integer {
		dst.SetInt(int64(clamped))
	} else {
		dst.SetFloat(clamped)
	}
	return note, nil
}

// itemsOf reads a list, a list sent as a string of JSON, or one value standing for a list.
func itemsOf(value any) []any {
	switch v := value.(type) {
	case []any:
		return v
	case string:
		var items []any
		if err := json.Unmarshal([]byte(v), &items); err == nil && items != nil {
			return items
		}
	}
	return []any{value}
}

func (f *Field) list(value any) ([]string, error) {
	var list []string
	for _, item := range itemsOf(value) {
		if isUnset(item) {
			continue
		}
		text, err := f.scalar(item)
		if err != nil {
			return nil, err
		}
		for _, part := range f.parts(text) {
			part, err = f.word(part)
			if err != nil {
				return nil, err
			}
			list = append(list, part)
		}
	}
	if err := f.checkEntries(len(list)); err != nil {
		return nil, err
	}
	return list, nil
}

func (f *Field) checkEntries(n int) error {
	if f.Max != nil && float64(n) > *f.Max {
		return fault.New(fault.InvalidArgument, "%s has %d entries; the limit is %s. Split them over several calls.", f.Name, n, formatNumber(*f.Max))
	}
	return nil
}

func (f *Field) parts(text string) []string {
	if !f.split {
		return []string{text}
	}
	var parts []string
	for _, part := range strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ';' || r == '\n' }) {
		// Brackets and quotes are what is left of a list written as Python prints it.
		part = strings.Trim(part, " \t\r[]'\"")
		if part != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

func (f *Field) refuse(value any, expected string) error {
	return fault.New(fault.InvalidArgument, "%s must be %s, not %s.", f.Name, expected, quote(value))
}

func formatNumber(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
