// Package onnx runs a BERT model on ONNX Runtime, through its C API and without cgo.
// A fault in that library ends the process, so only a child process should open it.
package onnx

import (
	"errors"
	"fmt"
	"runtime"
	"unsafe"
)

// apiVersion is that of ONNX Runtime 1.17. Later ones serve it too.
const apiVersion = 17

// The places of functions in OrtApi, which never change: see onnxruntime_c_api.h.
const (
	getErrorMessage        = 2
	createEnv              = 3
	disableTelemetryEvents = 6
	createSession          = 7
	run                    = 9
	createSessionOptions   = 10
	disableMemPattern      = 17
	setIntraOpNumThreads   = 24
	createTensorWithData   = 49
	getTensorMutableData   = 51
	createCPUMemoryInfo    = 69
	releaseStatus          = 93
	releaseValue           = 96
)

// Values of that header's enums.
const (
	logFatal        = 4
	typeInt64       = 7
	deviceAllocator = 0
	defaultMemory   = 0
)

// Session is a loaded model. It lasts as long as the process, and is safe for concurrent use.
type Session struct {
	// Version is the library's.
	Version string

	api             *[releaseValue + 1]uintptr
	session, memory uintptr
}

// Open loads the library, and a model into it.
func Open(library, model string) (*Session, error) {
	getAPIBase, err := lookUp(library, "OrtGetApiBase")
	if err != nil {
		return nil, err
	}
	base := at[struct{ getAPI, getVersion uintptr }](call(getAPIBase))
	s := &Session{Version: text(call(base.getVersion)), api: at[[releaseValue + 1]uintptr](call(base.getAPI, apiVersion))}
	if s.api == nil {
		return nil, fmt.Errorf("it is version %s, and 1.%d or later is needed", s.Version, apiVersion)
	}
	var env, options uintptr
	if err := errors.Join(
		s.do(createEnv, logFatal, uintptr(unsafe.Pointer(cString("porthole"))), uintptr(unsafe.Pointer(&env))),
		s.do(createSessionOptions, uintptr(unsafe.Pointer(&options))),
		s.do(createCPUMemoryInfo, deviceAllocator, defaultMemory, uintptr(unsafe.Pointer(&s.memory))),
	); err != nil {
		return nil, err
	}
	return s, errors.Join(
		s.do(disableTelemetryEvents, env),
		// Each run stays on its caller's thread, so the library has no threads of its own to spin.
		s.do(setIntraOpNumThreads, options, 1),
		// A pattern would be kept for each length of text.
		s.do(disableMemPattern, options),
		s.do(createSession, env, uintptr(cPath(model)), options, uintptr(unsafe.Pointer(&s.session))),
	)
}

var (
	inputNames = [...]*byte{cString("input_ids"), cString("attention_mask"), cString("token_type_ids")}
	outputName = cString("last_hidden_state")
)

// Run gives the last hidden states of one text's tokens, each of the model's width, end to end.
func (s *Session) Run(ids []int64, width int) ([]float32, error) {
	// The tensors point into data until they are released.
	n := len(ids)
	data := make([]int64, len(inputNames)*n)
	var pinner runtime.Pinner
	pinner.Pin(&data[0])
	defer pinner.Unpin()
	for i, id := range ids {
		data[i], data[n+i] = id, 1
	}
	shape := [...]int64{1, int64(n)}
	var inputs [len(inputNames)]uintptr
	for i := range inputs {
		if err := s.do(createTensorWithData, s.memory, uintptr(unsafe.Pointer(&data[i*n])), uintptr(8*n),
			uintptr(unsafe.Pointer(&shape)), uintptr(len(shape)), typeInt64, uintptr(unsafe.Pointer(&inputs[i]))); err != nil {
			return nil, err
		}
		defer call(s.api[releaseValue], inputs[i])
	}
	var output, states uintptr
	if err := s.do(run, s.session, 0, uintptr(unsafe.Pointer(&inputNames)), uintptr(unsafe.Pointer(&inputs)), uintptr(len(inputs)),
		uintptr(unsafe.Pointer(&outputName)), 1, uintptr(unsafe.Pointer(&output))); err != nil {
		return nil, err
	}
	defer call(s.api[releaseValue], output)
	if err := s.do(getTensorMutableData, output, uintptr(unsafe.Pointer(&states))); err != nil {
		return nil, err
	}
	return append([]float32(nil), unsafe.Slice(at[float32](states), n*width)...), nil
}

// do calls a function that returns a status. The directive keeps what the arguments point to in place meanwhile.
//
//go:uintptrescapes
func (s *Session) do(function int, args ...uintptr) error {
	status := call(s.api[function], args...)
	if status == 0 {
		return nil
	}
	defer call(s.api[releaseStatus], status)
	return errors.New(text(call(s.api[getErrorMessage], status)))
}

// at is the value at an address in the library's memory.
func at[T any](address uintptr) *T { return *(**T)(unsafe.Pointer(&address)) }

func cString(s string) *byte { return &append([]byte(s), 0)[0] }

func text(address uintptr) string {
	var s []byte
	for ; *at[byte](address) != 0; address++ {
		s = append(s, *at[byte](address))
	}
	return string(s)
}
