// Package dropin holds what the drop-in APIs share. Each, in a package below
// this one, lets a program written for another service work against Porthole.
package dropin

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"porthole/internal/base/fault"
	"porthole/internal/base/spell"
	"porthole/internal/door"
	"porthole/internal/job/args"
)

// Options is a request's JSON body.
type Options = map[string]any

// Vendor is how one service words its errors.
type Vendor struct {
	// Failure gives an error's status and body.
	Failure func(*fault.Error) (status int, body any)
	// Token, when set, finds a token that did not come in a header.
	Token func(*http.Request) (string, *fault.Error)
}

// Refuse answers with an error in the vendor's form.
func (v Vendor) Refuse(w http.ResponseWriter, err *fault.Error) {
	status, body := v.Failure(err)
	door.SetRetryAfter(w, err)
	door.WriteJSON(w, status, body)
}

// Route serves one endpoint that takes and gives JSON.
func (v Vendor) Route(pattern string, serve func(context.Context, Options) (any, error)) door.Route {
	return door.Route{Pattern: pattern, Refuse: v.Refuse, Token: v.Token, Handler: func(w http.ResponseWriter, r *http.Request) {
		body, refusal := door.ReadBody(r)
		if refusal != nil {
			v.Refuse(w, refusal)
			return
		}
		options, err := args.Object(body)
		var reply any
		if err == nil {
			reply, err = serve(r.Context(), options)
		}
		if err != nil {
			v.Refuse(w, fault.From(err))
			return
		}
		door.WriteJSON(w, http.StatusOK, reply)
	}}
}

// RefuseOthers refuses the vendor's other endpoints under prefix, and names those that exist.
func (v Vendor) RefuseOthers(prefix, served string) door.Route {
	return v.Route(prefix, func(context.Context, Options) (any, error) {
		return nil, fault.New(fault.NotFound, "Porthole serves only %s here.", served)
	})
}

// Contract is the options of one endpoint: those that T declares are honoured.
type Contract[T any] struct {
	honoured *args.Set
	neutral  map[string][]string
}

// NewContract also takes the options that change nothing here: "name" with any
// value, or "name=a|b" with those. Any other option is harmless only when it is off or empty.
func NewContract[T any](neutral ...string) Contract[T] {
	c := Contract[T]{honoured: args.Of[T](), neutral: map[string][]string{}}
	for _, entry := range neutral {
		name, values, _ := strings.Cut(entry, "=")
		c.neutral[spell.Fold(name)] = strings.FieldsFunc(values, func(r rune) bool { return r == '|' })
	}
	return c
}

// Read decodes the options, and returns a sentence for each that cannot be honoured as given.
func (c Contract[T]) Read(options Options) (request T, shortfalls []string, err error) {
	known := Options{}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		if c.honoured.Has(name) {
			known[name] = options[name]
		} else if !c.isNeutral(name, options[name]) {
			shortfalls = append(shortfalls, fmt.Sprintf("Porthole does not support the option %.60q.", name))
		}
	}
	clamped, err := c.honoured.DecodeObject(known, &request)
	return request, append(shortfalls, clamped...), err
}

// Strict is Read for a vendor whose answer has no place for a warning.
func (c Contract[T]) Strict(options Options) (T, error) {
	request, shortfalls, err := c.Read(options)
	if err == nil && len(shortfalls) > 0 {
		first, _, _ := strings.Cut(shortfalls[0], "; used")
		err = fault.New(fault.InvalidArgument, "%s. Leave it out, or change it.", strings.TrimSuffix(first, "."))
	}
	return request, err
}

func (c Contract[T]) isNeutral(name string, value any) bool {
	spelled := strings.ToLower(fmt.Sprint(value))
	accepted, listed := c.neutral[spell.Fold(name)]
	if !listed {
		accepted = []string{"false", "0", "[]", "map[]"}
	}
	return value == nil || spelled == "" || len(accepted) == 0 || slices.Contains(accepted, spelled)
}
