// Package scan has the pages of scanned files recognised: first those that a caller
// waits for, and then the rest, into the cache. It puts their text into the file's.
package scan

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"strconv"
	"sync"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/base/cache"
	"porthole/internal/base/fault"
	"porthole/internal/reader/document"
)

const (
	// keepOn is how long a file's other pages are worked on after a call last waited for one.
	keepOn = 30 * time.Minute
	// maxFiles is how many files are worked on so. Their bytes together take at most half of the memory for downloads.
	maxFiles = 32
	// handOver is how long any file is kept for the call that downloaded it.
	handOver = 2 * time.Second
	// failureLifetime is how long a page that failed is not tried again.
	failureLifetime = 5 * time.Minute
)

// Key names a file by its bytes, and says how its pages may be cached.
type Key struct {
	File  string      `json:"file"`
	Terms cache.Terms `json:"terms"`
}

// KeyOf is the key of a file, or of its member.
func KeyOf(f document.File, terms cache.Terms) Key {
	sum := sha256.Sum256(f.Body)
	return Key{base64.RawURLEncoding.EncodeToString(sum[:]) + f.Member, terms}
}

// Page is the outcome for one page.
type Page struct {
	document.Recognised
	// Failure is a sentence that says why there is no text.
	Failure string
}

// Recogniser is safe for concurrent use.
type Recogniser struct {
	documents *document.Converter
	pages     *cache.Kind[Page]
	// A page takes one of the turns. One that nobody waits for first takes the spare turn, which leaves the others to callers.
	turns, spare *budget.Pool

	mu   sync.Mutex
	open map[fileID]*File
}

// fileID keeps tokens apart, so that none waits in another's queue.
type fileID struct{ token, file string }

// New makes a recogniser. It starts nothing until a file needs it.
func New(documents *document.Converter, c *cache.Cache) *Recogniser {
	return &Recogniser{
		documents: documents, open: map[fileID]*File{},
		pages: cache.NewKind(c, "scanned page", func(p Page) int { return len(p.Markdown) + len(p.Failure) }),
		turns: budget.NewPool("scanned pages", documents.ScansAtOnce(), budget.Unbounded),
		spare: budget.NewPool("scanned pages", 1, budget.Unbounded),
	}
}

// File is a scan whose bytes are in hand.
type File struct {
	r      *Recogniser
	id     fileID
	key    Key
	file   document.File
	memory *budget.Grant
	// life ends when the last user has left.
	life context.Context
	end  context.CancelFunc
	// rest ends the work on the pages that nobody waits for.
	rest *time.Timer

	// The recogniser's lock guards the rest.
	users    int
	givesWay bool
	work     map[int]*pageWork
}

type pageWork struct {
	done chan struct{}
	Page
}

// Begin takes over a file and the grant for its bytes, and starts on its scanned pages.
func (r *Recogniser) Begin(ctx context.Context, key Key, file document.File, pages []int, memory *budget.Grant) {
	r.mu.Lock()
	defer r.mu.Unlock()
	id, size := fileID{budget.Token(ctx), key.File}, len(file.Body)
	if r.open[id] != nil {
		memory.Release()
		return
	}
	for _, other := range r.open {
		size += len(other.file.Body)
	}
	file.Started = nil
	f := &File{r: r, id: id, key: key, file: file, memory: memory, users: 1, work: map[int]*pageWork{}}
	f.life, f.end = context.WithCancel(context.WithoutCancel(ctx))
	unasked, stop := context.WithCancel(f.life)
	f.rest = time.AfterFunc(keepOn, stop)
	if key.Terms.Lifetime == 0 || len(r.open) >= maxFiles || int64(size) > budget.DocumentRoom(ctx)/2 {
		f.giveWay()
	}
	r.open[id] = f
	if memory != nil {
		memory.Resize(int64(cap(file.Body)))
		memory.Lend(func() {
			r.mu.Lock()
			defer r.mu.Unlock()
			f.giveWay()
		})
	}
	go f.readRest(unasked, pages)
}

// giveWay keeps the file only for as long as calls use it.
func (f *File) giveWay() {
	f.givesWay = true
	f.rest.Reset(handOver)
}

// readRest works through the pages in order, behind all other work of the token.
func (f *File) readRest(ctx context.Context, pages []int) {
	defer f.Leave()
	defer f.rest.Stop()
	pause(ctx, handOver/10) // so that the pages which a call asks for come first
	for _, number := range pages {
		ctx := budget.Anew(ctx)
		turn, err := f.r.spare.Turn(ctx)
		if err != nil {
			return
		}
		f.AwaitFirst(ctx, []int{number})
		turn.Release()
	}
	pause(ctx, handOver)
}

func pause(ctx context.Context, wait time.Duration) {
	select {
	case <-time.After(wait):
	case <-ctx.Done():
	}
}

// Join gives the file, which the caller leaves, or nil if its bytes are not in hand.
func (r *Recogniser) Join(ctx context.Context, key Key) *File {
	r.mu.Lock()
	defer r.mu.Unlock()
	f := r.open[fileID{budget.Token(ctx), key.File}]
	if f != nil {
		f.users++
		if !f.givesWay {
			f.rest.Reset(keepOn)
		}
	}
	return f
}

// Leave may be called on nil.
func (f *File) Leave() {
	if f == nil {
		return
	}
	f.r.mu.Lock()
	defer f.r.mu.Unlock()
	if f.users--; f.users == 0 {
		delete(f.r.open, f.id)
		f.end()
		f.memory.Release()
	}
}

// AwaitFirst waits for the first of the pages, and has the next ones begun beside it.
func (f *File) AwaitFirst(ctx context.Context, pages []int) {
	first := f.start(ctx, pages[0])
	for i, number := range pages[1:min(len(pages), f.r.documents.ScansAtOnce()+1)] {
		f.start(budget.Part(ctx, i+1), number)
	}
	select {
	case <-first:
	case <-ctx.Done():
	}
}

// start has a page recognised, in the queues' place of ctx. The work goes on if the caller leaves, and closes the channel.
func (f *File) start(ctx context.Context, number int) <-chan struct{} {
	f.r.mu.Lock()
	defer f.r.mu.Unlock()
	if w := f.work[number]; w != nil {
		return w.done
	}
	w := &pageWork{done: make(chan struct{})}
	f.work[number] = w
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(f.life, cancel)
	go func() {
		defer close(w.done)
		defer stop()
		defer cancel()
		w.Page = f.read(ctx, number)
	}()
	return w.done
}

func (f *File) read(ctx context.Context, number int) Page {
	if page, found := f.r.Known(ctx, f.key, nil, number); found {
		return page
	}
	text, err := fault.Contain(func() (document.Recognised, error) {
		turn, err := f.r.turns.Turn(ctx)
		if err != nil {
			return document.Recognised{}, err
		}
		defer turn.Release()
		return f.r.documents.Recognise(ctx, f.file, number)
	})
	page, terms := Page{Recognised: text}, f.key.Terms
	if err != nil {
		page.Failure, terms.Lifetime = fault.From(err).Message, min(terms.Lifetime, failureLifetime)
	}
	if !errors.Is(err, context.Canceled) {
		key, _ := f.r.pageKey(f.key, number)
		f.r.pages.Put(ctx, key, page, terms)
	}
	return page
}

func (r *Recogniser) pageKey(key Key, number int) (string, error) {
	tesseract, err := r.documents.Tesseract()
	return tesseract.Languages + " " + strconv.Itoa(number) + " " + key.File, err
}

// Known gives a page's outcome if that takes no work. The file may be nil.
func (r *Recogniser) Known(ctx context.Context, key Key, f *File, number int) (Page, bool) {
	if f != nil {
		r.mu.Lock()
		w := f.work[number]
		r.mu.Unlock()
		if w != nil {
			select {
			case <-w.done:
				return w.Page, true
			default:
				return Page{}, false
			}
		}
	}
	name, err := r.pageKey(key, number)
	if err != nil {
		return Page{Failure: fault.From(err).Message}, true
	}
	return r.pages.Find(ctx, name)
}
