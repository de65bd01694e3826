package browser

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/chromedp/chromedp"
)

// Find returns the path of an installed Chromium, or "".
func Find() string {
	names := []string{
		"chromium-headless-shell", "chrome-headless-shell", "headless-shell", "headless_shell",
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge",
	}
	switch runtime.GOOS {
	case "darwin":
		for _, app := range []string{"Chromium", "Google Chrome", "Microsoft Edge"} {
			names = append(names, "/Applications/"+app+".app/Contents/MacOS/"+app)
		}
	case "windows":
		for _, program := range []string{`Chromium\Application\chrome.exe`, `Google\Chrome\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, folder := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				names = append(names, filepath.Join(os.Getenv(folder), program))
			}
		}
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

// launch starts a browser that is driven over a pipe: no other user can reach
// it, and it exits when the pipe closes, even if the gateway is killed.
// chromedp leaves the sandbox on unless we are root, where Chromium has none.
func launch(ctx context.Context, program string) (*Browser, error) {
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(program), chromedp.ModifyCmdFunc(stopWithChildren),
		chromedp.NoInheritEnv, chromedp.Env(environment()...),
		// The proxy resolves names. Without this a page could still send look-ups to the local network's DNS.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	}
	for _, flag := range flags {
		if name, value, valued := strings.Cut(strings.TrimPrefix(flag, "--"), "="); valued {
			options = append(options, chromedp.Flag(name, value))
		} else {
			options = append(options, chromedp.Flag(name, true))
		}
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	b, _, err := open(ctx, allocator, release, "127.0.0.1")
	return b, err
}

// environment is what a browser needs of ours, which also holds tokens and keys.
func environment() []string {
	needed := []string{
		"PATH=", "HOME=", "USER=", "TMPDIR=", "TZ=", "LANG=", "LC_", "XDG_", "LD_LIBRARY_PATH=", "FONTCONFIG_", "CHROME_DEVEL_SANDBOX=",
		"SYSTEMROOT=", "SYSTEMDRIVE=", "WINDIR=", "TEMP=", "TMP=", "USERPROFILE=", "APPDATA=", "LOCALAPPDATA=", "PROGRAM",
	}
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return !slices.ContainsFunc(needed, func(prefix string) bool { return strings.HasPrefix(strings.ToUpper(entry), prefix) })
	})
}
