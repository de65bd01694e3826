package visit

import (
	"bytes"
	"context"
	"unicode/utf8"

	"porthole/internal/base/budget"
	"porthole/internal/base/config"
	"porthole/internal/base/fault"
)

// A parser's memory depends on the nodes that a text makes more than on its length: from 2 to
// 180 bytes for each of its own. These weights, in bytes, are above the peaks that a test measures.
const (
	feedByte      = 8
	feedNode      = 450
	feedAttribute = 110
	markdownByte  = 5
	markdownNode  = 340
	// recodedByte is for text that is not UTF-8, and grows to as much as three times its length.
	recodedByte = 8
)

// checkRoom refuses work that the budget could never admit.
func checkRoom(ctx context.Context, weight int64) error {
	if room := budget.WorkRoom(ctx); weight > room {
		return fault.New(fault.TooLarge, "Reading this file's links needs about %s of memory, and the gateway has %s for it. "+
			"Do not retry; the operator can raise PORTHOLE_MEMORY.", config.Bytes(weight), config.Bytes(room))
	}
	return nil
}

// AdmitLinks waits for the processor and the memory to list or change the links of a Markdown text.
func AdmitLinks(ctx context.Context, markdown string) (*budget.Grant, error) {
	weight := linksWeight(markdown)
	if err := checkRoom(ctx, weight); err != nil {
		return nil, err
	}
	return budget.Work(ctx, weight)
}

// linksWeight counts what may begin a node of the tree. A text with no link is not parsed.
func linksWeight[T string | []byte](markdown T) int64 {
	var nodes int64
	hasLink := false
	for i := 1; i < len(markdown); i++ {
		switch c, before := markdown[i], markdown[i-1]; c {
		case '\n', '[', '`', '>':
			nodes++
		case ' ', '\t':
			if isListMarker(before) {
				nodes++
			}
		case '(', ':':
			hasLink = hasLink || before == ']'
		}
	}
	if !hasLink {
		return int64(len(markdown))
	}
	return markdownByte*int64(len(markdown)) + markdownNode*nodes
}

func isListMarker(c byte) bool { return c == '-' || c == '*' || c == '+' || c == '.' || c == ')' }

func llmsWeight(body []byte) int64 {
	if !utf8.Valid(body) { // its marks may not be single bytes
		return markdownNode * int64(len(body)) / 2
	}
	return int64(len(body)) + linksWeight(body)
}

// feedWeight counts tags and JSON objects, and each space or quote within a tag as an attribute.
func feedWeight(body []byte) int64 {
	weight := feedByte * int64(len(body))
	if !utf8.Valid(body) {
		weight += recodedByte * int64(len(body))
	}
	inTag, quote := false, byte(0)
	for i, c := range body {
		switch {
		case c == '<', c == '{':
			weight += feedNode
			inTag, quote = inTag || c == '<' && !bytes.HasPrefix(body[i:], []byte("<!")), 0
		case !inTag:
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"', c == '\'':
			weight += feedAttribute
			quote = c
		case c == '>':
			inTag = false
		case c <= ' ':
			weight += feedAttribute
		}
	}
	return weight
}
