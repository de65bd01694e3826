package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"porthole/internal/testkit"
	"porthole/internal/text/embedding/minilm"
)

func TestAPulledModelIsFoundByDoctorAndARunningGateway(t *testing.T) {
	model := testkit.Model(t)
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, filepath.Join(model.ModelDir, minilm.Name, strings.SplitN(r.URL.Path, "/", 6)[5]))
	}))
	t.Cleanup(hub.Close)
	data := filepath.Join(t.TempDir(), "data")
	w := newWorld(t, "HF_ENDPOINT="+hub.URL+"/", "PORTHOLE_ONNXRUNTIME="+model.Runtime, "PORTHOLE_DATA_DIR="+data)
	g := w.serve()
	g.call("GET", "/v1/status", "").want(t, 200, `"name":"ranker","state":"off"`, "porthole model pull")

	w.expect(0, minilm.Name, "model", "pull")
	if info, err := os.Stat(data); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the data folder is not private: %v", err)
	}
	w.expect(0, "ok    ranker: all-MiniLM-L6-v2 on ONNX Runtime 1.", "doctor")
	testkit.Eventually(t, "the gateway runs the model", func() bool {
		return strings.Contains(g.call("GET", "/v1/status", "").body, `"name":"ranker","state":"up"`)
	})
}

func TestAMissingModelIsNoFailure(t *testing.T) {
	w := newWorld(t, "HF_ENDPOINT=http://"+testkit.FreeAddress(t))
	w.expect(0, "Run `porthole model pull`", "doctor")
	w.expect(1, "copy the folder", "model", "pull")
	w.expect(2, "unknown command", "model", "pul")
	w.env = append(w.env, "PORTHOLE_RANKER=off")
	w.expect(0, "", "model", "pull", "--if-used")
}
