package health

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"porthole/internal/base/config"
)

// Memory is the ceiling that PORTHOLE_MEMORY sets, and the pools into which it is parted.
type Memory struct {
	LimitBytes int64  `json:"limit_bytes"`
	Pools      []Pool `json:"pools"`
}

// Pool is the memory for one kind of work: how much work has declared, and how many requests wait for it.
type Pool struct {
	Name      string `json:"name"`
	SizeBytes int64  `json:"size_bytes"`
	HeldBytes int64  `json:"held_bytes"`
	Waiting   int    `json:"waiting"`
}

func (m *Monitor) memory() Memory {
	memory := Memory{LimitBytes: m.parts.MemoryLimit}
	for _, use := range m.parts.Budget.Uses() {
		memory.Pools = append(memory.Pools, Pool{use.Name, use.Size, use.Held, use.Waiting})
	}
	slices.SortFunc(memory.Pools, func(a, b Pool) int { return cmp.Compare(a.Name, b.Name) })
	return memory
}

func (m *Monitor) showMemory(context.Context) []Check {
	detail := fmt.Sprintf("up to %s for the gateway and its child processes (PORTHOLE_MEMORY)", config.Bytes(m.parts.MemoryLimit))
	return []Check{{Name: "memory", Verdict: Pass, Detail: detail}}
}
