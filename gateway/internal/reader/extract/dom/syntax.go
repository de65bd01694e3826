package dom

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// syntax is a set of the classes into which HTML's parsing rules sort elements.
type syntax uint32

const (
	void           syntax = 1 << iota // has no content
	metadata                          // belongs to the head until the body starts
	formatting                        // is opened again if a block closes it
	marker                            // formatting from outside is not opened again in it
	special                           // the end tag of an inline element outside it is ignored
	endsParagraph                     // its start tag closes an open p
	unformatted                       // its start tag opens no formatting again
	optionalEnd                       // needs no end tag
	endsForeign                       // its start tag closes open SVG and MathML
	rulesOutFrames                    // a frameset after it is ignored
	heading
	term      // dd or dt
	tablePart // is ignored outside a table
	tableGrid // holds rows or cells, and so no text

	// A search of the open elements stops at the scopes that it names.
	scope
	buttonScope
	listScope
	itemScope
	tableScope

	foreign   // SVG or MathML
	drawing   // SVG
	holdsHTML // foreign, with HTML for content
	holdsText // MathML, with text or HTML for content
)

const (
	headingTags    = " h1 h2 h3 h4 h5 h6 "
	metadataTags   = " base basefont bgsound link meta noframes noscript script style template title "
	markerTags     = " applet caption marquee object td template th "
	tablePartTags  = " caption col colgroup tbody td tfoot th thead tr "
	voidTags       = " area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr "
	containerTags  = " article aside blockquote center dd details dir dl dt fieldset figcaption figure footer form header hgroup li listing main menu nav ol plaintext pre section summary ul "
	paragraphEnds  = containerTags + headingTags + "address dialog div hr p search"
	itemScopeTags  = containerTags + headingTags + markerTags + tablePartTags + "button frameset select table"
	formattingTags = " b big code em i nobr s small strike strong tt u "
)

// syntaxOf has the classes of HTML's elements. Those that are never left open have no scope.
var syntaxOf = func() map[atom.Atom]syntax {
	of := map[atom.Atom]syntax{}
	for class, tags := range map[syntax]string{
		void:           voidTags,
		metadata:       metadataTags,
		formatting:     formattingTags + "a font",
		marker:         markerTags,
		special:        itemScopeTags + " address div p",
		endsParagraph:  paragraphEnds + " xmp",
		unformatted:    paragraphEnds + metadataTags + "iframe noembed param rb rp rt rtc source table textarea track",
		optionalEnd:    "dd dt li optgroup option p rb rp rt rtc",
		endsForeign:    formattingTags + headingTags + "blockquote body br center dd div dl dt embed head hr img li listing menu meta ol p pre ruby span sub sup table ul var",
		rulesOutFrames: "applet area br button dd dt embed hr iframe img input keygen li listing marquee object pre select table template textarea wbr xmp",
		heading:        headingTags,
		term:           "dd dt",
		tablePart:      tablePartTags,
		tableGrid:      "table tbody tfoot thead tr",
		scope:          markerTags + "select table",
		buttonScope:    "button",
		listScope:      "ol ul",
		itemScope:      itemScopeTags,
		tableScope:     "table template",
	} {
		for name := range strings.FieldsSeq(tags) {
			of[atom.Lookup([]byte(name))] |= class
		}
	}
	return of
}()
