package door

import (
	"net/http"

	"porthole/internal/access"
	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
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
		if route.Token != nil {
			// Bodies that are searched for a token belong to nobody yet, and share one account.
			routes[i].Token = func(r *http.Request) (string, *fault.Error) {
				ctx, end := b.Begin(r.Context(), "", false)
				defer end()
				counted := r.WithContext(ctx)
				secret, err := route.Token(counted)
				r.Body = counted.Body
				return secret, err
			}
		}
	}
	return routes
}
