// Package config fills settings structs from the environment, then a .env
// file, then their defaults.
//
// Each package declares its own settings as tagged fields:
//
//	Timeout time.Duration `env:"PORTHOLE_CALL_TIMEOUT" default:"55s" min:"10ms" help:"What it limits."`
//
// The other tags are max, enum (a comma list) and secret:"true". A field may be
// a string, bool, int, float64, time.Duration, an encoding.TextUnmarshaler such
// as Bytes, or a slice of these, written as a comma list. An untagged struct
// field is searched for more settings. An empty value counts as unset.
//
// Two tags arrange the manual: section starts a heading, and common lists the
// settings under a field that most operators need.
package config

import (
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/viper"
)

// Setting describes one variable, for the manual and for error messages.
type Setting struct {
	Name, Default, Help string
	Min, Max            string
	Enum                []string
	Secret              bool
	// Section is set on the first setting under a field with a section tag.
	Section string
	// Common is set on a setting that a common tag lists.
	Common bool

	field reflect.Value
}

// Validator is a settings struct with rules that span its fields. The error
// names the variables concerned.
type Validator interface{ Validate() error }

// Load fills the struct that dst points to and reports every bad value at once,
// and for a Namespace every unknown name. An empty envFile means that there is none.
func Load(dst any, envFile string) error {
	v := viper.New()
	v.AutomaticEnv()
	if envFile != "" {
		if err := readEnvFile(v, envFile); err != nil {
			return err
		}
	}
	var unknown error
	if namespace, ok := dst.(Namespace); ok {
		unknown = checkNames(namespace, v)
	}
	return errors.Join(unknown, fill(dst, v.GetString))
}

// Defaults returns a settings struct as it is when nothing is set.
func Defaults[T any]() T {
	var cfg T
	if err := fill(&cfg, func(string) string { return "" }); err != nil {
		panic(err) // a default in the source is wrong
	}
	return cfg
}

// Describe lists the settings of the struct that dst points to, in its order.
func Describe(dst any) []Setting {
	settings, _ := walk(reflect.ValueOf(dst).Elem())
	return settings
}

func fill(dst any, lookup func(name string) string) error {
	settings, validators := walk(reflect.ValueOf(dst).Elem())
	var errs []error
	for _, s := range settings {
		text := strings.TrimSpace(lookup(s.Name))
		if text == "" {
			text = s.Default
		}
		if text != "" {
			errs = append(errs, s.set(text))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	for _, v := range validators {
		errs = append(errs, v.Validate())
	}
	return errors.Join(errs...)
}

func walk(v reflect.Value) (settings []Setting, validators []Validator) {
	for i := range v.NumField() {
		f := v.Type().Field(i)
		var found []Setting
		if name := f.Tag.Get("env"); name != "" {
			found = []Setting{{
				Name: name, Default: f.Tag.Get("default"), Help: f.Tag.Get("help"),
				Min: f.Tag.Get("min"), Max: f.Tag.Get("max"), Enum: splitList(f.Tag.Get("enum")),
				Secret: f.Tag.Get("secret") == "true", field: v.Field(i),
			}}
		} else if f.IsExported() && f.Type.Kind() == reflect.Struct {
			inner, innerValidators := walk(v.Field(i))
			found, validators = inner, append(validators, innerValidators...)
		}
		if section := f.Tag.Get("section"); section != "" {
			found[0].Section = section
		}
		common := splitList(f.Tag.Get("common"))
		for _, s := range found {
			s.Common = s.Common || slices.Contains(common, s.Name)
			settings = append(settings, s)
		}
	}
	if validator, ok := v.Addr().Interface().(Validator); ok {
		validators = append(validators, validator)
	}
	return settings, validators
}
