package pdf

import (
	"regexp"
	"strings"

	"porthole/internal/reader/document/blocks"
	"porthole/internal/text/content"
	"porthole/internal/text/date"
)

// placeholder is what programs write when nobody gave a title or author.
var placeholder = regexp.MustCompile(`(?i)^(untitled( document)?|unknown|\(?anonymous\)?|about:blank|powerpoint presentation)$|^microsoft \w+ - |\.(docx?|dvi|tex|pdf|indd|qxd|odt|pptx?|xlsx?|e?ps)$`)

func (in *instance) info(key string) string {
	return blocks.OneLine(in.text("FPDF_GetMetaText", in.document, in.put([]byte(key+"\x00"))))
}

// isByTeX reports whether TeX set the file, which hyphenates unless told otherwise.
func (in *instance) isByTeX() bool {
	return strings.Contains(in.info("Creator")+in.info("Producer"), "TeX")
}

func (in *instance) metadata() content.Metadata {
	get := func(key string) string {
		value := in.info(key)
		if placeholder.MatchString(value) {
			return ""
		}
		return value
	}
	m := content.Metadata{Title: get("Title"), Author: get("Author"), Description: get("Subject")}
	created := strings.TrimPrefix(get("CreationDate"), "D:")
	m.Date = date.Day(created[:min(len(created), len("YYYYMMDD"))]) // the time follows without a break
	return m
}
