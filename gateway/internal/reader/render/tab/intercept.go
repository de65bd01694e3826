package tab

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"golang.org/x/net/publicsuffix"

	"porthole/internal/base/fault"
	"porthole/internal/reader/render/proxy"
	"porthole/internal/web/guard"
	"porthole/internal/web/weburl"
)

// skipped are the kinds of request that bring no text.
var skipped = []network.ResourceType{network.ResourceTypeImage, network.ResourceTypeFont, network.ResourceTypeMedia, network.ResourceTypePing}

// blankImage, a clear GIF of one pixel, stands in for a picture that is not loaded. A failure would have the page's scripts change or hide it.
var blankImage = []byte("GIF89a\x01\x00\x01\x00\x80\x00\x00\x00\x00\x00\xff\xff\xff!\xf9\x04\x01\x00\x00\x00\x00,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;")

// patterns lists the requests that wait for a verdict. The proxy alone keeps a
// public page from what is private. It cannot tell who asks, so for a private
// page every request is followed, to keep public parties from borrowing its rights.
func patterns(from guard.Origin) []*fetch.RequestPattern {
	if from == guard.Direct {
		return []*fetch.RequestPattern{{URLPattern: "*"}}
	}
	list := []*fetch.RequestPattern{{ResourceType: network.ResourceTypeDocument}}
	for _, kind := range skipped {
		list = append(list, &fetch.RequestPattern{ResourceType: kind})
	}
	return list
}

func (v *visit) judge(e *fetch.EventRequestPaused) (command, error) {
	// Unlike the other reasons, this one leaves no error page in the frame.
	refuse := with(fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonAborted})
	main := v.isMain(e.ResourceType, e.FrameID)
	u, err := weburl.Parse(e.Request.URL)
	switch {
	case err != nil && main:
		return refuse, fault.New(fault.RenderFailed, "The page leads to an address that cannot be read. Fetch it with render=never.")
	case e.ResourceType == network.ResourceTypeImage && !v.wantsScreens():
		return with(fetch.FulfillRequest, fetch.FulfillRequestParams{RequestID: e.RequestID, ResponseCode: http.StatusOK, Body: blankImage}), nil
	case err != nil, slices.Contains(skipped, e.ResourceType) && (!isLook(e.ResourceType) || !v.wantsScreens()):
		return refuse, nil
	case e.ResponseStatusCode != 0:
		if !v.admitResponse(e, u, main) {
			return refuse, nil
		}
		fallthrough
	case e.ResponseErrorReason != "":
		return with(fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID}), nil
	case main:
		instead, err := v.route.depart(u)
		if err != nil {
			return refuse, err
		}
		if instead != nil {
			return with(fetch.FulfillRequest, fetch.FulfillRequestParams{
				RequestID: e.RequestID, ResponseCode: http.StatusTemporaryRedirect,
				ResponseHeaders: []*fetch.HeaderEntry{{Name: "Location", Value: instead.String()}},
			}), nil
		}
	case e.ResourceType == network.ResourceTypeDocument && !SameSite(u, v.route.target):
		v.refusedFrames = true
		return refuse, nil // other sites' frames are not read, and are mostly advertising
	}
	return with(fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID, InterceptResponse: new(v.req.From == guard.Direct)}), nil
}

// admitResponse takes the private page's rights from a public response before it can use them.
func (v *visit) admitResponse(e *fetch.EventRequestPaused, u *url.URL, main bool) bool {
	switch {
	case v.proxy.Origin(weburl.HostPort(u)) == guard.Direct:
		return true
	case main:
		v.proxy.Demote()
		return true
	case e.ResourceType == network.ResourceTypeDocument:
		return v.route.shown != nil && v.proxy.Origin(weburl.HostPort(v.route.shown.url)) == guard.Public
	}
	for _, header := range e.ResponseHeaders {
		if e.ResponseStatusCode/100 != 3 || !strings.EqualFold(header.Name, "Location") {
			continue
		}
		next, err := weburl.Resolve(u, header.Value)
		if err != nil || v.proxy.Origin(weburl.HostPort(next)) == guard.Direct {
			return false
		}
		v.proxy.Restrict(weburl.HostPort(next))
	}
	return true
}

// credentials gives the proxy's password to the proxy, and the caller's to the origin that the caller named.
func (v *visit) credentials(e *fetch.EventAuthRequired) command {
	asked := v.req.URL
	switch {
	case e.AuthChallenge.Source == fetch.AuthChallengeSourceProxy:
		return answer(e, proxy.User, v.proxy.Password)
	case asked.User != nil && !v.triedCredentials && e.AuthChallenge.Origin == asked.Scheme+"://"+asked.Host:
		v.triedCredentials = true // a second challenge means that they are wrong
		password, _ := asked.User.Password()
		return answer(e, asked.User.Username(), password)
	}
	return answer(e, "", "")
}

// answer replies to a challenge, or with no credentials declines it.
func answer(e *fetch.EventAuthRequired, user, password string) command {
	response := &fetch.AuthChallengeResponse{Response: fetch.AuthChallengeResponseResponseProvideCredentials, Username: user, Password: password}
	if user == "" && password == "" {
		response.Response = fetch.AuthChallengeResponseResponseCancelAuth
	}
	return with(fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: e.RequestID, AuthChallengeResponse: response})
}

// SameSite reports whether two addresses have one registrable domain.
func SameSite(a, b *url.URL) bool { return site(a) == site(b) }

// site is a host's registrable domain, or the host itself where it has none.
func site(u *url.URL) string {
	if domain, err := publicsuffix.EffectiveTLDPlusOne(u.Hostname()); err == nil {
		return domain
	}
	return u.Hostname()
}
