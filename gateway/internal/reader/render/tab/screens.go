package tab

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"

	"porthole/internal/base/fault"
)

//go:embed screens.js
var screensScript string

// Screens asks for up to Count screenshots of a page, or of what Selector matches, after Skip of them.
type Screens struct {
	Count, Skip int
	Selector    string
}

// A screen is a laptop's, in CSS pixels. Enlarged by screenScale, 9-point type has 14 pixels and the long side 1,536.
const (
	screenWidth, screenHeight = 1280, 900
	screenScale               = 1.2
	// screenOverlap is shared by two screens, so that no line is only seen cut.
	screenOverlap = 40
	// maxScreens and maxColumns bound a page that is endless or very wide.
	maxScreens, maxColumns = 1000, 4
)

var screenViewport = emulation.SetDeviceMetricsOverrideParams{
	Width: screenWidth, Height: screenHeight, ScreenWidth: screenWidth, ScreenHeight: screenHeight, DeviceScaleFactor: screenScale,
}

func (v *visit) wantsScreens() bool { return v.req.Screens.Count > 0 }

// addScreens takes the screenshots that were asked for.
func (v *visit) addScreens(result *Page, limit time.Time) error {
	wanted := v.req.Screens
	world, err := cdp.Call(v.ctx, v.session, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: cdp.FrameID(v.session.TargetID)})
	if err != nil {
		return err
	}
	selector, _ := json.Marshal(wanted.Selector) // a string always encodes
	patience := max(min(3*v.cfg.Patience, time.Until(limit)), v.cfg.Patience/2)
	var areas []page.Viewport
	err = v.evaluate(v.ctx, world.ExecutionContextID, fmt.Sprintf("%s\nareasToShow(%s, %d)", screensScript, selector, patience.Milliseconds()), &areas)
	if errors.Is(err, errScript) && wanted.Selector != "" {
		return fault.New(fault.InvalidArgument, "The browser does not know this selector. Give plain CSS, such as #id, .class or table.")
	} else if err != nil {
		return err
	}
	screens := screensOf(areas)
	result.ScreenCount = len(screens)
	for _, screen := range screens[min(wanted.Skip, len(screens)):min(wanted.Skip+wanted.Count, len(screens))] {
		shot, err := cdp.Call(v.ctx, v.session, page.CaptureScreenshot, page.CaptureScreenshotParams{Clip: &screen, CaptureBeyondViewport: new(true), OptimizeForSpeed: new(true)})
		if err != nil {
			return err
		}
		result.Screens = append(result.Screens, shot.Data)
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	result.RefusedFrames = v.refusedFrames
	return nil
}

// screensOf cuts areas into screens, row by row.
func screensOf(areas []page.Viewport) (screens []page.Viewport) {
	for _, area := range areas {
		left, top := max(math.Floor(area.X), 0), max(math.Floor(area.Y), 0)
		right, bottom := min(math.Ceil(area.X+area.Width), left+maxColumns*screenWidth), math.Ceil(area.Y+area.Height)
		for y := top; y < bottom && (y == top || y+screenOverlap < bottom); y += screenHeight - screenOverlap {
			for x := left; x < right && (x == left || x+2*screenOverlap < right); x += screenWidth - screenOverlap {
				if len(screens) == maxScreens {
					return screens
				}
				screens = append(screens, page.Viewport{X: x, Y: y, Width: min(screenWidth, right-x), Height: min(screenHeight, bottom-y), Scale: 1})
			}
		}
	}
	return screens
}
