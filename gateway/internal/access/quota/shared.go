package quota

import (
	"context"
	"crypto/rand"
	"strconv"
	"time"

	"github.com/valkey-io/valkey-go"

	"porthole/internal/access"
)

// admitScript answers 0 to admit, -1 for too many at once, or else the
// milliseconds to wait. The rate key holds the time at which the token's
// allowance will be full again; the calls key holds open calls by expiry.
var admitScript = valkey.NewLuaScript(`
local clock = redis.call('TIME')
local now = clock[1] * 1000 + clock[2] / 1000
local interval, concurrency, lease = 60000 / ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
redis.call('ZREMRANGEBYSCORE', KEYS[2], '-inf', now)
if redis.call('ZCARD', KEYS[2]) >= concurrency then return -1 end
local full = math.max(tonumber(redis.call('GET', KEYS[1]) or 0), now) + interval
local wait = math.floor(full - now - 60000)
if wait > 0 then return wait end
redis.call('SET', KEYS[1], string.format('%.3f', full), 'PX', math.ceil(full - now))
redis.call('ZADD', KEYS[2], now + lease, ARGV[4])
redis.call('PEXPIRE', KEYS[2], lease)
return 0`)

// admitShared admits the call when Valkey does not answer: admitHere has already held it to the limits.
func (l *Limiter) admitShared(ctx context.Context, who access.Identity) (release func(), err error) {
	if !l.valkey.Up() {
		return func() {}, nil
	}
	prefix, call := "porthole:quota:"+who.Name, rand.Text()
	reply, err := l.valkey.Do(ctx, func(ctx context.Context, c valkey.Client) valkey.ValkeyResult {
		return admitScript.Exec(ctx, c, []string{prefix + ":rate", prefix + ":calls"},
			[]string{strconv.Itoa(who.RatePerMinute), strconv.Itoa(who.Concurrency), strconv.FormatInt(l.lease.Milliseconds(), 10), call})
	})
	wait, _ := reply.AsInt64()
	switch {
	case err != nil:
	case wait < 0:
		return nil, tooMany(who)
	case wait > 0:
		return nil, tooFast(who, time.Duration(wait)*time.Millisecond)
	}
	return func() {
		l.valkey.Send(func(b valkey.Builder) valkey.Completed { return b.Zrem().Key(prefix + ":calls").Member(call).Build() })
	}, nil
}
