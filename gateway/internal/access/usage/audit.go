package usage

import (
	"encoding/json"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/base/metrics"
)

// Config turns the audit log on.
type Config struct {
	Audit bool `env:"PORTHOLE_AUDIT_LOG" default:"false" help:"Record each call's token, client, tool and page addresses, but no query, in audit/YYYY-MM.jsonl under the data folder."`
}

type auditEntry struct {
	Time      time.Time  `json:"time"`
	Token     string     `json:"token"`
	Client    string     `json:"client,omitempty"`
	Tool      string     `json:"tool"`
	Addresses []string   `json:"addresses,omitempty"`
	Error     fault.Code `json:"error,omitempty"`
}

// Audit returns an observer that appends a line for each call to the month's file.
func Audit(dataDir string) func(metrics.Call) {
	return func(call metrics.Call) {
		if call.Code == fault.RateLimited || call.Code == fault.Busy {
			return // it did nothing, and a runaway agent must not fill the disk
		}
		entry := auditEntry{Time: time.Now().UTC(), Token: call.Token, Client: call.Client, Tool: call.Tool, Addresses: call.Addresses, Error: call.Code}
		if err := appendLine(filepath.Join(dataDir, "audit", entry.Time.Format("2006-01")+".jsonl"), entry); err != nil {
			slog.Error("the audit log cannot be written", "cause", err)
		}
	}
}

// appendLine makes one write to a file opened for appending, so replicas can share it.
func appendLine(path string, entry auditEntry) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(entry), file.Close())
}
