package console_test

import (
	"archive/zip"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"porthole/internal/testkit"
)

func TestALongMapIsDrawnInParts(t *testing.T) {
	b := newGateway(t).signedIn()
	b.run("crawl", "https://big.public.example/", "max_pages", "300")
	b.waitFor(".listing li:nth-child(200):last-child")
	b.choose("Show more")
	b.waitFor(".listing li:nth-child(201) a:focus")
	b.eval(`document.querySelector("[type=search]").focus()`)
	b.press("POOL-249")
	b.waitFor(".listing li:only-child", "pool-249")
}

func TestArchives(t *testing.T) {
	b := newGateway(t).signedIn()
	b.open("archives")
	b.waitFor(".empty", "No archives yet")
	b.run("crawl", "https://shore.public.example/", "mode", "archive", "assets", "on")
	b.waitFor(".listing li", attack)
	b.inspect("crawl")
	b.choose("3 pages in the archive")
	b.waitFor(".listing li", attack, "Download")
	b.inspect("archive")
	b.choose("A field guide")
	b.waitFor(".prose > :first-child", "Twice a day")
	b.inspect("saved-page")
	b.choose("A pool at dusk")
	b.waitFor(".document > img[src^='blob:']")

	b.choose("Archives")
	b.waitFor(".archive", "https://shore.public.example/", "3 pages", "1 file")
	b.inspect("archives")
	folder := t.TempDir()
	if _, err := chromedp.CallBrowser(b.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder}); err != nil {
		t.Fatal(err)
	}
	b.choose("Download all")
	testkit.Eventually(t, "a whole zip is on the disk", func() bool {
		names, _ := filepath.Glob(folder + "/*.zip")
		saved, err := zip.OpenReader(strings.Join(names, ""))
		if err != nil {
			return false
		}
		defer saved.Close()
		return slices.ContainsFunc(saved.File, func(f *zip.File) bool { return strings.HasSuffix(f.Name, "/all.md") })
	})

	b.eval(`window.confirm = () => false`)
	b.choose("Delete")
	testkit.WantText(t, b.call("GET", "/v1/archives", "").Body.String(), "shore.public.example")
	b.eval(`window.confirm = () => true`)
	b.choose("Delete")
	b.waitFor(".empty", "No archives yet")
}
