// Package date reads the dates that pages, feeds, files and search engines write.
package date

import (
	"regexp"
	"strings"
	"time"
)

// maxLength, in bytes, is more than a weekday and a date take.
const maxLength = 64

var (
	weekday = regexp.MustCompile(`^(?i)(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?,`)
	// ordinal is the day of "3rd May" or "3. May".
	ordinal = regexp.MustCompile(`\b(\d\d?)(?:st|nd|rd|th|\.) `)
	// fullDate and shortDate find where a date ends, in text without commas. A year
	// of two digits counts only where it cannot be an hour or a count of something.
	fullDate  = regexp.MustCompile(`^(\d{4}[-/]\d\d?[-/]\d\d?|\d{8}|\d\d?\.\d\d?\.\d{4}|(?:\d\d? [A-Za-z]+|[A-Za-z]+ \d\d?) \d{4})(?:\D|$)`)
	shortDate = regexp.MustCompile(`^(\d\d? [A-Za-z]+ \d\d)(?: \d\d?:| [A-Z]{2,4}$|$)`)
)

// dayLayouts leaves out 03/04/2026, which is March in one country and April in the next.
var dayLayouts = []string{
	time.DateOnly, "2006/1/2", "20060102", "2.1.2006", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "2 Jan 06",
}

// Day returns, as YYYY-MM-DD, the date that text starts with, or "". It ignores
// the time of day and the zone, where publishers make most of their mistakes,
// and the dates that programs write for "not set", such as 1970-01-01.
func Day(text string) string {
	text = strings.TrimSpace(text)
	text = weekday.ReplaceAllString(text[:min(len(text), maxLength)], "")
	text = strings.Join(strings.Fields(strings.ReplaceAll(text, ",", " ")), " ")
	text = ordinal.ReplaceAllString(text, "$1 ")
	found := fullDate.FindStringSubmatch(text)
	if found == nil {
		found = shortDate.FindStringSubmatch(text)
	}
	if found == nil {
		return ""
	}
	day, ok := parse(found[1], dayLayouts)
	if !ok || day.Year() <= 1000 || day.Unix() == 0 {
		return ""
	}
	return day.Format(time.DateOnly)
}

var momentLayouts = []string{"2006-01-02T15:04:05", time.RFC3339, time.DateTime, time.DateTime + "-0700", time.DateOnly}

// Moment reads a whole ISO 8601 timestamp, in UTC unless it names a zone. It
// returns RFC 3339 in UTC, the day alone for midnight, or "".
func Moment(text string) string {
	moment, ok := parse(text, momentLayouts)
	if !ok {
		return ""
	}
	if hour, minute, second := moment.Clock(); hour+minute+second == 0 {
		return moment.Format(time.DateOnly)
	}
	return moment.UTC().Format(time.RFC3339)
}

func parse(text string, layouts []string) (time.Time, bool) {
	for _, layout := range layouts {
		if t, err := time.Parse(layout, text); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}
