package thread

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// bodyMark says how surely markup shows an element to be the text of a post.
type bodyMark int

const (
	notBody bodyMark = iota
	// innerBody is a bare "content", which counts only inside a looseBody.
	innerBody
	// looseBody is a name such as post-body, which may hold the byline and the real body.
	looseBody
	// exactBody holds what a member wrote and nothing else.
	exactBody
)

func bodyMarkOf(n *dom.Node) (mark bodyMark) {
	switch n.Tag {
	case atom.Div, atom.Span, atom.Td, atom.Blockquote, atom.Article, atom.Section:
	default:
		return notBody
	}
	for key, value := range n.RawAttrs() {
		switch {
		case key == "itemprop" && (value == "text" || value == "articleBody" || value == "commentText"):
			return exactBody
		case key == "slot" && (value == "comment" || value == "text-body"):
			return exactBody
		case key == "id":
			mark = bodyMarkOfName(value)
		}
	}
	for name := range dom.Words(n.Class) {
		mark = max(mark, bodyMarkOfName(name))
	}
	return mark
}

func bodyMarkOfName(name string) bodyMark {
	switch name {
	case "md", "md-div", "markdown-body", "cooked", "bbWrapper", "userContent", "commtext", "toptext", "RichTextJSON-root", "ipsRichText", "ipsType_richText":
		return exactBody
	case "content":
		return innerBody
	}
	owner, isPart := cutEnding(name, "body", "text", "content", "message", "msg", "copy")
	if isPart && endsIn(owner, "post", "comment", "message", "msg", "reply", "answer", "story") {
		return looseBody
	}
	return notBody
}

// cutEnding takes one of the lower-case words off the end of a class or id, whatever its case, separators and number.
func cutEnding(name string, words ...string) (rest string, found bool) {
	end := len(name)
	for end > 0 && (name[end-1] == '-' || name[end-1] == '_' || name[end-1]-'0' < 10) {
		end--
	}
	for _, word := range words {
		if start := end - len(word); start >= 0 && name[start]|' ' == word[0] && strings.EqualFold(name[start:end], word) {
			return name[:start], true
		}
	}
	return name, false
}

func endsIn(name string, words ...string) bool {
	_, found := cutEnding(name, words...)
	return found
}

// isCalled reports whether the element's id or one of its classes ends in one of the words.
func isCalled(n *dom.Node, words ...string) bool {
	for name := range dom.Words(n.Class) {
		if endsIn(name, words...) {
			return true
		}
	}
	return endsIn(n.Attr("id"), words...)
}

func hasType(n *dom.Node, types ...string) bool {
	address := n.Attr("itemtype")
	return address != "" && slices.Contains(types, address[strings.LastIndexByte(address, '/')+1:])
}

// isPost reports whether markup shows the element to be a whole post.
func isPost(n *dom.Node) bool {
	return isComment(n) || isTopic(n) || hasType(n, "Answer") || authorAttribute(n) != "" ||
		isCalled(n, "post", "postitem", "postbit", "message", "msg", "answer", "question", "topic", "discussion", "story", "fatitem", "issue-body")
}

// isComment reports whether markup shows the element to answer something else.
func isComment(n *dom.Node) bool {
	return hasType(n, "Comment") || isCalled(n, "comment", "comtr", "reply")
}

// isTopic reports whether the element is an opening post in microdata, which wraps its answers too.
func isTopic(n *dom.Node) bool { return hasType(n, "DiscussionForumPosting", "Question") }

// isAccepted passes over a comment, which a site may declare accepted only because it has the most votes.
func isAccepted(n *dom.Node) bool {
	return n.Attr("itemprop") == "acceptedAnswer" && !n.HasClass("comment") || n.HasClass("accepted-answer") || n.HasClass("message--solution")
}

func isSignature(n *dom.Node) bool { return isCalled(n, "signature") }

// holdsNoPosts reports whether what looks like a post in the element is none of the thread's.
func holdsNoPosts(n *dom.Node) bool {
	switch n.Tag {
	case atom.Nav, atom.Blockquote, atom.Pre, atom.Template, atom.Svg:
		return true
	}
	return isSidebar(n) || isSignature(n)
}

func isSidebar(n *dom.Node) bool {
	return n.Tag == atom.Aside || n.HasClass("side") || n.HasClass("sidebar")
}

func authorAttribute(n *dom.Node) string {
	return firstAttribute(n, "author", "data-author", "data-author-username", "data-username")
}

func firstAttribute(n *dom.Node, keys ...string) string {
	for _, key := range keys {
		if value := n.Attr(key); value != "" {
			return value
		}
	}
	return ""
}

// IsMember reports whether its class or a profile's address shows an element to name a member.
func IsMember(n *dom.Node) bool {
	names := strings.ToLower(n.Class)
	if dom.ContainsAny(names, "username", "user-name", "user_name", "author", "creator", "hnuser", "poster", "nickname") || n.Attr("itemprop") == "author" {
		return !dom.ContainsAny(names, "title", "rank", "avatar", "count", "mention", "badge", "location")
	}
	return n.Tag == atom.A && !dom.ContainsAny(names, "avatar", "mention", "badge") && dom.ContainsAny(strings.ToLower(n.Attr("href")),
		"/user/", "/users/", "/u/", "/member/", "/members/", "member.php", "memberlist.php", "/profile/", "profile.php", "=profile", "user?id=", "/people/", "/~", "/@")
}
