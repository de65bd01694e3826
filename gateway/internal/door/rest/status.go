package rest

import (
	"net/http"

	"porthole/internal/access/usage"
	"porthole/internal/base/metrics"
	"porthole/internal/door"
	"porthole/internal/job/health"
)

// StatusRoutes serves readiness, the status page's figures, usage and metrics.
func StatusRoutes(monitor *health.Monitor, recorder *metrics.Recorder, counter *usage.Counter) []door.Route {
	return []door.Route{
		// A gateway without SearXNG, Valkey and a browser still reads pages, so one that answers is ready.
		{Pattern: "GET /readyz", Access: door.Open, Handler: func(w http.ResponseWriter, r *http.Request) {
			parts, overall := map[string]health.State{}, "ready"
			for _, part := range monitor.Parts(r.Context()) {
				parts[part.Name] = part.State
				if part.State == health.Down {
					overall = "degraded"
				}
			}
			door.WriteJSON(w, http.StatusOK, map[string]any{"status": overall, "parts": parts})
		}},
		{Pattern: "GET /v1/status", Handler: func(w http.ResponseWriter, r *http.Request) {
			door.WriteJSON(w, http.StatusOK, monitor.Status(r.Context()))
		}},
		{Pattern: "GET /v1/usage", Access: door.Admin, Handler: func(w http.ResponseWriter, r *http.Request) {
			door.WriteJSON(w, http.StatusOK, map[string]any{"tokens": counter.Report(r.Context())})
		}},
		{Pattern: "GET /metrics", Access: door.Admin, Handler: recorder.Handler(monitor.Samples).ServeHTTP},
	}
}
