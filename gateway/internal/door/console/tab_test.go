package console_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"porthole/internal/testkit"
)

// tab is the console in a real browser. Its test fails if a script throws, the
// policy is violated, planted code runs or another host is asked.
type tab struct {
	*gateway
	ctx context.Context

	mu     sync.Mutex
	faults []string
}

func (g *gateway) browse() *tab {
	t := g.t
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testkit.Program(t, "chromium-headless-shell", "chromium", "google-chrome")), chromedp.NoSandbox,
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("font-render-hinting", "none"),
		chromedp.ModifyCmdFunc(func(cmd *exec.Cmd) { // Debian's wrapper does not exec, so its whole group must go
			cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
		}))
	allocator, release := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	t.Cleanup(release)
	b := &tab{gateway: g}
	ctx, closeTab := chromedp.NewContext(allocator, chromedp.WithListener(b.watch))
	b.ctx = ctx
	t.Cleanup(func() {
		defer closeTab()
		if ran := b.eval(`String(window.pwned)`); ran != "undefined" {
			t.Errorf("planted code ran: %s", ran)
		}
		b.mu.Lock()
		defer b.mu.Unlock()
		for _, fault := range b.faults {
			t.Error(fault)
		}
	})
	b.resize(1280, 860)
	b.do(chromedp.Navigate(g.URL))
	return b
}

func (b *tab) watch(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		b.faults = append(b.faults, "a script threw: "+(&chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails}).Error())
	case *log.EventEntryAdded:
		// The network's entries are error statuses, which tests ask for.
		if e.Entry.Level == "error" && e.Entry.Source != "network" {
			b.faults = append(b.faults, "the browser objected: "+e.Entry.Text)
		}
	case *network.EventRequestWillBeSent:
		if !strings.HasPrefix(strings.TrimPrefix(e.Request.URL, "blob:"), b.URL+"/") {
			b.faults = append(b.faults, "another host was asked: "+e.Request.URL)
		}
	}
}

// signedIn opens the console and gives it the token.
func (g *gateway) signedIn() *tab {
	b := g.browse()
	b.waitFor("#token:focus")
	b.press(secret + kb.Enter)
	b.waitFor(".shell")
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// eval runs an expression in which each %s stands for a string, and prints its value.
func (b *tab) eval(expression string, texts ...string) string {
	literals := make([]any, len(texts))
	for i, text := range texts {
		literals[i], _ = json.Marshal(text)
	}
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[any](fmt.Sprintf(expression, literals...), chromedp.EvalAwaitPromise))
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(value)
}

// waitFor waits until an element matches and holds each phrase.
func (b *tab) waitFor(selector string, phrases ...string) {
	b.t.Helper()
	const found = `[...document.querySelectorAll(%s)].some(e => %s.split("\n").every(phrase => e.textContent.includes(phrase)))`
	for deadline := time.Now().Add(40 * time.Second); b.eval(found, selector, strings.Join(phrases, "\n")) != "true"; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("no %s with %q in:\n%s", selector, phrases, b.eval(`document.body.innerText`))
		}
	}
}

func (b *tab) press(keys string) { b.t.Helper(); b.do(chromedp.KeyEvent(keys)) }

// slash presses "/". KeyEvent would type the character even after preventDefault, which no keyboard does.
func (b *tab) slash() {
	if _, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kb.KeyDown, Key: "/", Text: "/"}); err != nil {
		b.t.Fatal(err)
	}
}

// choose works, by keyboard, the link or button of that label.
func (b *tab) choose(label string) {
	b.t.Helper()
	b.waitFor("a, button, summary", label)
	b.eval(`[...document.querySelectorAll("a, button, summary")].find(e => e.textContent.trim().startsWith(%s)).focus()`, label)
	b.press(kb.Enter)
}

func (b *tab) open(page string) {
	b.t.Helper()
	b.eval(`location.hash = %s`, "#/"+page)
	b.waitFor(`[aria-current][href="#/` + page + `"]`)
}

// run fills in a tool's form, whose first box takes the subject, and waits for the answer.
func (b *tab) run(tool, subject string, namesAndValues ...string) {
	b.t.Helper()
	b.open(tool)
	b.eval(`document.querySelector("details button")?.click(); document.querySelector(".outcome")?.remove(); Object.assign(document.querySelector("[data-first]"), {value: %s}).focus()`, subject)
	for i := 0; i < len(namesAndValues); i += 2 {
		b.eval(`Object.assign(document.forms[0].elements[%s], {value: %s, checked: true})`, namesAndValues[i], namesAndValues[i+1])
	}
	b.press(kb.Enter)
	b.waitFor(".outcome")
}

// copied presses the first Copy button, and gives what reached the clipboard.
func (b *tab) copied() string {
	b.eval(`addEventListener("copy", event => window.copied = event.clipboardData.getData("text/plain"))`)
	b.choose("Copy")
	b.waitFor("button", "Copied")
	return b.eval(`window.copied`)
}

func (b *tab) resize(width, height int64) { b.do(chromedp.EmulateViewport(width, height)) }

func (b *tab) prefer(scheme string) {
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}); err != nil {
		b.t.Fatal(err)
	}
}

// inspect checks that the page fits a phone and that each control has a name.
// With SCREENSHOTS set to a folder, it saves the page there in each look.
func (b *tab) inspect(name string) {
	b.t.Helper()
	const unnamed = `[...document.querySelectorAll("a, button, input, select, textarea")].filter(e => !(e.labels?.length || e.ariaLabel || e.matches("a, button") && e.textContent)).map(e => e.outerHTML).join()`
	if got := b.eval(unnamed); got != "" {
		b.t.Errorf("%s has controls with no name: %s", name, got)
	}
	b.resize(360, 1100)
	if width := b.eval(`document.documentElement.scrollWidth`); width != "360" {
		b.t.Errorf("%s is %s pixels wide on a screen of 360", name, width)
	}
	b.save(name+"-phone", "light")
	b.resize(1280, 860)
	b.save(name+"-dark", "dark")
	b.save(name, "light")
}

func (b *tab) save(name, scheme string) {
	folder := os.Getenv("SCREENSHOTS")
	if folder == "" {
		return
	}
	b.prefer(scheme)
	b.eval(`scrollTo(0, 0)`)
	picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, name+".png"), picture, 0o644)
	}
	if err != nil {
		b.t.Fatal(err)
	}
}
