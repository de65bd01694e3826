package token

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
)

// formatVersion is that of tokens.json. Raising it needs a migration from every earlier one.
const formatVersion = 1

type file struct {
	Version int      `json:"version"`
	Tokens  []Record `json:"tokens"`
}

// read returns no records when the file does not exist.
func read(path string) ([]Record, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var f file
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &f); err != nil {
		return nil, fmt.Errorf("%s is damaged; restore it from a backup, or delete it and add the tokens again: %w", path, err)
	}
	if f.Version != formatVersion {
		return nil, fmt.Errorf("%s has format version %d and this release reads %d; upgrade Porthole", path, f.Version, formatVersion)
	}
	return f.Tokens, nil
}

// update changes the file under a lock, and replaces it whole so that no reader sees half.
func update(path string, change func([]Record) ([]Record, error)) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return fmt.Errorf("making the data folder (PORTHOLE_DATA_DIR): %w", err)
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("locking the tokens' file: %w", err)
	}
	defer lock.Close()
	records, err := read(path)
	if err == nil {
		records, err = change(records)
	}
	if err != nil {
		return err
	}
	data, err := json.MarshalIndent(file{formatVersion, records}, "", "  ")
	if err != nil {
		return fmt.Errorf("encoding the tokens: %w", err)
	}
	if err := atomic.WriteFile(path, bytes.NewReader(append(data, '\n'))); err != nil {
		return fmt.Errorf("saving the tokens: %w", err)
	}
	return nil
}
