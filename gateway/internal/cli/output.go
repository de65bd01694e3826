package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"porthole/internal/base/fault"
	"porthole/internal/job"
	"porthole/internal/tool"
)

// show prints an outcome. Text without a success goes to standard error; JSON always goes to standard output.
func show(cmd *cobra.Command, result job.Answer, err *fault.Error, asJSON bool) error {
	text, failure := tool.Text(result, err)
	out := cmd.OutOrStdout()
	var writeErr error
	switch {
	case asJSON && err != nil:
		writeErr = printJSON(out, err)
	case asJSON:
		writeErr = printJSON(out, result)
	case failure != nil:
		_, writeErr = fmt.Fprintln(cmd.ErrOrStderr(), text)
	case isTerminal(out) && os.Getenv("NO_COLOR") == "":
		_, writeErr = fmt.Fprintln(out, highlight(text))
	default:
		_, writeErr = fmt.Fprintln(out, text)
	}
	if failure != nil {
		return errors.Join(errShown, failure)
	}
	if writeErr != nil {
		return fmt.Errorf("printing the answer: %w", writeErr)
	}
	return nil
}

func printJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	if isTerminal(out) {
		encoder.SetIndent("", "  ")
	}
	return encoder.Encode(value)
}

// highlight is safe because web text has lost its own escape characters.
func highlight(text string) string {
	text = regexp.MustCompile(`(?m)^(#{1,6} |Title: |\[?\d+[.\]] ).*$`).ReplaceAllString(text, "\x1b[1m$0\x1b[0m")
	return regexp.MustCompile(`(?m)^(</?untrusted-web-content>|\[offset \d+\].*)$`).ReplaceAllString(text, "\x1b[2m$0\x1b[0m")
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// quietStart is how long a call may take before it gets a progress bar.
const quietStart = 400 * time.Millisecond

// showProgress draws a bar on a terminal until end is called.
func showProgress(ctx context.Context, out io.Writer) (_ context.Context, end func()) {
	if !isTerminal(out) {
		return ctx, func() {}
	}
	var (
		mu    sync.Mutex
		bar   *progressbar.ProgressBar
		ended bool
		began = time.Now()
	)
	draw := func(done, total int, message string) {
		mu.Lock()
		defer mu.Unlock()
		if ended || time.Since(began) < quietStart {
			return
		}
		// The bar stays one step short, as it cannot be drawn again once it is full.
		limit := max(total, done+1)
		if bar == nil {
			bar = progressbar.NewOptions(limit, progressbar.OptionSetWriter(out), progressbar.OptionShowCount(), progressbar.OptionSetPredictTime(false))
		}
		bar.ChangeMax(limit)
		bar.Describe(message)
		_ = bar.Set(done) // a bar that cannot be drawn is no failure
	}
	return job.WithProgress(ctx, draw), func() {
		mu.Lock()
		defer mu.Unlock()
		ended = true
		if bar != nil {
			_ = bar.Clear()
		}
	}
}
