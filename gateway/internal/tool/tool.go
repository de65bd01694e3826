// Package tool is the one way from a door to a job. Whatever the door, a call
// gets the same arguments, deadline, limits, log line and error codes.
package tool

import (
	"context"
	"reflect"
	"strings"

	"porthole/internal/base/fault"
	"porthole/internal/job"
	"porthole/internal/job/args"
)

// Spec describes a tool to models and people.
type Spec struct {
	Name, Title, Description string
	// Icon is the path data of a 24 by 24 line drawing.
	Icon string
	// Writes is true of a tool that saves files.
	Writes bool
	// Resumes is true of a tool whose answer says "complete": false when the same call would go on.
	Resumes bool
	// Subject is the argument that a command line's words fill.
	Subject string
	// Example is a typical call's arguments, as JSON.
	Example  string
	Args     *args.Set
	Response reflect.Type // a struct
}

// Any is a tool whose arguments arrive as JSON.
type Any interface {
	Describe() *Spec
	// Call decodes the arguments and runs the job. A nil error comes with an
	// answer, which may still hold a Failure.
	Call(ctx context.Context, arguments []byte) (job.Answer, *fault.Error)
}

// Tool is a job with request Q and response A.
type Tool[Q any, A job.Answer] struct {
	spec Spec
	run  func(context.Context, Q) (A, error)
	gate *Gate
}

func newTool[Q any, A job.Answer](gate *Gate, spec Spec, run func(context.Context, Q) (A, error)) *Tool[Q, A] {
	spec.Args, spec.Response = args.Of[Q](), reflect.TypeFor[A]().Elem()
	return &Tool[Q, A]{spec: spec, run: run, gate: gate}
}

// Describe implements Any.
func (t *Tool[Q, A]) Describe() *Spec { return &t.spec }

// Call implements Any.
func (t *Tool[Q, A]) Call(ctx context.Context, arguments []byte) (job.Answer, *fault.Error) {
	var request Q
	notes, err := t.spec.Args.Decode(arguments, &request)
	return t.gate.pass(ctx, t.spec.Name, request, func(ctx context.Context) (job.Answer, error) {
		var response A
		if err == nil {
			response, err = t.run(ctx, request)
		}
		if err != nil {
			return nil, withNotes(fault.From(err), notes)
		}
		shared := response.Shared()
		shared.Notes = append(notes, shared.Notes...)
		if failure := response.Failure(); failure != nil {
			shared.Code, shared.Message = failure.Code, failure.Message
		}
		return response, nil
	})
}

// Run is Call for a door that builds the request itself. A zero field takes its default.
func (t *Tool[Q, A]) Run(ctx context.Context, request Q) (A, *fault.Error) {
	result, err := t.gate.pass(ctx, t.spec.Name, request, func(ctx context.Context) (job.Answer, error) {
		if err := t.spec.Args.Check(&request); err != nil {
			return nil, err
		}
		return t.run(ctx, request)
	})
	response, _ := result.(A)
	return response, err
}

// withNotes keeps the news of an unknown argument, which is often the cause.
func withNotes(err *fault.Error, notes []string) *fault.Error {
	noted := *err
	noted.Message = strings.Join(append([]string{err.Message}, notes...), " ")
	return &noted
}

// Text is a call's outcome as a model reads it, with the error if nothing succeeded.
func Text(result job.Answer, err *fault.Error) (text string, failure *fault.Error) {
	if err != nil {
		return job.ErrorLine(err), err
	}
	text = result.Text()
	if notes := result.Shared().Notes; len(notes) > 0 {
		text = "Note: " + strings.Join(notes, "\nNote: ") + "\n" + text
	}
	return text, result.Failure()
}
