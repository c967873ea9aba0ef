package wire

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"opine/internal/testenv"
)

func open(t *testing.T) (*testenv.Registry, *Registry) {
	server := testenv.NewRegistry(t)
	registry, err := NewRegistry(server.URL, "")
	testenv.Check(t, err)
	return server, registry
}

func expect(t *testing.T, tree any, err error, want string) {
	t.Helper()
	if got, _ := json.Marshal(tree); err != nil || string(got) != want {
		t.Errorf("got  %s, %v\nwant %s", got, err, want)
	}
}

func TestAvroIsReadWithItsReferencesAndNamedTypes(t *testing.T) {
	server, registry := open(t)
	server.Register("shop.Place", "AVRO",
		`{"type": "record", "name": "Place", "namespace": "shop", "fields": [{"name": "country", "type": "string"}]}`)
	server.Register("shop.Author", "AVRO", `{"type": "record", "name": "Author", "namespace": "shop", "fields": `+
		`[{"name": "home", "type": "Place"}]}`, "shop.Place")
	prefix := server.Register("reviews-value", "AVRO",
		`{"type": "record", "name": "Review", "namespace": "shop", "fields": [
		{"name": "author", "type": ["null", "Author"]},
		{"name": "shop", "type": "Place"},
		{"name": "title", "type": ["null", "string"]},
		{"name": "state", "type": {"type": "enum", "name": "State", "symbols": ["NEW", "REJECTED"]}},
		{"name": "stars", "type": {"type": "bytes", "logicalType": "decimal", "precision": 2, "scale": 1}},
		{"name": "at", "type": ["null", {"type": "long", "logicalType": "timestamp-millis"}]},
		{"name": "day", "type": {"type": "int", "logicalType": "date"}},
		{"name": "micros", "type": {"type": "long", "connect.name": "io.debezium.time.MicroTimestamp"}},
		{"name": "exact", "type": {"type": "record", "name": "VariableScaleDecimal", "namespace": "io.debezium.data", "fields": [{"name": "scale", "type": "int"}, {"name": "value", "type": "bytes"}]}},
		{"name": "score", "type": "float"},
		{"name": "counts", "type": {"type": "array", "items": "int"}},
		{"name": "uuid", "type": {"type": "fixed", "name": "U", "size": 16, "logicalType": "uuid"}}]}`, "shop.Author",
		"shop.Place")
	// Written out by the specification: lengths, branches and integers are zigzag varints.
	data := slices.Concat(prefix, []byte("\x02\x04CA"+"\x04FR"+"\x00"+"\x02"+"\x02\x2d"+"\x02\xd0\x0f"+"\x02"+
		"\x80\x89\x7a"+"\x04\x02\xfb"+"\x33\x33\x83\x40"+"\x02\x0e\x00"+"0123456789abcdef"))
	for range 2 {
		tree, err := registry.Decode(t.Context(), "reviews-value", data, nil)
		expect(
			t,
			tree,
			err,
			`{"at":"1970-01-01T00:00:01Z","author":{"home":{"country":"CA"}},"counts":[7],"day":"1970-01-02","exact":-0.05,`+
				`"micros":"1970-01-01T00:00:01Z","score":4.1,"shop":{"country":"FR"},"stars":4.5,"state":"REJECTED","title":null,"uuid":"30313233-3435-3637-3839-616263646566"}`,
		)
	}
	if n := server.Requests.Load(); n != 3 {
		t.Errorf("three schemas took %d requests", n)
	}
	for _, broken := range [][]byte{data[:len(data)-1], append(data, 0)} {
		if _, err := registry.Decode(
			t.Context(),
			"reviews-value",
			broken,
			nil,
		); err == nil ||
			errors.Is(err, ErrOutage) ||
			!strings.Contains(err.Error(), "does not fit schema 3") {
			t.Errorf("got %v", err)
		}
	}
}

func TestProtobufIsReadByItsMessageIndex(t *testing.T) {
	const header = `syntax = "proto3"; `
	files := map[string]string{
		"shop/author.proto": header + `package shop; message Author { string country = 1; }`,
		"google/type/date.proto": header +
			`package google.type; message Date { int32 year = 1; int32 month = 2; int32 day = 3; }`,
		"google/type/money.proto": header + `package google.type; message Money { int64 units = 2; }`,
		"confluent/type/decimal.proto": header +
			`package confluent.type; message Decimal { bytes value = 1; int32 scale = 3; }`,
		"main.proto": header + `package shop;
			import "shop/author.proto"; import "google/type/date.proto"; import "google/type/money.proto"; import "confluent/type/decimal.proto";
			import "google/protobuf/timestamp.proto"; import "google/protobuf/wrappers.proto"; import "google/protobuf/struct.proto";
			message Ping { int32 n = 1; }
			message Events {
				map<string, string> labels = 1;
				message Review {
					enum State { option allow_alias = true; NEW = 0; FRESH = 0; REJECTED = 1; }
					uint64 review_id = 1; string body = 2; optional string title = 3; Author author = 4; State state = 5;
					google.protobuf.Timestamp at = 6; google.protobuf.Int32Value stars = 7; map<string, int32> votes = 8; repeated string tags = 9;
					google.type.Date stayed = 10; google.type.Money price = 11; confluent.type.Decimal exact = 12; google.protobuf.Struct extra = 13;
				}
			}`,
	}
	server, registry := open(t)
	server.Register("shop/author.proto", "PROTOBUF", files["shop/author.proto"])
	prefix := server.Register("reviews-value", "PROTOBUF", files["main.proto"], "shop/author.proto")

	review := testenv.Protobuf(
		t,
		`{"reviewId": "18446744073709551615", "author": {"country": "CA"}, "state": "REJECTED", "at": "2026-03-04T10:00:00Z", "stars": 4,
		"votes": {"up": 2}, "tags": ["a"], "stayed": {"year": 2026, "month": 2}, "price": {"units": 3}, "exact": {"value": "LQ==", "scale": 1}, "extra": {"l": [1, null]}}`,
		"shop.Events.Review",
		files,
	)
	// Two indexes: 1 and 0.
	tree, err := registry.Decode(t.Context(), "reviews-value", slices.Concat(prefix, []byte{4, 2, 0}, review), nil)
	expect(
		t,
		tree,
		err,
		`{"at":"2026-03-04T10:00:00Z","author":{"country":"CA"},"body":"","exact":4.5,"extra":{"l":[1,null]},"review_id":18446744073709551615,`+
			`"stars":4,"state":"REJECTED","stayed":"2026-02","tags":["a"],"votes":{"up":2}}`,
	)
	// A lone 0 is the first message.
	tree, err = registry.Decode(t.Context(), "reviews-value", slices.Concat(prefix, []byte{0, 0x08, 7}), nil)
	expect(t, tree, err, `{"n":7}`)
	for _, index := range [][]byte{{2, 4}, {2, 1}, {1}, {}} {
		if _, err := registry.Decode(t.Context(), "reviews-value", slices.Concat(prefix, index), nil); err == nil ||
			!strings.Contains(err.Error(), "no message type") {
			t.Errorf("index %v gave %v", index, err)
		}
	}

	// As a registry gives back what a Java serialiser or Kafka Connect has registered.
	prefix = server.Register("spelt-out", "PROTOBUF", header+`package shop; import "confluent/meta.proto";
		message Review {
			repeated .shop.Review.AttributesEntry attributes = 1;
			int32 day = 2 [(confluent.field_meta) = {params: [{key: "connect.name", value: "io.debezium.time.Date"}]}];
			message AttributesEntry { option map_entry = true; string key = 1; string value = 2; }
		}`)
	tree, err = registry.Decode(t.Context(), "reviews-value",
		slices.Concat(prefix, []byte("\x00"+"\x0a\x06\x0a\x01k\x12\x01v"+"\x10\x05")), nil)
	expect(t, tree, err, `{"attributes":{"k":"v"},"day":5}`)
}

func TestASchemaCanBeNamedByAHeader(t *testing.T) {
	server, registry := open(t)
	prefix := server.Register("reviews-value", "JSON", `{"$ref": "elsewhere.json"}`, "elsewhere.json")
	guid := append(append([]byte{1}, make([]byte, 15)...), 1)
	for _, record := range [][2][]byte{{append(prefix, `{"a": 1}`...), nil}, {[]byte(`{"a": 1}`), guid}} {
		tree, err := registry.Decode(t.Context(), "reviews-value", record[0], record[1])
		expect(t, tree, err, `{"a":1}`)
	}
}

func TestOnlyTheRegistrysOwnWordBlamesARecord(t *testing.T) {
	server, registry := open(t)
	data := append(server.Register("reviews-value", "AVRO", `"string"`), 2, 'a')
	for _, status := range []int32{500, 503, 429, 401, 403, 404, 200} { // The last two are a proxy's.
		server.FailWith.Store(status)
		if _, err := registry.Decode(t.Context(), "reviews-value", data, nil); !errors.Is(err, ErrOutage) ||
			strings.Contains(err.Error(), "s3/c") {
			t.Errorf("status %d gave %v", status, err)
		}
	}
	server.FailWith.Store(0)
	tree, err := registry.Decode(t.Context(), "reviews-value", data, nil)
	expect(t, tree, err, `"a"`)

	late := []byte{0, 0, 0, 0, 4, 2, 'b'}
	for want, data := range map[string][]byte{
		"schema 2 cannot be read": server.Register("broken", "AVRO", `{"type": "strung"}`),
		"lacks schema 3, or one":  server.Register("dangling", "AVRO", `"shop.Gone"`, "shop.Gone"),
		"lacks schema 4":          late,
	} {
		if _, err := registry.Decode(
			t.Context(),
			"reviews-value",
			data,
			nil,
		); err == nil ||
			errors.Is(err, ErrOutage) ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	server.Register("late", "AVRO", `"string"`)
	tree, err = registry.Decode(t.Context(), "reviews-value", late, nil)
	expect(t, tree, err, `"b"`)
}

func TestTheRegistrysAddressIsCheckedAndItsPasswordNeverShown(t *testing.T) {
	server := testenv.NewRegistry(t)
	closed := httptest.NewServer(http.NotFoundHandler())
	closed.Close()
	for address, want := range map[string]error{
		server.URL: nil,
		strings.Replace(server.URL, "s3/c+r@t", "s3%2Fc%2Br%40t", 1) + "/": nil,
		strings.Replace(server.URL, "r@t", "", 1):                          ErrRefused,
		strings.Replace(closed.URL, "://", "://reader:s3/c@", 1):           ErrOutage,
	} {
		registry, err := NewRegistry(address, "")
		testenv.Check(t, err)
		if err := registry.Reach(t.Context()); !errors.Is(err, want) ||
			err != nil && strings.Contains(err.Error(), "s3/c") {
			t.Errorf("%s gave %v", address, err)
		}
	}
	if _, err := NewRegistry("reader:s3/c@registry:8081", ""); err == nil || strings.Contains(err.Error(), "s3/c") {
		t.Errorf("got %v", err)
	}
}

func TestKafkaConnectsEnvelopeTypesItsPayload(t *testing.T) {
	for value, want := range map[string]string{
		`{"schema": {"type": "struct", "fields": [{"field": "row", "type": "struct", "fields": [
			{"field": "day", "type": "int32", "name": "io.debezium.time.Date"},
			{"field": "ms", "type": "int64", "name": "org.apache.kafka.connect.data.Timestamp"},
			{"field": "ns", "type": "int64", "name": "io.debezium.time.NanoTimestamp"},
			{"field": "none", "type": "int64", "name": "io.debezium.time.Timestamp"},
			{"field": "stars", "type": "bytes", "name": "org.apache.kafka.connect.data.Decimal", "parameters": {"scale": "2"}},
			{"field": "exact", "type": "struct", "name": "io.debezium.data.VariableScaleDecimal"}]}]},
		  "payload": {"row": {"day": -1, "ms": 1000, "ns": 5, "none": null, "stars": "AcI=", "exact": {"scale": 0, "value": "Bw=="}}}}`: `{"row":{"day":"1969-12-31",` +
			`"exact":7,"ms":"1970-01-01T00:00:01Z","none":null,"ns":"1970-01-01T00:00:00.000000005Z","stars":4.5}}`,
		`{"schema": null, "payload": null}`:             `null`,
		`{"schema": "review.v2", "payload": {"id": 1}}`: `{"payload":{"id":1},"schema":"review.v2"}`,
	} {
		tree, err := JSON([]byte(value))
		expect(t, Payload(tree), err, want)
	}
}
