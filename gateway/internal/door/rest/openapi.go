package rest

import (
	"encoding/json"
	"reflect"

	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/job"
	"porthole/internal/tool"
)

type object = map[string]any

// openAPI describes the tools from the same structs that serve them.
func openAPI(tools []tool.Any) object {
	failure := job.Schema(reflect.TypeFor[fault.Error]())
	for _, kind := range fault.Kinds {
		failure.Properties["code"].Enum = append(failure.Properties["code"].Enum, kind.Code)
	}
	paths, schemas := object{}, object{"Error": failure}
	for _, t := range tools {
		spec := t.Describe()
		request, response := spec.Title+"Request", spec.Title+"Response"
		schemas[request], schemas[response] = spec.Args.Schema(), job.Schema(spec.Response)
		paths["/v1/"+spec.Name] = object{"post": object{
			"operationId": spec.Name, "summary": spec.Title, "description": spec.Description,
			"requestBody": object{"required": true, "content": object{
				"application/json": object{"schema": ref(request), "example": json.RawMessage(spec.Example)},
			}},
			"responses": object{
				"200":     reply("Something succeeded. An item that failed has its error in its place.", response),
				"default": reply("Nothing succeeded. When the call had items, the body also has them, each with its error.", "Error"),
			},
		}}
	}
	return object{
		"openapi":    "3.1.0",
		"info":       object{"title": "Porthole", "version": config.Version, "description": "Search, read and crawl the web. Offsets and lengths count Unicode code points."},
		"paths":      paths,
		"security":   []object{{"token": []string{}}},
		"components": object{"schemas": schemas, "securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}}},
	}
}

func ref(schema string) object { return object{"$ref": "#/components/schemas/" + schema} }

func reply(description, schema string) object {
	return object{"description": description, "content": object{"application/json": object{"schema": ref(schema)}}}
}
