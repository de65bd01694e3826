//go:build !windows && !static

package onnx

import (
	"unsafe"

	"github.com/ebitengine/purego"
)

func lookUp(library, name string) (uintptr, error) {
	handle, err := purego.Dlopen(library, purego.RTLD_LAZY|purego.RTLD_LOCAL)
	if err != nil {
		return 0, err
	}
	return purego.Dlsym(handle, name)
}

func cPath(path string) unsafe.Pointer { return unsafe.Pointer(cString(path)) }
