// Package connect writes each MCP client's set-up. The console, "porthole
// connect" and the manual all show what it gives.
package connect

import (
	"strings"

	"porthole/internal/base/fault"
	"porthole/internal/base/spell"
)

// Target is the gateway that a client should reach.
type Target struct {
	// URL is the gateway's base address, without /mcp.
	URL string
	// Token is empty when none is needed.
	Token string
	// Command is the path of the porthole command, for stdio-only clients.
	// Empty means that it is not known, and gives a path to be replaced.
	Command string
}

// Setup is what to give one client.
type Setup struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Where says in which file or screen Text belongs.
	Where string `json:"where"`
	// Language is sh, json, toml or text.
	Language string `json:"language"`
	// Text has no final newline.
	Text string `json:"text"`
}

// All gives every client's set-up.
func All(t Target) []Setup {
	t.URL = strings.TrimRight(t.URL, "/")
	return []Setup{claudeCode(t), claudeDesktop(t), cursor(t), vsCode(t), codex(t), openCode(t), lmStudio(t), openWebUI(t)}
}

// For gives the set-up of the client with that ID, in any letter case and with any separators.
func For(client string, t Target) (Setup, error) {
	var ids []string
	for _, setup := range All(t) {
		if spell.Fold(setup.ID) == spell.Fold(client) {
			return setup, nil
		}
		ids = append(ids, setup.ID)
	}
	return Setup{}, fault.New(fault.InvalidArgument, "There is no set-up for %q. The clients are: %s.", client, strings.Join(ids, ", "))
}

func (t Target) endpoint() string { return t.URL + "/mcp" }

func (t Target) bearer() string { return "Bearer " + t.Token }

func (t Target) headers() map[string]string {
	if t.Token == "" {
		return nil
	}
	return map[string]string{"Authorization": t.bearer()}
}
