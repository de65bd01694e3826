package job

import (
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"
)

// Schema is the JSON Schema of a response struct, for MCP and OpenAPI.
func Schema(response reflect.Type) *jsonschema.Schema {
	schema, err := jsonschema.ForType(response, &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[[]byte](): {Type: "string", ContentEncoding: "base64"},
	}})
	if err != nil {
		panic(err) // a response in the source has no JSON form
	}
	return schema
}
