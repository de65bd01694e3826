package render

import (
	"fmt"
	"testing"

	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/testkit"
	"porthole/internal/web/guard"
)

func TestWhere(t *testing.T) {
	for text, want := range map[string]string{
		"auto": "{false []}", "OFF": "{true []}", "renderer:9222": "{false [renderer:9222]}",
		"http://a:1/, ws://[::1]:2/devtools/browser/x": "{false [a:1 [::1]:2]}",
		"on": "", "http://renderer": "", "wss://hosted.example:443": "", "a:1,": "", "http://user:pw@a:1": "",
	} {
		var w Where
		if err := w.UnmarshalText([]byte(text)); (err != nil) != (want == "") || err == nil && fmt.Sprint(w) != want {
			t.Errorf("%q: got %v, %v", text, w, err)
		}
	}
}

func TestOff(t *testing.T) {
	cfg := config.Defaults[Config]()
	cfg.Renderer.Off = true
	r := start(t, cfg, testkit.Guard(t))
	mustFail(t, r, "http://site.example/", guard.Public, fault.RendererUnavailable)
	if findings := r.Diagnose(t.Context()); r.Enabled() || r.Ping(t.Context()) == nil || findings[0].Fix != "" || r.Stats() != (Stats{}) {
		t.Errorf("got %+v", findings)
	}
}
