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
	return newConnectType(described).read(payload)
}

// connectType is a schema that is indexed once, so that reading stays linear however many values share it.
type connectType struct {
	name   string
	scale  int
	bytes  bool
	fields map[string]*connectType
	items  *connectType
}

func newConnectType(schema map[string]any) *connectType {
	if schema == nil {
		return nil
	}
	items, _ := schema["items"].(map[string]any)
	t := &connectType{
		scale: scaleOf(schema["parameters"]), bytes: schema["type"] == "bytes", items: newConnectType(items),
	}
	t.name, _ = schema["name"].(string)
	if fields, ok := schema["fields"].([]any); ok {
		t.fields = make(map[string]*connectType, len(fields))
		for _, field := range fields {
			field, _ := field.(map[string]any)
			name, _ := field["field"].(string)
			t.fields[name] = newConnectType(field)
		}
	}
	return t
}

func (t *connectType) read(tree any) any {
	if t == nil {
		return tree
	}
	var raw any
	switch value := tree.(type) {
	case map[string]any:
		if n, ok := VariableDecimal(value); ok && t.name == "io.debezium.data.VariableScaleDecimal" {
			return n
		}
		for name, child := range value {
			value[name] = t.fields[name].read(child)
		}
	case []any:
		for i, child := range value {
			value[i] = t.items.read(child)
		}
	case json.Number:
		if n, err := value.Int64(); err == nil {
			raw = n
		}
	case string:
		if t.bytes {
			if decoded, err := base64.StdEncoding.DecodeString(value); err == nil {
				raw = decoded
			}
		}
	}
	if value, ok := logical(t.name, t.scale, raw); ok {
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
