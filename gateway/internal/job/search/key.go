package search

import (
	"slices"
	"strings"
)

// URLKey is equal for addresses that differ only by scheme, "www.", the case
// of the host, a default port, a trailing slash, tracking parameters, the order
// of parameters or a text fragment. Other fragments count: a crawler removes them first.
func URLKey(address string) string {
	if scheme, rest, ok := strings.Cut(address, "://"); ok && (strings.EqualFold(scheme, "https") || strings.EqualFold(scheme, "http")) {
		address = rest
	}
	rest, fragment, _ := strings.Cut(address, "#")
	rest, query, _ := strings.Cut(rest, "?")
	host, path, _ := strings.Cut(rest, "/")
	host = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(host), ":443"), ":80")
	key := strings.TrimSuffix(strings.TrimPrefix(host, "www."), ".") + "/" + strings.TrimRight(path, "/")
	if query != "" {
		if params := slices.DeleteFunc(strings.Split(query, "&"), isTracking); len(params) > 0 {
			// The order of one name's values may matter, so only names are sorted.
			slices.SortStableFunc(params, func(a, b string) int { return strings.Compare(paramName(a), paramName(b)) })
			key += "?" + strings.Join(params, "&")
		}
	}
	if fragment, _, _ = strings.Cut(fragment, ":~:"); fragment != "" {
		key += "#" + fragment
	}
	return key
}

func paramName(param string) string {
	name, _, _ := strings.Cut(param, "=")
	return name
}

// isTracking leaves out names such as ref and source, which some sites need.
func isTracking(param string) bool {
	name := strings.ToLower(paramName(param))
	switch name {
	case "gclid", "gclsrc", "dclid", "gbraid", "wbraid", "gad_source", "srsltid", "_ga", "_gl", "fbclid", "igshid", "igsh",
		"msclkid", "msockid", "yclid", "ysclid", "twclid", "ttclid", "mc_cid", "mc_eid", "_hsenc", "_hsmi", "mkt_tok", "ref_src":
		return true
	}
	return param == "" || strings.HasPrefix(name, "utm_")
}
