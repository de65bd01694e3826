package reader

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/base/cache"
	"porthole/internal/reader/document"
	"porthole/internal/web/download"
	"porthole/internal/web/weburl"
)

// keys find a source in the cache.
type keys struct {
	address string
	// shared and personal are its ways in the address's record: for all, and for this token alone.
	shared, personal string
}

func addressKey(u *url.URL) string { return digest(weburl.WithoutAnchor(u).String()) }

func (r *Reader) keysOf(ctx context.Context, src Source) keys {
	shared := digest(src.Selector, r.Guard.Scope(src.From), string(src.Mode), string(src.Render))
	if src.Pictures.Count > 0 {
		shared = digest(shared, fmt.Sprint(src.Pictures))
	}
	return keys{addressKey(src.URL), shared, digest(shared, budget.Token(ctx))}
}

// readPresent gives the page as it is now, as far as its site lets a cache assume.
func (r *Reader) readPresent(ctx context.Context, src Source) (Reading, error) {
	k := r.keysOf(ctx, src)
	notBefore := budget.Began(ctx)
	mayBeCached := !src.Fresh && !src.forFile
	if mayBeCached {
		known := r.addresses.Find(ctx, k.address)
		if reading, ok := r.current(ctx, k, known); ok {
			return reading, nil
		}
		notBefore = known.Since
	}
	return r.loads.Do(ctx, k.address+k.shared, notBefore, func(ctx context.Context, outlive func(bool)) (Reading, error) {
		known := r.addresses.Find(ctx, k.address)
		if mayBeCached { // another call may have just read it
			if reading, ok := r.current(ctx, k, known); ok {
				return reading, nil
			}
		}
		return r.load(ctx, src, k, known, outlive)
	})
}

// currentCopy is the copy that may be given without asking the site.
func (r *Reader) currentCopy(ctx context.Context, k keys, known record) (savedCopy, bool) {
	c := known.Copies[k.shared]
	if !time.Now().Before(c.Until) {
		return c, false
	}
	return c, !slices.ContainsFunc(c.Via, func(address string) bool { return r.addresses.Find(ctx, address).Since.After(c.Asked) })
}

func (r *Reader) current(ctx context.Context, k keys, known record) (Reading, bool) {
	c, ok := r.currentCopy(ctx, k, known)
	if !ok {
		return Reading{}, false
	}
	return r.take(ctx, c.Text, c.Asked)
}

// take gets a page from the cache, once there is room to hold it.
func (r *Reader) take(ctx context.Context, t text, confirmed time.Time) (Reading, bool) {
	if t.Key == "" {
		return Reading{}, false
	}
	memory, err := budget.Document(ctx, int64(t.Size))
	if err != nil {
		return Reading{}, false // the download that follows meets the same end, and explains it
	}
	page, found := r.pages.Find(ctx, t.Key)
	if !found {
		memory.Release()
		return Reading{}, false
	}
	return Reading{Page: page, Cached: true, Version: Version{Confirmed: confirmed, text: t, finalURL: page.URL}, memory: memory}, true
}

// load asks the site, and tells the cache what it learnt, even if that gave no page.
func (r *Reader) load(ctx context.Context, src Source, k keys, known record, outlive func(bool)) (Reading, error) {
	previous, isPersonal := known.Copies[k.personal]
	if !isPersonal {
		previous = known.Copies[k.shared]
	}
	if src.forFile {
		previous = savedCopy{}
	}
	a := &attempt{Reader: r, src: src, previous: previous, outlive: outlive, sighting: sighting{asked: time.Now()}}
	defer a.release()
	d, err := a.run(ctx)
	a.renew = src.Fresh && (err == nil || a.seen != digests{})
	if err != nil {
		r.report(ctx, k, a, nil)
		return Reading{}, err
	}
	saved := r.save(ctx, a, d)
	r.report(ctx, k, a, &saved)
	d.memory.Share()
	return Reading{Page: d.Page, Version: Version{Confirmed: a.asked, text: saved.Text, finalURL: d.URL}, memory: d.memory}, nil
}

// maxValidators is in bytes. Longer ones would swell the record, and are not used.
const maxValidators = 256

// save stores the page if it may be kept. Even one that must be asked for each time is, for a reader who pages through it.
func (r *Reader) save(ctx context.Context, a *attempt, d *draft) savedCopy {
	c := savedCopy{Text: a.previous.Text, Stored: a.previous.Stored, Asked: a.asked, Final: addressKey(d.final), Via: a.via, Freshness: d.freshness}
	if !d.reused {
		c.Text, c.Stored = text{Size: d.size(), Sum: d.sum()}, time.Time{}
	}
	lifetime := r.lifetime(d)
	if lifetime == 0 || !d.keepable || ctx.Err() != nil { // a read that was cut short may have settled for less than the whole
		c.Text.Key = ""
		return c
	}
	if d.ofDownloadAlone {
		c.MadeOf = a.seen
		if len(d.validators.ETag)+len(d.validators.LastModified) <= maxValidators {
			c.Validators = d.validators
		}
	}
	if time.Since(c.Stored) > lifetime/2 {
		c.Text.Key, c.Stored = cmp.Or(c.Text.Key, rand.Text()), time.Now()
		// A page may quote its own address.
		local := d.freshness.Personal || weburl.HoldsSecret(a.src.URL.String()) || weburl.HoldsSecret(d.final.String())
		r.pages.Put(ctx, c.Text.Key, d.Page, cache.Terms{Lifetime: lifetime, Local: local})
	}
	c.Until = c.Asked.Add(min(d.freshness.Lifetime, c.Stored.Add(lifetime).Sub(c.Asked)))
	return c
}

func (r *Reader) lifetime(d *draft) time.Duration {
	if d.Pages > 0 || document.IsPacked(d.ContentType) {
		return r.cfg.FileLifetime
	}
	return r.cfg.PageLifetime
}

// report brings up to date the record of the address, and of the one that it redirected to.
func (r *Reader) report(ctx context.Context, k keys, a *attempt, saved *savedCopy) {
	if saved == nil && !a.gone && a.seen == (digests{}) {
		return // a failure says nothing of the page
	}
	r.addresses.Change(ctx, k.address, func(known record) record {
		known, present := known.with(a.sighting)
		switch {
		case !present || saved == nil || saved.Text.Key == "":
			return known
		case saved.Freshness.Personal:
			return known.withCopy(k.personal, k.shared, *saved)
		}
		return known.withCopy(k.shared, k.personal, *saved)
	})
	if final := addressKey(a.final); final != k.address {
		r.addresses.Change(ctx, final, func(known record) record {
			known, _ = known.with(a.sighting)
			return known
		})
	}
}

// reuse makes a draft of the previous copy, for an answer that shows it to be unchanged. It is nil if the copy has left the cache.
func (a *attempt) reuse(ctx context.Context, resp *download.Response) *draft {
	reading, ok := a.take(ctx, a.previous.Text, a.asked)
	if !ok {
		return nil
	}
	a.held = append(a.held, reading.memory)
	d := &draft{
		Page: reading.Page, final: resp.URL, memory: reading.memory, freshness: resp.Freshness, validators: resp.Validators(),
		reused: true, keepable: true, ofDownloadAlone: true,
	}
	if resp.Status == http.StatusNotModified { // it need not repeat what has not changed
		d.validators = download.Validators{ETag: cmp.Or(d.validators.ETag, a.previous.ETag), LastModified: cmp.Or(d.validators.LastModified, a.previous.LastModified)}
		if resp.Header.Get("Cache-Control") == "" {
			d.freshness = d.freshness.And(a.previous.Freshness)
		}
	}
	return d
}
