package schemas

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bufbuild/protocompile"
	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/twmb/avro"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"
)

// shape gives the type of value at each path: string, number, integer, boolean or map.
type shape map[string]string

func (s shape) addGo(path string, t reflect.Type) {
	switch {
	case t == reflect.TypeFor[Time]() || t == reflect.TypeFor[time.Time]():
		s[path] = "string"
	case t.Kind() == reflect.Pointer:
		s.addGo(path, t.Elem())
	case t.Kind() == reflect.Slice:
		s.addGo(path+"[]", t.Elem())
	case t.Kind() == reflect.Struct:
		for _, field := range reflect.VisibleFields(t) {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); !field.Anonymous {
				s.addGo(path+"."+name, field.Type)
			}
		}
	default:
		s[path] = valueType(t.Kind().String())
	}
}

func (s shape) addJSON(path string, schema *jsonschema.Schema) {
	items, _ := schema.Items.(*jsonschema.Schema)
	switch {
	case schema.Ref != nil:
		s.addJSON(path, schema.Ref)
	case items != nil:
		s.addJSON(path+"[]", items)
	case schema.Properties != nil:
		for name, property := range schema.Properties {
			s.addJSON(path+"."+name, property)
		}
	default:
		s[path] = valueType(slices.DeleteFunc(schema.Types.ToStrings(), func(t string) bool { return t == "null" })[0])
	}
}

func (s shape) addAvro(path string, node avro.SchemaNode) {
	switch node.Type {
	case "union":
		s.addAvro(path, node.Branches[1])
	case "array":
		s.addAvro(path+"[]", *node.Items)
	case "record":
		for _, field := range node.Fields {
			s.addAvro(path+"."+field.Name, field.Type)
		}
	default:
		s[path] = valueType(node.Type)
	}
}

func (s shape) addProto(path string, message protoreflect.MessageDescriptor) {
	for i := range message.Fields().Len() {
		field := message.Fields().Get(i)
		path := path + "." + string(field.Name())
		if field.IsList() {
			path += "[]"
		}
		switch {
		case field.IsMap():
			s[path] = "map"
		case field.Message() != nil:
			s.addProto(path, field.Message())
		default:
			s[path] = valueType(field.Kind().String())
		}
	}
}

func valueType(name string) string {
	if common, ok := map[string]string{
		"float64": "number",
		"double":  "number",
		"int":     "integer",
		"int32":   "integer",
		"bool":    "boolean",
		"object":  "map",
		"enum":    "string",
	}[name]; ok {
		return common
	}
	return name
}

// contract is one type in the three published forms.
type contract struct {
	json  *jsonschema.Schema
	avro  *avro.Schema
	proto protoreflect.MessageDescriptor
}

func load(t *testing.T, name string) (c contract) {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	text, err := os.ReadFile(name + ".avsc")
	check(err)
	c.avro, err = avro.Parse(string(text))
	check(err)
	c.json, err = jsonschema.NewCompiler().Compile(name + ".schema.json")
	check(err)
	files, err := (&protocompile.Compiler{Resolver: &protocompile.SourceResolver{}}).Compile(t.Context(), name+".proto")
	check(err)
	c.proto = files[0].Messages().Get(0)
	return c
}

func TestTheContractsHaveTheFieldsOfTheGoTypes(t *testing.T) {
	for name, goType := range map[string]reflect.Type{
		"review": reflect.TypeFor[Review](), "result": reflect.TypeFor[Result](),
	} {
		c, want := load(t, name), shape{}
		want.addGo("", goType)
		if name == "result" {
			delete(want, ".deleted") // A delete has no result, only a tombstone.
		}
		forms := map[string]shape{".schema.json": {}, ".avsc": {}, ".proto": {}}
		forms[".schema.json"].addJSON("", c.json)
		forms[".avsc"].addAvro("", *c.avro.Root().ExpandReferences())
		forms[".proto"].addProto("", c.proto)
		for _, form := range slices.Sorted(maps.Keys(forms)) {
			if diff := cmp.Diff(want, forms[form]); diff != "" {
				t.Errorf("%s%s (-Go +file):\n%s", name, form, diff)
			}
		}
	}
}

func TestWhatGoWritesFitsEachContract(t *testing.T) {
	at := time.Date(2026, 3, 4, 10, 0, 0, 0, time.UTC)
	full := Review{
		ID: "r", Text: "Bad fan", Title: "t", Product: "p", Source: "s", Rating: new(7.5), RatingMax: 10,
		Time: Time{At: at, Precision: Day}, Attributes: map[string]string{"a": "b"}, AsOf: at,
		Replied: new(true), RepliedAt: Time{At: at, Precision: Instant}, HelpfulVotes: 3, Link: "https://example.com/r",
	}
	values := map[string][]any{
		"review": {Review{}, full, Review{ID: "r", Deleted: true, Time: Time{Precision: Undated}}},
	}
	for _, status := range []Status{Scored, Empty, UnsupportedLanguage, Failed} {
		values["result"] = append(values["result"], Result{Status: status, Reason: "why", Sentences: []Sentence{}})
	}
	for kind, sentiment := range map[Kind]Sentiment{Opinion: Positive, Request: Neutral, Fact: Negative} {
		overall := Finding{Kind: kind, Sentiment: sentiment, Category: "faults", Confidence: 0.5}
		triplet := Finding{Aspect: Aspect{Span: Span{End: 3}}, Kind: kind, Sentiment: sentiment}
		sentences := []Sentence{NewSentence(0, 7, overall, triplet)}
		values["result"] = append(values["result"], Result{
			Review: full, Status: Scored, Language: "en", Sentences: sentences,
		})
	}
	// An output topic still holds results of release 0.1.0, which have no language, kind or category.
	values["result"] = append(values["result"],
		json.RawMessage(`{"text": "Bad fan", "status": "scored", "model": "m", "sentences": [{
		"start": 0, "end": 7,
		"overall": [{"opinion": {"text": "Bad", "start": 0, "end": 3}, "sentiment": "negative", "confidence": 1}],
		"triplets": [{
			"aspect": {"text": "fan", "start": 4, "end": 7, "name": "fan"},
			"opinion": {"text": "Bad", "start": 0, "end": 3}, "sentiment": "negative", "confidence": 1}]}]}`))
	for name, values := range values {
		c := load(t, name)
		for _, value := range values {
			written, _ := json.Marshal(value)
			tree, _ := jsonschema.UnmarshalJSON(bytes.NewReader(written))
			_, avroErr := c.avro.Encode(tree)
			for form, err := range map[string]error{
				"JSON Schema": c.json.Validate(tree),
				"Avro":        avroErr,
				"Protobuf":    protojson.Unmarshal(written, dynamicpb.NewMessage(c.proto)),
			} {
				if err != nil {
					t.Errorf("%s refuses %s: %v", form, written, err)
				}
			}
		}
	}
	if load(t, "review").json.Validate(map[string]any{"id": "r"}) == nil {
		t.Error("a review needs no text")
	}
}
