package tool

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"porthole/internal/access"
	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
	"porthole/internal/base/metrics"
	"porthole/internal/job"
	"porthole/internal/testkit"
)

type schema struct {
	Type, Description string
	Enum, Required    []string
	Items             *schema
	Properties        map[string]schema
}

func TestSchemasAreSnapshottedPlainAndSmall(t *testing.T) {
	size := 0
	for _, spec := range Specs() {
		listed, _ := json.Marshal(map[string]any{"name": spec.Name, "description": spec.Description, "inputSchema": spec.Args.Schema()})
		size += len(listed) + 1
		var indented bytes.Buffer
		if err := json.Indent(&indented, listed, "", "  "); err != nil {
			t.Fatal(err)
		}
		testkit.Golden(t, "testdata/"+spec.Name+".json", indented.String()+"\n")

		// Any keyword beyond these makes some model provider refuse the whole chat.
		var plain schema
		strict := json.NewDecoder(bytes.NewReader(spec.Args.Schema()))
		if strict.DisallowUnknownFields(); strict.Decode(&plain) != nil || len(plain.Properties) == 0 {
			t.Errorf("%s has an unusual keyword, or no properties", spec.Name)
		}
		var example map[string]any
		if err := json.Unmarshal([]byte(spec.Example), &example); err != nil {
			t.Errorf("%s: %v", spec.Name, err)
		}
		for _, name := range append(slices.Collect(maps.Keys(example)), spec.Subject) {
			if plain.Properties[name].Type == "" {
				t.Errorf("%s has no argument %s", spec.Name, name)
			}
		}
	}
	if size > 6000 {
		t.Errorf("the tool list has %d bytes", size)
	}
}

type request struct {
	Do string `json:"do"`
}

type response struct{ job.Common }

func (*response) Text() string          { return "done" }
func (*response) Failure() *fault.Error { return nil }

type anyone struct{}

func (anyone) Admit(context.Context, access.Identity) (func(), error) { return func() {}, nil }

func TestAPanicOrAHangFailsThatCallAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var codes []fault.Code
		gate := NewGate(Config{Timeout: time.Minute, MaxCalls: 1}, budget.New(budget.Config{}), anyone{}, func(c metrics.Call) { codes = append(codes, c.Code) })
		job := newTool(gate, Spec{Name: "job"}, func(ctx context.Context, r request) (*response, error) {
			switch r.Do {
			case "panic":
				panic("secret detail")
			case "hang":
				<-ctx.Done()
			}
			return new(response), ctx.Err()
		})
		var last string
		for _, arguments := range []string{`{"do":"panic"}`, `{"do":"hang"}`, `{"do":{}}`, `{"colour":1}`} {
			last, _ = Text(job.Call(t.Context(), []byte(arguments)))
		}
		if want := []fault.Code{fault.Internal, fault.Timeout, fault.InvalidArgument, ""}; !slices.Equal(codes, want) {
			t.Errorf("got %q", codes)
		}
		if last != "Note: Unknown argument ignored: \"colour\". This tool takes: do.\ndone" {
			t.Errorf("got %q", last)
		}
	})
}

func TestRecordedAddressesHoldNoSecret(t *testing.T) {
	got := recordable([]string{"https://ada:hunter2@example.org/a\nb", "two words", "example.org/?id=7&access_token=abc"})
	if want := []string{"https://example.org/ab", "https://example.org/?id=7&access_token=REDACTED"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
