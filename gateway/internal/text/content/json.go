package content

import (
	"bytes"
	"encoding/json"
	"io"
)

// JSON is json.Marshal, but for leaving <, > and & as they are. Escaped, they cost tokens and garble addresses.
func JSON(value any) ([]byte, error) {
	var out bytes.Buffer
	err := WriteJSON(&out, value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

// WriteJSON writes the same with a line end, in one Write or, after an error, none.
func WriteJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
