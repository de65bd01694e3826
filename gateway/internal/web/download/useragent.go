package download

import (
	"errors"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// UserAgents is a list parted by "|", since a browser's User-Agent holds commas.
type UserAgents []string

// UnmarshalText reads the list.
func (u *UserAgents) UnmarshalText(text []byte) error {
	*u = nil
	for agent := range strings.SplitSeq(string(text), "|") {
		agent = strings.TrimSpace(agent)
		if agent == "" || !httpguts.ValidHeaderFieldValue(agent) {
			return errors.New("one or more User-Agent strings, parted by |")
		}
		*u = append(*u, agent)
	}
	return nil
}
