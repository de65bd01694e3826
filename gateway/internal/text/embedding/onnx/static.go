//go:build static

package onnx

import (
	"errors"
	"unsafe"
)

// Loadable is false under the tag static, which leaves out purego: importing that ties a Linux binary to glibc.
const Loadable = false

func lookUp(string, string) (uintptr, error) { return 0, errors.ErrUnsupported }

func call(uintptr, ...uintptr) uintptr { panic(errors.ErrUnsupported) }

func cPath(string) unsafe.Pointer { return nil }
