// Package limits declares how large a document may be, for every format.
package limits

import (
	"errors"

	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/reader/document/worker"
)

// Limits bounds one conversion.
type Limits struct {
	Pages    int          `env:"PORTHOLE_DOCUMENT_MAX_PAGES" default:"5000" min:"1" help:"Most pages in a PDF."`
	Cells    int          `env:"PORTHOLE_DOCUMENT_MAX_CELLS" default:"2000000" min:"1" help:"Most table cells in a CSV, spreadsheet or Office file."`
	Unpacked config.Bytes `env:"PORTHOLE_DOCUMENT_MAX_UNPACKED" default:"200MB" min:"1KB" help:"Most that an Office or EPUB file may unpack to."`
	Memory   config.Bytes `env:"PORTHOLE_DOCUMENT_MEMORY" default:"768MB" min:"400MB" max:"4GB" help:"Highest memory cap of a process that converts a PDF, Office or EPUB file or a large page, within PORTHOLE_MEMORY."`
}

// Exceeded is the refusal for a file past a limit; what completes "The file".
func Exceeded(what, setting string) error {
	return fault.New(fault.TooLarge, "The file %s. Look for a smaller file or an HTML version, or ask the operator to raise %s.", what, setting)
}

// Damaged is the refusal for a file that breaks its format's rules.
func Damaged(format string, cause error) error {
	return fault.New(fault.Malformed, "The %s file is damaged or incomplete. Look for another copy or an HTML version.", format).Because(cause)
}

// OrDamaged is err if that is a refusal of ours, and otherwise says that the file is damaged.
func OrDamaged(format string, err error) error {
	if _, ours := errors.AsType[*fault.Error](err); ours {
		return err
	}
	return Damaged(format, err)
}

// Locked is the refusal for an encrypted file.
func Locked(format string) error {
	return fault.New(fault.Encrypted, "The %s file is encrypted and needs a password or key. Look for an unprotected copy.", format)
}

// OutOfMemory is the refusal for a file whose conversion reached the memory cap.
func (l Limits) OutOfMemory() error {
	return fault.From(Exceeded("needs more than "+l.Memory.String()+" of memory to convert", "PORTHOLE_DOCUMENT_MEMORY")).Because(worker.ErrMemory)
}

// UnpacksTooFar is the refusal for a zip bomb, and for a text as large as one.
func (l Limits) UnpacksTooFar() error {
	return Exceeded("unpacks to more than "+l.Unpacked.String(), "PORTHOLE_DOCUMENT_MAX_UNPACKED")
}
