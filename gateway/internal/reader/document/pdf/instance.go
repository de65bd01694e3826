package pdf

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly/imports"
	"github.com/tetratelabs/wazero/api"
)

// scratchSize holds what one call writes back: a box, a font's name, a title.
const scratchSize = 4096

// instance is one sandbox with one file open in it. It calls pdfium's C
// functions directly, since go-pdfium's wrappers allocate in the sandbox on
// every call and we make a few calls for each character.
type instance struct {
	sandbox pdfium.Pdfium
	memory  interface {
		Read(offset, size uint32) ([]byte, bool)
		Write(offset uint32, data []byte) bool
	}
	// function finds an export. Its result panics with a trap if the engine fails.
	function func(name string) function
	// callLong is call for the functions that have more than six arguments and no result. It overwrites them.
	callLong func(name string, args ...uint64)
	scratch  uint64
	document uint64
}

// function takes and returns C integers, pointers and the bits of floats.
type function func(a, b, c, d, e, f uint64) uint64

// trap is a failure inside the sandbox, after which the instance is of no use.
type trap struct{ error }

// catch, deferred, turns a trap into an error.
func catch(err *error) {
	switch p := recover().(type) {
	case nil:
	case trap:
		*err = p
	default:
		panic(p)
	}
}

var errNoMemory = errors.New("the sandbox is out of memory")

func newInstance(pool pdfium.Pool) (*instance, error) {
	sandbox, err := pool.GetInstanceWithContext(context.Background())
	if err != nil {
		return nil, fmt.Errorf("starting a PDF sandbox: %w", err)
	}
	module := moduleOf(sandbox, imports.NewModule)
	functions := map[string]function{}
	callLong := func(name string, args ...uint64) {
		if err := module.ExportedFunction(name).CallWithStack(context.Background(), args); err != nil {
			panic(trap{err})
		}
	}
	return &instance{sandbox: sandbox, memory: module.Memory(), callLong: callLong, function: func(name string) function {
		if functions[name] == nil {
			export, stack := module.ExportedFunction(name), make([]uint64, 6)
			functions[name] = func(a, b, c, d, e, f uint64) uint64 {
				stack[0], stack[1], stack[2], stack[3], stack[4], stack[5] = a, b, c, d, e, f
				if err := export.CallWithStack(context.Background(), stack); err != nil {
					panic(trap{err})
				}
				return stack[0]
			}
		}
		return functions[name]
	}}, nil
}

// moduleOf reaches the sandbox's module. go-pdfium exports the field but not
// its type, which is therefore inferred from a function that returns one.
func moduleOf[Module any](sandbox pdfium.Pdfium, _ func(api.Module) Module) Module {
	return reflect.ValueOf(sandbox.GetImplementation()).Elem().FieldByName("Module").Interface().(Module)
}

// call is for the functions that return a pointer, and are not called often.
func (in *instance) call(name string, args ...uint64) uint64 {
	var a [6]uint64
	copy(a[:], args)
	return uint64(uint32(in.function(name)(a[0], a[1], a[2], a[3], a[4], a[5])))
}

// number is call for the functions that return an int.
func (in *instance) number(name string, args ...uint64) int {
	return int(int32(in.call(name, args...)))
}

// put copies data into the sandbox.
func (in *instance) put(data []byte) uint64 {
	at := in.call("malloc", uint64(len(data)))
	if at == 0 || !in.memory.Write(uint32(at), data) {
		panic(trap{errNoMemory})
	}
	return at
}

// open loads a file and returns pdfium's error number, or 0.
func (in *instance) open(body []byte) (failure int) {
	in.scratch = in.put(make([]byte, scratchSize))
	in.document = in.call("FPDF_LoadMemDocument", in.put(body), uint64(len(body)), 0)
	if in.document == 0 {
		return max(1, in.number("FPDF_GetLastError"))
	}
	return 0
}

// written is the start of the scratch space, valid until the next call.
func (in *instance) written(size int) []byte {
	data, _ := in.memory.Read(uint32(in.scratch), uint32(size))
	return data
}

// floats reads a structure of up to six C floats from the scratch space.
func (in *instance) floats() (values [6]float32) {
	data := in.written(4 * len(values))
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return values
}

// text calls a function whose last arguments are a buffer for UTF-16 and its size.
func (in *instance) text(name string, args ...uint64) string {
	size := in.number(name, append(args, in.scratch, scratchSize)...)
	if size <= 2 || size > scratchSize {
		return ""
	}
	data := in.written(size)
	units := make([]uint16, size/2-1) // less the terminator
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units))
}
