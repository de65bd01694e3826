package embedding

import "time"

// SetWaits shortens the time after which the model's process counts as hung, and as idle.
func (e *Embedder) SetWaits(patience, idle time.Duration) {
	b := e.source.(*builtIn)
	b.patience, b.idle = patience, idle
}

// Turns counts the texts that are with the model's process, and those that wait for it.
func (e *Embedder) Turns() (held int64, waiting int) { return e.source.(*builtIn).turns.Load() }

// Kept counts the texts whose vectors are kept.
func (e *Embedder) Kept() int { return e.kept.Len() }
