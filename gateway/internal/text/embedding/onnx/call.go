//go:build !static

package onnx

import "github.com/ebitengine/purego"

// Loadable says that this build can load a library.
const Loadable = true

func call(function uintptr, args ...uintptr) uintptr {
	result, _, _ := purego.SyscallN(function, args...)
	return result
}
