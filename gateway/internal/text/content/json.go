package content

import (
	"bytes"
	"encoding/json"
)

// JSON is json.Marshal, but for leaving <, > and & as they are. Escaped, they cost tokens and garble addresses.
func JSON(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}
