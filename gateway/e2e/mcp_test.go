package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"porthole/internal/testkit"
)

func TestOfficialTypeScriptClients(t *testing.T) {
	for _, client := range []string{"sdk", "client", "client-2026"} {
		structured := fmt.Sprint("PORTHOLE_MCP_STRUCTURED=", client != "client")
		t.Run(client+" over stdio", func(t *testing.T) {
			w := newWorld(t, structured)
			node(t, w.env, "mcp.mjs", client, w.site.URL, binary)
		})
		t.Run(client+" over HTTP", func(t *testing.T) {
			w := newWorld(t, "PORTHOLE_TOKEN=sesame", fmt.Sprint("PORTHOLE_MCP_STRUCTURED=", client == "client"))
			node(t, w.env, "mcp.mjs", client, w.site.URL, w.serve().URL+"/mcp")
		})
	}
	t.Run("stdio relayed to a gateway", func(t *testing.T) {
		w := newWorld(t, "PORTHOLE_TOKEN=sesame")
		env := []string{"PORTHOLE_TOKEN=sesame", "PORTHOLE_GATEWAY_URL=" + w.serve().URL + "/mcp"}
		node(t, env, "mcp.mjs", "sdk", w.site.URL, binary)
	})
}

const (
	initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"%s","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`
	callFetch  = `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"fetch","arguments":{"url":"%s"}}}`
)

func TestEveryHandshakeRevisionOverBothTransports(t *testing.T) {
	w := newWorld(t)
	g := w.serve()
	for _, revision := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"} {
		hello, call := fmt.Sprintf(initialize, revision), fmt.Sprintf(callFetch, 1, w.site.URL+"/article")
		g.call(http.MethodPost, "/mcp", hello).want(t, http.StatusOK, `"protocolVersion":"`+revision+`"`)
		g.call(http.MethodPost, "/mcp", call, "Mcp-Protocol-Version: "+revision).want(t, http.StatusOK, fact)

		// Input ends while the call is open, as it does under a shell's pipe.
		cmd := w.command("stdio")
		cmd.Stdin = strings.NewReader(hello + "\n" + call + "\n")
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		testkit.WantText(t, string(out), `"protocolVersion":"`+revision+`"`, fact)
	}
}

func TestStdioSurvivesBadLinesAndAnswersBatches(t *testing.T) {
	w := newWorld(t)
	cmd := w.command("stdio")
	cmd.Stdin = strings.NewReader(strings.Join([]string{
		"\uFEFF" + fmt.Sprintf(initialize, "2025-03-26"), "", "not JSON", strings.Repeat("x", 3_000_000),
		fmt.Sprintf(callFetch, 7, w.site.URL+"/held"), `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`,
		`[{"jsonrpc":"2.0","id":"a","method":"ping"},` + fmt.Sprintf(callFetch, 2, w.site.URL+"/article") + "]",
	}, "\r\n"))
	out, err := cmd.Output()
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	if err != nil || len(lines) != 4 || lines[3][0] != '[' {
		t.Fatalf("%v\n%s", err, out)
	}
	testkit.WantText(t, string(out), `"code":-32700`, "over the limit of 1 MB")
	testkit.WantText(t, lines[3], `"id":"a"`, fact)
}

func TestPlainJSONClientWithASessionIDFromBeforeARestart(t *testing.T) {
	w := newWorld(t)
	got := w.serve().call(http.MethodPost, "/mcp", fmt.Sprintf(callFetch, 1, w.site.URL+"/article"), "Accept: application/json", "Mcp-Session-Id: from-before")
	got.want(t, http.StatusOK, fact)
	if kind := got.header.Get("Content-Type"); kind != "application/json" {
		t.Errorf("answered with %s", kind)
	}
}

func TestOpenCallsFinishAfterSIGTERM(t *testing.T) {
	w := newWorld(t)
	g := w.serve()
	answered := make(chan reply)
	go func() { answered <- g.call(http.MethodPost, "/mcp", fmt.Sprintf(callFetch, 1, w.site.URL+"/held")) }()
	<-w.site.held
	g.call(http.MethodPost, "/mcp", fmt.Sprintf(callFetch, 1, w.site.URL+"/article")).want(t, http.StatusOK, fact) // a second client, same id
	g.Signal(syscall.SIGTERM)
	testkit.Eventually(t, "it begins to stop", func() bool { return strings.Contains(g.log.String(), "stopping") })
	close(w.site.release)
	(<-answered).want(t, http.StatusOK, "released")
}

func TestAPageThatJavaScriptDraws(t *testing.T) {
	testkit.Program(t, "chromium-headless-shell", "chromium")
	w := newWorld(t, "PORTHOLE_RENDERER=auto")
	w.serve().call(http.MethodPost, "/mcp", fmt.Sprintf(callFetch, 1, w.site.URL+"/app")).want(t, http.StatusOK, "High water is at 6:42.", "extractor: browser")
}
