package testkit

import "porthole/internal/base/budget"

// Held is the memory that work has declared to the budget.
func Held(b *budget.Budget) (total int64) {
	for _, use := range b.Uses() {
		total += use.Held
	}
	return total
}
