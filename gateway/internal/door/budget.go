package door

import (
	"net/http"

	"porthole/internal/access"
	"porthole/internal/base/budget"
)

// WithinBudget makes each request one call of the budget, which so counts an answer until it has been written.
func WithinBudget(b *budget.Budget, routes []Route) []Route {
	for i, route := range routes {
		routes[i].Handler = func(w http.ResponseWriter, r *http.Request) {
			who := access.From(r.Context())
			ctx, end := b.Begin(r.Context(), who.Name, !who.OneOfSeveral)
			defer end()
			route.Handler(w, r.WithContext(ctx))
		}
	}
	return routes
}
