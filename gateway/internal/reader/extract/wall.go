package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// What may stand between a reader and a page.
const (
	botCheck    = "a bot check"
	captcha     = "a CAPTCHA"
	consentWall = "a consent wall"
	loginPage   = "a login page"
)

// Sizes of visible text, in bytes. An article about walls has more to say than a wall.
const (
	maxWall        = 1500
	maxConsentWall = 4000
	// maxAside is the most prose that a page has beside the form that it is there for.
	maxAside = 250
)

// wall names what the page shows in place of content, or returns "". It takes
// two signs: words addressed to the visitor, and either the scripts or markup of a wall
// or a page with nothing else on it.
func (p *page) wall() string {
	body := p.doc.Body
	if body.Size > maxConsentWall {
		return ""
	}
	text := strings.ToLower(strings.ReplaceAll(body.Line(maxConsentWall), "’", "'"))
	title := strings.ToLower(field(p.head.title, maxTitle))
	headline := title
	if h := body.Find(func(n *dom.Node) bool { return n.Is&dom.Heading != 0 && n.Size > 0 }); h != nil {
		headline += " | " + strings.ToLower(h.Line(maxTitle))
	}
	if kind := p.challenge(headline, text); kind != "" {
		return kind
	}
	switch {
	case p.asksConsent(headline, text):
		return consentWall
	case p.asksLogin(headline, text):
		return loginPage
	}
	return ""
}

func (p *page) challenge(headline, text string) string {
	body := p.doc.Body
	if body.Size > maxWall || body.Holds&dom.Code != 0 && body.Size > maxNotice {
		return ""
	}
	hasWallCode, widget := p.wallParts()
	announced := isOneOf(headline, "just a moment", "attention required", "access denied", "access to this page has been denied", "pardon our interruption",
		"security check", "security verification", "human verification", "bot verification", "robot check", "robot or human", "are you a robot", "are you human",
		"are you a human", "verify you are human", "one more step", "checking your browser", "ddos-guard", "captcha", "client challenge", "request rejected",
		"vercel security checkpoint", "making sure you're not a bot", "you have been blocked", "sorry, you have been blocked", "un instant", "nur einen moment")
	addressed := dom.ContainsAny(text, "you are human", "you are a human", "you're human", "you're a human", "not a robot", "not a bot", "are you a robot", "you were a bot",
		"checking your browser", "verifying your browser", "checking if the site connection", "security of your connection", "enable javascript and cookies",
		"unusual traffic from your", "activity from your", "you have been blocked", "you've been blocked", "request was blocked", "request has been blocked", "press & hold", "press and hold",
		"complete the security check", "complete the captcha", "solve the captcha", "characters you see", "incapsula incident", "please enable js and disable",
		"requested url was rejected", "automated traffic", "automated requests", "automated access", "kein roboter", "ein mensch sind", "pas un robot", "eres humano", "не робот") ||
		strings.Contains(text, "don't have permission to access") && strings.Contains(text, "reference #")
	if !hasWallCode && explains(headline) {
		return ""
	}
	bare := body.Size <= maxNotice && p.lacksArticleMarks()
	onlyAsks := widget && body.Prose() <= 2*maxAside && !hasMessageField(body)
	onlyWidget := widget && body.Size < 60 && body.Holds&dom.Field == 0
	switch {
	case hasWallCode && (announced || addressed || bare):
	case announced && (addressed || widget) && p.lacksArticleMarks():
	case announced && bare && !isOneOf(headline, "access denied", "captcha", "security check"):
	case addressed && (bare || onlyAsks):
	case onlyWidget:
	default:
		return ""
	}
	if widget || strings.Contains(text, "captcha") {
		return captcha
	}
	return botCheck
}

// explains reports whether a headline is that of a text about something.
func explains(headline string) bool {
	return dom.ContainsAny(" "+headline+" ", " what ", " how ", " why ", " guide ", " explained ", " history ", " understanding ")
}

// wallParts looks for the scripts and elements of the common bot walls, and for a CAPTCHA.
func (p *page) wallParts() (hasWallCode, widget bool) {
	inspect := func(code string) {
		hasWallCode = hasWallCode || dom.ContainsAny(code, "_cf_chl_opt", "challenge-form", "cf-error-details", "challenge-running", "cf-browser-verification",
			"_Incapsula_Resource?CWUDNSAI", "_Incapsula_Resource?SWUDNSAI", "captcha-delivery.com/", "px-captcha", "AwsWafIntegration.", "anubis_challenge",
			"sec-if-cpt-container", "/.well-known/sgcaptcha", "sucuri_cloudproxy_js", "/ddos-guard/js-challenge")
		widget = widget || strings.Contains(code, "captcha-delivery.com/")
	}
	for _, n := range p.doc.Meta {
		if n.Tag == atom.Script {
			inspect(n.Attr("id") + n.Attr("src"))
			inspect(n.Source())
		}
	}
	for n := range p.doc.Body.All() {
		if !n.IsText() {
			names := n.Class + " " + n.Attr("id") + " " + n.Attr("src") + " " + n.Attr("action")
			inspect(names)
			widget = widget || isCaptcha(n, names)
		}
	}
	return hasWallCode, widget
}

// isCaptcha reports whether an element with these names is a CAPTCHA, rather than a text about one.
func isCaptcha(n *dom.Node, names string) bool {
	isText := n.Size >= 2*maxByline && n.Tag != atom.Form || n.Is&dom.Heading != 0 || n.Tag == atom.A
	return !isText && dom.ContainsAny(strings.ToLower(names+n.Attr("name")), "captcha", "cf-turnstile") && !n.HasClass("grecaptcha-badge")
}

// lacksArticleMarks reports whether the page lacks the marks of an article.
func (p *page) lacksArticleMarks() bool {
	return p.head.date == "" && p.head.data.date == "" && p.doc.Body.FindTag(atom.Article) == nil
}

func hasMessageField(body *dom.Node) bool { return body.FindTag(atom.Textarea) != nil }

// isOneOf reports whether a part of the headline is one of the phrases, give or take its punctuation.
func isOneOf(headline string, phrases ...string) bool {
	for part := range strings.SplitSeq(strings.ReplaceAll(headline, " - ", " | "), " | ") {
		part = strings.Trim(strings.ReplaceAll(part, "’", "'"), " .…!?")
		if slices.Contains(phrases, part) {
			return true
		}
	}
	return false
}

func (p *page) asksConsent(headline, text string) bool {
	body := p.doc.Body
	if p.found.Consent && body.Size < 40 && body.Holds&dom.Picture == 0 {
		return !p.scripted() || p.opt.Rendered
	}
	if !dom.ContainsAny(text, "cookie", "consent", "tracking", "personal data") || body.Holds&dom.Code != 0 {
		return false
	}
	button := body.Find(func(n *dom.Node) bool {
		if n.Tag != atom.Button && n.Tag != atom.Input && (n.Tag != atom.A || n.Size > 30) {
			return false
		}
		return dom.ContainsAny(strings.ToLower(n.Line(maxByline)+n.Attr("value")), "accept", "agree", "allow all", "akzeptieren", "zustimmen", "einverstanden", "aceptar", "accetta", "akkoord")
	})
	if button == nil {
		return false
	}
	if dom.ContainsAny(headline, "before you continue", "bevor sie zu", "bevor sie fortfahren", "avant de continuer", "avant d'accéder", "antes de continuar", "antes de ir a",
		"value your privacy", "your privacy choices", "privacy gate", "respect your privacy", "care about your privacy") && p.lacksArticleMarks() {
		return true
	}
	notice := button.Closest(func(n *dom.Node) bool { return n.Holds&dom.Heading != 0 && n.Named("consent") })
	if notice != nil && notice != body && 10*notice.Size >= 9*body.Size {
		return true
	}
	// Otherwise all that the page says must be about consent.
	other := body.Find(func(n *dom.Node) bool {
		return n.IsText() && n.Size > 20 && n.Parent.Is&dom.Block != 0 && !dom.ContainsAny(strings.ToLower(n.Parent.Line(maxWall)),
			"cookie", "consent", "privacy", "partner", "personal", "tracking", "daten", "données", "advertising", "werbung")
	})
	return other == nil && p.lacksArticleMarks() && (body.Size < maxWall || dom.ContainsAny(headline, "consent", "cookie", "privacy", "zustimm", "datenschutz"))
}

func (p *page) asksLogin(headline, text string) bool {
	body := p.doc.Body
	if body.Size > maxWall || body.Holds&dom.Code != 0 {
		return false
	}
	password := body.Find(func(n *dom.Node) bool { return n.Tag == atom.Input && strings.EqualFold(n.Attr("type"), "password") }) != nil
	announced := dom.ContainsAny(headline, "log in", "login", "log on", "sign in", "sign-in", "signin", "anmeld", "connexion", "iniciar sesión", "accedi", "войти", "вход", "登录", "ログイン", "로그인")
	demanded := dom.ContainsAny(text, "log in to continue", "sign in to continue", "login to continue", "must be logged in to view", "log in to view", "sign in to view", "log in to see",
		"must log in", "must sign in", "need to sign in", "need to log in", "login required", "is password protected", "is password-protected")
	switch prose := body.Prose(); {
	case password:
		onlyForm := prose == 0 && body.Size <= maxNotice && body.FindTag(atom.P) == nil
		return onlyForm || (announced || demanded) && prose <= 2*maxAside
	case body.Holds&dom.Field != 0 && announced:
		return prose <= maxAside && dom.ContainsAny(text, "email", "e-mail", "username") && p.lacksArticleMarks()
	default:
		return announced && demanded && prose <= maxAside
	}
}
