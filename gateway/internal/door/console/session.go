package console

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"

	"porthole/internal/access"
	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/door"
	"porthole/internal/door/connect"
	"porthole/internal/job/args"
)

type session struct {
	Version string     `json:"version"`
	Caller  string     `json:"caller"`
	Admin   bool       `json:"admin"`
	Tools   []toolForm `json:"tools"`
	// Codes says what each error code means.
	Codes map[fault.Code]string `json:"codes"`
}

type toolForm struct {
	Name        string          `json:"name"`
	Title       string          `json:"title"`
	Description string          `json:"description"`
	Icon        string          `json:"icon"`
	Subject     string          `json:"subject"`
	Example     json.RawMessage `json:"example"`
	Fields      []formField     `json:"fields"`
}

type formField struct {
	Name    string    `json:"name"`
	Type    args.Type `json:"type"`
	Help    string    `json:"help,omitempty"`
	Default string    `json:"default,omitempty"`
	Enum    []string  `json:"enum,omitempty"`
}

// session says who is signed in and what the forms hold.
func (d Deps) session(w http.ResponseWriter, r *http.Request) {
	who := access.From(r.Context())
	s := session{Version: config.Version, Caller: who.Name, Admin: who.Admin, Codes: map[fault.Code]string{}}
	for _, kind := range fault.Kinds {
		s.Codes[kind.Code] = kind.Meaning
	}
	for _, t := range d.Tools {
		spec := t.Describe()
		form := toolForm{Name: spec.Name, Title: spec.Title, Description: spec.Description, Icon: spec.Icon, Subject: spec.Subject, Example: json.RawMessage(spec.Example)}
		for _, f := range spec.Args.Fields {
			form.Fields = append(form.Fields, formField{Name: f.Name, Type: f.Type, Help: f.Help, Default: f.Default, Enum: f.Enum})
		}
		s.Tools = append(s.Tools, form)
	}
	w.Header().Set("Cache-Control", "no-store")
	door.WriteJSON(w, http.StatusOK, s)
}

type setupsRequest struct {
	// Token is what the set-ups should hold, which may be a mask.
	Token string `json:"token"`
}

func (d Deps) setups(w http.ResponseWriter, r *http.Request, request setupsRequest) error {
	target := connect.Target{URL: cmp.Or(d.PublicURL, door.BaseURL(r)), Token: request.Token}
	// The command's path holds only on the gateway's own machine.
	if door.IsLocalhost((&url.URL{Host: r.Host}).Hostname()) {
		target.Command = d.Command
	}
	door.WriteJSON(w, http.StatusOK, map[string]any{"endpoint": target.URL + "/mcp", "setups": connect.All(target)})
	return nil
}
