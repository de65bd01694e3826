package quota

import (
	"testing"
	"time"

	"porthole/internal/access"
	"porthole/internal/base/fault"
	"porthole/internal/base/kv"
	"porthole/internal/testkit"
)

func limiter(t *testing.T, valkeyURL string) *Limiter {
	client, err := kv.New(kv.Config{URL: valkeyURL, Timeout: time.Second})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return New(Config{RatePerMinute: 4, Concurrency: 2}, client, time.Minute)
}

// holdsLimits spreads one token's calls over two gateways, which may be the same.
func holdsLimits(t *testing.T, one, two *Limiter) {
	runaway := access.Identity{Name: "runaway"}
	admit := func(l *Limiter, who access.Identity) func() {
		t.Helper()
		release, err := l.Admit(t.Context(), who)
		if err != nil {
			t.Fatal(err)
		}
		return release
	}
	first, second := admit(one, runaway), admit(one, runaway)
	_, err := two.Admit(t.Context(), runaway)
	testkit.WantFault(t, err, fault.RateLimited, "2 calls running")
	first()
	second()
	admit(two, runaway)()
	admit(two, runaway)()
	_, err = one.Admit(t.Context(), runaway)
	testkit.WantFault(t, err, fault.RateLimited, "4 calls a minute")
	if wait := fault.From(err).RetryAfter; wait < 1 || wait > 16 {
		t.Errorf("told to wait %d s", wait)
	}
	for range 10 {
		admit(one, access.Admin)
		admit(two, access.Identity{Name: "trusted", RatePerMinute: 100, Concurrency: 100})
	}
}

func TestLimitsHoldAcrossReplicas(t *testing.T) {
	url := "valkey://" + testkit.Valkey(t, testkit.FreeAddress(t)).Address
	holdsLimits(t, limiter(t, url), limiter(t, url))
}

func TestLimitsHoldWhenValkeyIsDown(t *testing.T) {
	l := limiter(t, "valkey://"+testkit.FreeAddress(t))
	holdsLimits(t, l, l)
}
