// Package minilm names the files of the built-in model, and checks and downloads them.
package minilm

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"

	"porthole/internal/base/fault"
)

const (
	// Name is the model's, and that of its folder.
	Name = "all-MiniLM-L6-v2"
	// Width is the length of its vectors.
	Width = 384
	// MaxTokens is where sentence-transformers cuts a text for it.
	MaxTokens = 256
)

// File is one of the model's files.
type File struct {
	name   string
	size   int64
	sha256 string
}

// The files, as the hub names them.
var (
	Weights    = File{"onnx/model_quantized.onnx", 22_972_370, "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"}
	Vocabulary = File{"vocab.txt", 231_508, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"}

	files = []File{Vocabulary, Weights}
)

// In is the file's path under a folder of models.
func (f File) In(dir string) string { return filepath.Join(dir, Name, filepath.FromSlash(f.name)) }

// Present reports whether the files are there, without reading them. It leaves a lack of rights for Verify to name.
func Present(dir string) bool {
	for _, f := range files {
		if _, err := os.Stat(f.In(dir)); err != nil && !os.IsPermission(err) {
			return false
		}
	}
	return true
}

// Verify names the first file that cannot be read or is not the pinned one.
func Verify(dir string) error {
	for _, f := range files {
		if err := f.verify(dir); err != nil {
			return err
		}
	}
	return nil
}

func (f File) verify(dir string) error {
	file, err := os.Open(f.In(dir))
	if err != nil {
		return fault.New(fault.Internal, "The model cannot be read: %v. Let the gateway's user read it.", err)
	}
	defer file.Close()
	if pinned, _ := f.matches(file); !pinned {
		return fault.New(fault.Malformed, "%s is damaged: its SHA-256 is not the pinned one. Run `porthole model pull`, or copy the folder again.", f.In(dir))
	}
	return nil
}

// matches reads no more than shows whether r holds the file.
func (f File) matches(r io.Reader) (bool, error) {
	sum := sha256.New()
	_, err := io.Copy(sum, io.LimitReader(r, f.size+1))
	return hex.EncodeToString(sum.Sum(nil)) == f.sha256, err
}
