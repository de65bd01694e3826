package dom

import "golang.org/x/net/html/atom"

// Trait is a set of facts about a node.
type Trait uint32

// The traits. The parser sets the first group and later passes the second.
const (
	Text     Trait = 1 << iota
	Block          // starts a line of its own
	Heading        // h1 to h6
	Code           // pre and its kin
	Table          // table
	List           // ul, ol, dl or menu
	Picture        // img
	Link           // a
	Subject        // main or article
	Field          // takes input
	Raw            // its content is not markup; also that content
	unclosed       // only while parsing

	Formula // Data is TeX; with Block, set on its own line
	Panel   // hidden until a visible control opens it
	Omitted // text or a picture that is not main content
)

// TraitsOf returns what an HTML element is by its tag alone.
func TraitsOf(tag atom.Atom) Trait {
	switch tag {
	case atom.Div, atom.P, atom.Li, atom.Dd, atom.Dt, atom.Address, atom.Aside, atom.Blockquote,
		atom.Center, atom.Details, atom.Dialog, atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer,
		atom.Form, atom.Header, atom.Hgroup, atom.Legend, atom.Nav, atom.Search, atom.Section,
		atom.Summary, atom.Tbody, atom.Tfoot, atom.Thead, atom.Tr, atom.Td, atom.Th, atom.Caption, atom.Hr, atom.Html, atom.Body:
		return Block
	case atom.Main, atom.Article:
		return Block | Subject
	case atom.A:
		return Link
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return Block | Heading
	case atom.Ul, atom.Ol, atom.Dl, atom.Menu, atom.Dir:
		return Block | List
	case atom.Pre, atom.Listing:
		return Block | Code
	case atom.Xmp, atom.Plaintext:
		return Block | Code | Raw
	case atom.Table:
		return Block | Table
	case atom.Img:
		return Picture
	case atom.Input, atom.Select:
		return Field
	case atom.Textarea:
		return Field | Raw
	case atom.Script, atom.Style, atom.Title, atom.Noscript, atom.Noframes, atom.Iframe, atom.Noembed:
		return Raw
	}
	return 0
}

// Measure sets Size and Holds from the node's children, which have been measured.
func (n *Node) Measure() {
	if n.Is&(Text|Formula) != 0 {
		start, end := 0, len(n.Data)
		for start < end && n.Data[start] <= ' ' {
			start++
		}
		for start < end && n.Data[end-1] <= ' ' {
			end--
		}
		n.Size = int32(end - start)
		return
	}
	n.Size, n.Holds = 0, 0
	for c := n.First; c != nil; c = c.Next {
		n.Size += c.Size
		n.Holds |= c.Is | c.Holds
	}
}

// minSentence is the size from which a text is running text rather than a label.
const minSentence = 60

// Prose measures the running text in a measured node, outside its forms and footers.
func (n *Node) Prose() (size int32) {
	if n.Size < minSentence || n.Tag == atom.Form || n.Tag == atom.Footer {
		return 0
	}
	if n.IsText() {
		return n.Size
	}
	for c := range n.Children() {
		size += c.Prose()
	}
	return size
}
