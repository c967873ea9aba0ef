package wire

import (
	"encoding/base64"
	"encoding/json"
	"strconv"
)

// Payload opens the {"schema", "payload"} envelope of Kafka Connect's JSON converter, and reads
// the payload's dates and decimals as the schema says. It returns any other tree as it is.
func Payload(tree any) any {
	envelope, _ := tree.(map[string]any)
	payload, hasPayload := envelope["payload"]
	schema, hasSchema := envelope["schema"]
	described, _ := schema.(map[string]any)
	if len(envelope) != 2 || !hasPayload || !hasSchema || schema != nil && described["type"] == nil {
		return tree
	}
	return typed(payload, described)
}

func typed(tree any, schema map[string]any) any {
	name, _ := schema["name"].(string)
	var raw any
	switch value := tree.(type) {
	case map[string]any:
		if name == "io.debezium.data.VariableScaleDecimal" {
			if n, ok := VariableDecimal(value); ok {
				return n
			}
		}
		fields, _ := schema["fields"].([]any)
		for _, field := range fields {
			field, _ := field.(map[string]any)
			key, _ := field["field"].(string)
			if child, ok := value[key]; ok {
				value[key] = typed(child, field)
			}
		}
	case []any:
		items, _ := schema["items"].(map[string]any)
		for i, child := range value {
			value[i] = typed(child, items)
		}
	case json.Number:
		if n, err := value.Int64(); err == nil {
			raw = n
		}
	case string:
		if schema["type"] == "bytes" {
			if decoded, err := base64.StdEncoding.DecodeString(value); err == nil {
				raw = decoded
			}
		}
	}
	if value, ok := logical(name, scaleOf(schema["parameters"]), raw); ok {
		return value
	}
	return tree
}

// scaleOf reads the scale from a Connect decimal's parameters.
func scaleOf(parameters any) int {
	object, _ := parameters.(map[string]any)
	spelt, _ := object["scale"].(string)
	scale, _ := strconv.Atoi(spelt) // Any other type has none.
	return scale
}
