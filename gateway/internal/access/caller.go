// Package access carries who is calling from a door to the jobs. The packages
// below it check tokens, hold them to their limits and count their calls.
package access

import "context"

// Identity is the holder of a token.
type Identity struct {
	Name  string
	Admin bool
	// OneOfSeveral is true while the gateway has another token, for which this one must leave room.
	OneOfSeveral bool
	// Address is the client's IP address, when it came over a network.
	Address string
	// The token's own limits; zero is the gateway's default.
	RatePerMinute, Concurrency int
}

// Admin is whoever holds PORTHOLE_TOKEN, and any local user where no token is needed.
var Admin = Identity{Name: "admin", Admin: true}

type key struct{}

// With returns a context that acts for who.
func With(ctx context.Context, who Identity) context.Context {
	return context.WithValue(ctx, key{}, who)
}

// From returns who a context acts for. Without a door's word that is nobody: the zero Identity.
func From(ctx context.Context) Identity {
	who, _ := ctx.Value(key{}).(Identity)
	return who
}
