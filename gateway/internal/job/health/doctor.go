package health

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/valkey-io/valkey-go"

	"porthole/internal/base/fault"
	"porthole/internal/upstream/searxng"
	"porthole/internal/web/download"
	"porthole/internal/web/guard"
	"porthole/internal/web/weburl"
)

// Verdict is the outcome of a check.
type Verdict string

// The verdicts. Only Fail makes doctor's exit status 1.
const (
	Pass Verdict = "ok"
	Warn Verdict = "warn" // the gateway works, less well
	Fail Verdict = "FAIL"
)

// Check is one thing that doctor tried. Fix says what to do unless it passed.
type Check struct {
	Name    string  `json:"name"`
	Verdict Verdict `json:"verdict"`
	Detail  string  `json:"detail"`
	Fix     string  `json:"fix,omitempty"`
}

// Doctor tries each part for real.
func (m *Monitor) Doctor(ctx context.Context) []Check {
	trials := []func(context.Context) []Check{m.trySearch, m.tryValkey, m.tryRenderer, m.tryRanker, m.tryTesseract, m.tryWayOut, m.tryDataDir, m.showMemory, m.listHosted}
	checks := make([][]Check, len(trials))
	var group sync.WaitGroup
	for i, try := range trials {
		group.Go(func() { checks[i] = try(ctx) })
	}
	group.Wait()
	return slices.Concat(checks...)
}

const adviceEngine = "Engines break and block within weeks: run make upgrade-searxng, or turn this one off in SearXNG's settings."

func (m *Monitor) trySearch(ctx context.Context) []Check {
	var checks []Check
	for _, d := range m.parts.SearXNG.Diagnose(ctx, searxng.Query{Text: "lighthouse", Categories: m.parts.Defaults.Categories, Engines: m.parts.Defaults.Engines}) {
		instance := Check{"searxng", Pass, strings.TrimSpace(d.Instance+" "+d.Version) + " answers in JSON", strings.Join(d.Advice, " ")}
		switch {
		case d.Error != nil:
			instance.Verdict, instance.Detail = Fail, d.Instance+": "+d.Error.Message
			instance.Fix = strings.TrimSpace(instance.Fix + " Until it answers, " + adviceSearXNG)
		case !d.JSON:
			instance.Verdict, instance.Detail = Warn, d.Instance+" answers only in HTML, which has fewer fields"
		case len(d.Advice) > 0:
			instance.Verdict = Warn
		}
		checks = append(append(checks, instance), engineChecks(d.Engines)...)
	}
	return checks
}

// engineChecks fails an engine only when no other found anything: some are always blocked.
func engineChecks(trials []searxng.Trial) []Check {
	broken := Fail
	if slices.ContainsFunc(trials, func(t searxng.Trial) bool { return t.Results > 0 }) {
		broken = Warn
	}
	var checks []Check
	for _, t := range trials {
		check := Check{Name: "engine " + t.Engine, Verdict: Pass, Detail: fmt.Sprintf("%d results in %d ms", t.Results, t.LatencyMS)}
		switch {
		case t.Error != "":
			check.Verdict, check.Detail, check.Fix = broken, t.Error, adviceEngine
		case t.Idle:
			check.Detail = "does not run on this kind of query"
		case t.Results == 0 && broken == Fail:
			check.Verdict, check.Fix = Fail, adviceEngine
		}
		checks = append(checks, check)
	}
	return checks
}

func (m *Monitor) tryValkey(ctx context.Context) []Check {
	if m.parts.Valkey == nil {
		return []Check{{"valkey", Warn, "not set", adviceValkey}}
	}
	err := m.parts.Valkey.Try(ctx, func(b valkey.Builder) valkey.Completed {
		return b.Set().Key("porthole:doctor").Value("").PxMilliseconds(1000).Build()
	})
	if err != nil {
		return []Check{{"valkey", Fail, err.Error(), "Check that Valkey runs (make up) and that VALKEY_URL has its address and password."}}
	}
	return []Check{{Name: "valkey", Verdict: Pass, Detail: "stores a key"}}
}

func (m *Monitor) tryRenderer(ctx context.Context) []Check {
	if !m.parts.Renderer.Enabled() {
		return []Check{{"renderer", Warn, "none", adviceRenderer}}
	}
	var checks []Check
	for _, finding := range m.parts.Renderer.Diagnose(ctx) {
		check := Check{finding.Check, Pass, finding.Detail, finding.Fix}
		if finding.Fix != "" {
			check.Verdict = Fail
		}
		checks = append(checks, check)
	}
	return checks
}

// tryTesseract never fails: all but scans are read without it.
func (m *Monitor) tryTesseract(ctx context.Context) []Check {
	tesseract, err := m.parts.Documents.Tesseract()
	if err == nil {
		err = tesseract.Check(ctx)
	}
	if err != nil {
		return []Check{{"tesseract", Warn, "scans and pictures of text are not read", fault.From(err).Message}}
	}
	return []Check{{Name: "tesseract", Verdict: Pass, Detail: tesseract.Path + " reads scans in " + tesseract.Languages}}
}

func (m *Monitor) tryWayOut(ctx context.Context) []Check {
	u, err := weburl.Parse(m.cfg.ProbeURL)
	var resp *download.Response
	if err == nil {
		resp, err = m.parts.Download.Get(ctx, download.Request{URL: u, From: guard.Direct})
	}
	if err == nil {
		resp.Close()
		return []Check{{Name: "way out", Verdict: Pass, Detail: fmt.Sprintf("%s answers with status %d", u.Hostname(), resp.Status)}}
	}
	failure := fault.From(err)
	fix := "Check this machine's network. Behind a corporate proxy, set HTTPS_PROXY."
	switch failure.Code {
	case fault.DNSFailed:
		fix += " If only the proxy can resolve names, also set PORTHOLE_PROXY_RESOLVES=true."
	case fault.TLSFailed:
		fix = "If a proxy inspects TLS here, put its certificate authority in PORTHOLE_CA_FILE."
	case fault.PrivateAddress, fault.DomainRefused, fault.InvalidArgument:
		fix = "Change the setting named above, or set PORTHOLE_DOCTOR_URL to a page that may be read."
	}
	return []Check{{"way out", Fail, failure.Message, fix}}
}

func (m *Monitor) tryDataDir(context.Context) []Check {
	if err := tryWriting(m.parts.DataDir); err != nil {
		return []Check{{"data folder", Fail, err.Error(), "Free some space, or set PORTHOLE_DATA_DIR to a folder that this user may write."}}
	}
	return []Check{{Name: "data folder", Verdict: Pass, Detail: m.parts.DataDir + " can be written"}}
}

// listHosted calls none of them, as that would spend the operator's credit.
func (m *Monitor) listHosted(context.Context) []Check {
	var checks []Check
	for _, hosted := range m.parts.Hosted.Status() {
		check := Check{Name: hosted.Name, Verdict: Pass, Detail: "is set (not called)"}
		if hosted.Err != nil {
			check.Verdict, check.Detail, check.Fix = Warn, "is set, but cannot be called", fault.From(hosted.Err).Message
		}
		checks = append(checks, check)
	}
	return checks
}

func tryWriting(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, ".doctor")
	if err != nil {
		return err
	}
	_, err = file.Write(make([]byte, 1<<20))
	return errors.Join(err, file.Close(), os.Remove(file.Name()))
}
