package connect

import "cmp"

// name is what every client calls the server.
const name = "porthole"

// server is an entry of a client's JSON file. Each client uses some of the fields.
type server struct {
	Type    string            `json:"type,omitempty"`
	URL     string            `json:"url,omitempty"`
	OAuth   *bool             `json:"oauth,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
}

func (s server) under(key string) string {
	return jsonText(map[string]map[string]server{key: {name: s}})
}

func claudeCode(t Target) Setup {
	text := "claude mcp add --transport http --scope user " + name + " " + shellWord(t.endpoint())
	// --header takes every word after it, so it comes last.
	if t.Token != "" {
		text += " \\\n  --header " + shellWord("Authorization: "+t.bearer())
	}
	return Setup{ID: "claude-code", Name: "Claude Code", Language: "sh", Text: text, Where: "Run this in a terminal; it adds Porthole to all of your projects."}
}

// Claude Desktop's own connectors call from its maker's servers, which cannot
// reach a private gateway, and its file takes only commands.
func claudeDesktop(t Target) Setup {
	env := map[string]string{"PORTHOLE_GATEWAY_URL": t.URL}
	if t.Token != "" {
		env["PORTHOLE_TOKEN"] = t.Token
	}
	return Setup{
		ID: "claude-desktop", Name: "Claude Desktop", Language: "json",
		Where: "Add this to claude_desktop_config.json (Settings > Developer > Edit Config), with the full path of the porthole command on that computer, and restart the app.",
		Text:  server{Command: cmp.Or(t.Command, "/path/to/porthole"), Args: []string{"stdio"}, Env: env}.under("mcpServers"),
	}
}

func cursor(t Target) Setup {
	return Setup{
		ID: "cursor", Name: "Cursor", Language: "json", Where: "Add this to ~/.cursor/mcp.json.",
		Text: server{URL: t.endpoint(), Headers: t.headers()}.under("mcpServers"),
	}
}

func vsCode(t Target) Setup {
	return Setup{
		ID: "vscode", Name: "VS Code", Language: "json", Where: `Add this to the mcp.json that the command "MCP: Open User Configuration" opens.`,
		Text: server{Type: "http", URL: t.endpoint(), Headers: t.headers()}.under("servers"),
	}
}

func codex(t Target) Setup {
	text := "[mcp_servers." + name + "]\nurl = " + tomlString(t.endpoint())
	if t.Token != "" {
		text += "\nhttp_headers = { Authorization = " + tomlString(t.bearer()) + " }"
	}
	return Setup{ID: "codex", Name: "Codex", Language: "toml", Text: text, Where: "Add this to ~/.codex/config.toml."}
}

// This is OpenCode 1's form, which OpenCode 2 also reads; the reverse does not hold.
func openCode(t Target) Setup {
	return Setup{
		ID: "opencode", Name: "OpenCode", Language: "json", Where: "Add this to ~/.config/opencode/opencode.json.",
		Text: server{Type: "remote", URL: t.endpoint(), OAuth: new(false), Headers: t.headers()}.under("mcp"),
	}
}

func lmStudio(t Target) Setup {
	return Setup{
		ID: "lmstudio", Name: "LM Studio", Language: "json", Where: "Add this to mcp.json (the Program tab of the right sidebar > Install > Edit mcp.json).",
		Text: server{URL: t.endpoint(), Headers: t.headers()}.under("mcpServers"),
	}
}

func openWebUI(t Target) Setup {
	auth := "None"
	if t.Token != "" {
		auth = "Bearer\nKey:  " + t.Token
	}
	return Setup{
		ID: "openwebui", Name: "Open WebUI", Language: "text",
		Where: "Enter this as an administrator under Settings > Integrations > Tools > + (External Tools in older versions); Open WebUI's server makes the calls, so in a container it needs an address of the gateway other than 127.0.0.1.",
		Text:  "Type: MCP (Streamable HTTP)\nURL:  " + t.endpoint() + "\nID:   " + name + "\nAuth: " + auth,
	}
}
