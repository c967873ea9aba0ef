package wire

import (
	"cmp"
	"errors"
	"strings"

	"github.com/google/uuid"
	"github.com/twmb/avro"
)

// compileAvro parses a schema after those that it refers to.
func compileAvro(files []schemaFile) (decoder, error) {
	// The library would give Go's own types for the logical ones, unless each is asked for by name.
	var types []avro.SchemaOpt
	for _, name := range []string{
		"date", "decimal", "big-decimal", "duration", "uuid", "time-millis", "time-micros", "timestamp-millis",
		"timestamp-micros",
		"timestamp-nanos", "local-timestamp-millis", "local-timestamp-micros", "local-timestamp-nanos", "",
	} {
		types = append(types, avro.CustomType{LogicalType: name, Decode: avroValue})
	}
	var named avro.SchemaCache
	var schema *avro.Schema
	for _, file := range files {
		var err error
		if schema, err = named.Parse(file.text, types...); err != nil {
			return nil, err
		}
	}
	return func(data []byte, _ []int) (tree any, err error) {
		rest, err := schema.Decode(data, &tree)
		if err == nil && len(rest) > 0 {
			err = errors.New("more follows its end")
		}
		return avroTree(tree), err
	}, nil
}

// avroValue reads the types that a schema names, given their underlying value.
func avroValue(value any, node *avro.SchemaNode) (any, error) {
	connectName, _ := node.Props["connect.name"].(string)
	raw, scale := value, cmp.Or(node.Scale, scaleOf(node.Props["connect.parameters"]))
	switch value := value.(type) {
	case int32:
		raw = int64(value)
	case []byte:
		if id, err := uuid.FromBytes(value); err == nil && node.LogicalType == "uuid" {
			return id.String(), nil
		}
	case map[string]any:
		digits, _ := value["value"].([]byte)
		if scale, ok := value["scale"].(int32); ok && strings.HasSuffix(node.Name, "VariableScaleDecimal") {
			return unscale(digits, int(scale)), nil
		}
	}
	if read, ok := logical(cmp.Or(node.LogicalType, connectName), scale, raw); ok {
		return read, nil
	}
	return value, nil
}

func avroTree(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for name, child := range value {
			value[name] = avroTree(child)
		}
	case []any:
		for i, child := range value {
			value[i] = avroTree(child)
		}
	}
	return leaf(value)
}
