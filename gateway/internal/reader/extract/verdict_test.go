package extract_test

import (
	"testing"

	"porthole/internal/reader/extract"
)

func TestWalls(t *testing.T) {
	const login = `<form><label>Email</label><input name=u><label>Password</label><input type=password><button>Sign in</button></form>`
	for page, want := range map[string]string{
		`<title>Just a moment...</title><noscript>Enable JavaScript and cookies to continue</noscript><script>window._cf_chl_opt={}</script>`:                                "a bot check",
		`<title>Just a moment...</title><h1>example.org</h1><p>Checking your browser before accessing example.org.</p>`:                                                      "a bot check",
		`<title>Attention Required! | Cloudflare</title><h1>Sorry, you have been blocked</h1>` + prose("service", 4):                                                         "a bot check",
		`<title>Access Denied</title><h1>Access Denied</h1>You don't have permission to access "/" on this server.<p>Reference #18.2f`:                                       "a bot check",
		`<iframe src="/_Incapsula_Resource?CWUDNSAI=1">Request unsuccessful.</iframe>`:                                                                                       "a bot check",
		`<p>Please verify you are a human.</p><form><div class="g-recaptcha"></div></form>`:                                                                                  "a CAPTCHA",
		`<p>Please enable JS and disable any ad blocker</p><script src="https://ct.captcha-delivery.com/c.js"></script>`:                                                     "a CAPTCHA",
		`<h1>Before you continue to Example</h1><p>We use cookies and data to deliver our services.</p><form><button>Accept all</button></form>`:                             "a consent wall",
		`<div id=consent-modal><p>We and our partners use cookies.</p><button>Agree</button></div>`:                                                                          "a consent wall",
		`<div class=consent-page><h1>Example is a family of brands</h1><p>We use cookies to:<ul><li>provide our sites and apps to you</ul><button>Accept all</button></div>`: "a consent wall",
		`<title>Sign in · Example</title>` + login:                   "a login page",
		`<title>Example</title>` + login:                             "a login page",
		`<title>Log in</title><p>You must log in to view this page.`: "a login page",

		site("Just a moment", `<article><h1>Just a moment</h1><p>The page says "Checking your browser" and "verify you are human".</p>`+prose("wall", 3)+`</article>`):      "",
		`<title>Why sites ask for a CAPTCHA</title><h1>Why sites ask for a CAPTCHA</h1><p>Sites ask you to verify you are human to keep robots out.</p>` + prose("wall", 2): "",
		`<title>Captcha</title><h1>Captcha</h1><p>Add the widget:</p><pre>&lt;div class="g-recaptcha"&gt;&lt;/div&gt;</pre>`:                                                "",
		`<title>Contact</title><h1>Contact</h1><form><textarea></textarea><div class="g-recaptcha"></div>I am not a robot</form>` + prose("office", 2):                      "",
		site("The flood", `<h1>The flood</h1>`+prose("weather", 2)+login):                                                                                                   "",
		site("How to log in", `<h1>How to log in</h1>`+prose("account", 2)):                                                                                                 "",
		`<title>Opening hours</title><p>Open daily from 9 to 5.</p><div>We use cookies. <button>Accept</button></div>`:                                                      "",
		`<h1>What is a CAPTCHA?</h1><p>A CAPTCHA asks you to prove that you are human.</p>`:                                                                                 "",
		`<title>403 Forbidden</title><h1>Forbidden</h1>`:                                                                                                                    "",
	} {
		if got := read(t, page, extract.Options{}).Wall; got != want {
			t.Errorf("got %q, want %q: %.300s", got, want, page)
		}
	}
}

func TestScripted(t *testing.T) {
	const analytics = `<script async src="https://www.googletagmanager.com/gtag/js"></script><script>window.dataLayer=[]</script>`
	for page, want := range map[string]bool{
		`<div id="root"></div><script type=module src="/app.js"></script>`:                                     true,
		`<nav><a href=/>Home</a></nav><main></main><footer>© Example</footer><script src="/a.js"></script>`:    true,
		`<h1>Prices</h1><p>Loading…</p><script src="/a.js"></script>`:                                          true,
		`<h1>Prices</h1><div id=out></div><script>fetch("/p").then(r=>{out.textContent=r.status})</script>`:    true,
		`<h1>Prices</h1><noscript>You need to enable JavaScript.</noscript><script src="/bundle.js"></script>`: true,
		`<h1>Closed</h1><p>We are closed today.</p>`:                                                           false,
		`<h1>Closed</h1><p>We are closed today.</p>` + analytics:                                               false,
		`<h1>Closed</h1><p>We are closed today.</p><script src="/jquery.js"></script>`:                         false,
		`<div id="root"></div><script type="application/ld+json">{}</script>`:                                  false,
		`<div id="root">` + prose("weather", 3) + `</div><script src="/app.js"></script>`:                      false,
	} {
		if got := read(t, page, extract.Options{}).Scripted; got != want {
			t.Errorf("got %t: %.200s", got, page)
		}
	}
}

func TestRefresh(t *testing.T) {
	for page, want := range map[string]string{
		`<meta http-equiv="refresh" content="0; url=new.html?a=1,2">`:                                             "https://example.org/docs/new.html?a=1,2",
		`<META HTTP-EQUIV=Refresh CONTENT="5,URL='/new'"><p>This page has moved, and you will be redirected.</p>`: "https://example.org/new",
		`<meta http-equiv="refresh" content="0;/new">`:                                                            "https://example.org/new",
		`<meta http-equiv="refresh" content="0; url=/new">` + prose("weather", 2):                                 "",
		`<meta http-equiv="refresh" content="600; url=/new"><p>The pump is running.</p>`:                          "",
		`<noscript><meta http-equiv="refresh" content="0; url=/nojs"></noscript>`:                                 "",
		`<meta http-equiv="refresh" content="30">`:                                                                "",
		`<meta http-equiv="refresh" content="0; url=page.html">`:                                                  "",
		`<meta http-equiv="refresh" content="0; url=javascript:go()">`:                                            "",
	} {
		if got := read(t, page, extract.Options{}).Refresh; got != want {
			t.Errorf("got %q, want %q: %.200s", got, want, page)
		}
	}
}
