package connect

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"porthole/internal/base/fault"
	"porthole/internal/testkit"
)

func TestFor(t *testing.T) {
	for given, want := range map[string]string{"Claude Code": "claude-code", "CLAUDE_DESKTOP": "claude-desktop", "vs-code": "vscode", " Open WebUI\r\n": "openwebui", "lm.studio": "lmstudio"} {
		if got, err := For(given, Target{}); err != nil || got.ID != want {
			t.Errorf("For(%q) = %q, %v; want %s", given, got.ID, err, want)
		}
	}
	for _, given := range []string{"", "claude"} {
		_, err := For(given, Target{})
		testkit.WantFault(t, err, fault.InvalidArgument, "claude-code, claude-desktop", "openwebui")
	}
}

// Each set-up is read back by a real parser of its language.
func TestValuesSurviveQuoting(t *testing.T) {
	for _, token := range []string{"plain-token", `a'b"c\d $HOME $(id) ; !x <&> é` + "`id`\t\x7f\u2028"} {
		target := Target{URL: "http://[::1]:8000/", Token: token, Command: `C:\Program Files\it's\porthole.exe`}
		endpoint, bearer := "http://[::1]:8000/mcp", "Bearer "+token
		for client, want := range map[string]map[string]string{
			"claude-code":    {"6": "porthole", "7": endpoint, "8": "--header", "9": "Authorization: " + bearer},
			"claude-desktop": {"mcpServers.porthole.command": target.Command, "mcpServers.porthole.env.PORTHOLE_TOKEN": token, "mcpServers.porthole.env.PORTHOLE_GATEWAY_URL": "http://[::1]:8000"},
			"cursor":         {"mcpServers.porthole.url": endpoint, "mcpServers.porthole.headers.Authorization": bearer},
			"lmstudio":       {"mcpServers.porthole.url": endpoint, "mcpServers.porthole.headers.Authorization": bearer},
			"vscode":         {"servers.porthole.url": endpoint, "servers.porthole.headers.Authorization": bearer},
			"opencode":       {"mcp.porthole.url": endpoint, "mcp.porthole.headers.Authorization": bearer},
			"codex":          {"mcp_servers.porthole.url": endpoint, "mcp_servers.porthole.http_headers.Authorization": bearer},
		} {
			setup, _ := For(client, target)
			parsed := parse(t, setup)
			for path, value := range want {
				if got := parsed.Get(path).String(); got != value {
					t.Errorf("%s: %s is %q, want %q", client, path, got, value)
				}
			}
		}
	}
}

func parse(t *testing.T, setup Setup) gjson.Result {
	t.Helper()
	var value any
	var err error
	switch setup.Language {
	case "json":
		err = json.Unmarshal([]byte(setup.Text), &value)
	case "toml":
		err = toml.Unmarshal([]byte(setup.Text), &value)
	case "sh":
		var words []byte
		words, err = exec.Command("sh", "-c", strings.Replace(setup.Text, "claude", `printf '%s\n'`, 1)).Output()
		value = strings.Split(string(words), "\n")
	}
	if err != nil {
		t.Fatalf("%s: %v\n%s", setup.ID, err, setup.Text)
	}
	return gjson.Parse(jsonText(value))
}

func TestNoTokenMeansNoHeader(t *testing.T) {
	for _, setup := range All(Target{URL: "http://127.0.0.1:8000"}) {
		if slices.ContainsFunc([]string{"Bearer", "header", "TOKEN"}, func(word string) bool { return strings.Contains(setup.Text, word) }) {
			t.Errorf("%s asks for a token:\n%s", setup.ID, setup.Text)
		}
	}
}

const reranking = `
## Reranking

LibreChat and Open WebUI can rank their own texts with [~/v1/rerank~](api.md#rerank). ~GATEWAY~ is the gateway's address as they
reach it; a name other than ~localhost~ must be [allowed](lab.md#serve-the-network). These settings follow the source of
~@librechat/agents~ 3.2.21 and Open WebUI 0.12.4; the tests do not run either application.

For LibreChat's web search, set ~rerankerType: jina~ under ~webSearch~ in ~librechat.yaml~. It makes no call without a key, so give any word
if the gateway has no token. When a call fails, it logs the error and takes each page's first chunks.

~~~sh
JINA_API_URL=GATEWAY/v1/rerank
JINA_API_KEY=YOUR_TOKEN
~~~

Open WebUI reranks only in hybrid search, and only when a model is named. Leave ~RAG_RELEVANCE_THRESHOLD~ at 0 until you have seen the scores of your own texts.

~~~sh
ENABLE_RAG_HYBRID_SEARCH=true
RAG_RERANKING_ENGINE=external
RAG_RERANKING_MODEL=porthole
RAG_EXTERNAL_RERANKER_URL=GATEWAY/v1/rerank
RAG_EXTERNAL_RERANKER_API_KEY=YOUR_TOKEN
~~~
`

func TestManual(t *testing.T) {
	var manual strings.Builder
	manual.WriteString(strings.ReplaceAll(`<!-- Generated from gateway/internal/door/connect; refresh it with: make docs -->
# Connecting a client

Porthole serves MCP over Streamable HTTP at ~/mcp~. ~porthole connect CLIENT~ and the Connect page of the
[console](console.md) print these set-ups with your address and token filled in. Below, replace ~YOUR_TOKEN~ with
~PORTHOLE_TOKEN~ from ~.env~, or with a token from ~porthole token add~. Keep files that hold a token out of version control.

A client that speaks only stdio runs ~porthole stdio~, as Claude Desktop does below. With ~PORTHOLE_GATEWAY_URL~ set, that
command passes each call to the gateway.
`, "~", "`"))
	for _, s := range All(Target{URL: "http://127.0.0.1:8000", Token: "YOUR_TOKEN"}) {
		fmt.Fprintf(&manual, "\n## %s\n\n`porthole connect %s`\n\n%s\n\n```%s\n%s\n```\n", s.Name, s.ID, s.Where, s.Language, s.Text)
	}
	manual.WriteString(strings.ReplaceAll(reranking, "~", "`"))
	testkit.Golden(t, "../../../../docs/clients.md", manual.String())
}
