package source

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"opine/internal/record"
	"opine/internal/source/wire"
	"opine/internal/testenv"
	"opine/schemas"
)

const tombstone = "tombstone"

var received = time.Date(2026, 5, 6, 7, 0, 0, 0, time.UTC)

// by reads "name=a,b name=c".
func by(spelt string) map[string][]string {
	values := map[string][]string{}
	for pair := range strings.FieldsSeq(spelt) {
		name, list, _ := strings.Cut(pair, "=")
		values[name] = strings.Split(list, ",")
	}
	return values
}

func newRecord(key, value string, headers ...string) record.Record {
	r := record.Record{Key: []byte(key), Value: []byte(value), Time: received}
	r.Partition, r.Offset = record.Partition{Topic: "t"}, 7
	if value == tombstone {
		r.Value = nil
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, "=")
		r.Headers = append(r.Headers, record.Header{Key: name, Value: []byte(value)})
	}
	return r
}

// outcome spells what a record was read as. A time that is the record's own is left out.
func outcome(m Message, err error) string {
	switch {
	case err != nil:
		return fmt.Sprintf("dead %s: %v", m.ID, err)
	case m.Skipped:
		return "skip"
	case m.Deleted:
		return "delete " + m.ID
	case m.Time.At.Equal(received):
		m.Time = schemas.Time{}
	}
	spelt, _ := json.Marshal(m.Review)
	for _, unknown := range m.Unknown {
		spelt = fmt.Appendf(spelt, " %v", unknown)
	}
	return string(spelt)
}

type example struct {
	record record.Record
	want   string
}

// expectRead takes a want that ends in … as the outcome's start.
func expectRead(t *testing.T, s Settings, examples ...example) {
	t.Helper()
	m, err := NewMapping(s, nil)
	testenv.Check(t, err)
	for _, e := range examples {
		got := outcome(m.Read(t.Context(), e.record))
		if start, cut := strings.CutSuffix(e.want, "…"); got != e.want && (!cut || !strings.HasPrefix(got, start)) {
			t.Errorf("%.200s\ngave %.300s\nwant %s", e.record.Value, got, e.want)
		}
	}
}

func TestAnyShapeIsMappedByPaths(t *testing.T) {
	expectRead(t, Settings{Map: by("id=$.review.id text=review.pros,review.cons Title=review.head.line " +
		"product=items[0].sku,key:sku source=header:channel,fixed:web " +
		"rating=review.score rating-max=10 time=review.at as_of=sent attributes=tags " +
		"attributes.Country=author.country")},
		example{
			newRecord(
				"",
				`{"review": {"id": 12345678901234567890, "pros": "Quiet", "cons": ["Dear", "Far"], "head.line": "Fine", "score": "8,5", "at": 1772618400000},
				"items": [{"sku": "x1"}], "author": "{\"country\": \"CA\"}", "tags": {"os": "ios"}, "sent": "2026-03-05"}`,
				"Channel=app",
			),
			`{"id":"12345678901234567890","text":"Quiet\nDear\nFar","title":"Fine","product":"x1","source":"app","rating":8.5,"rating_max":10,` +
				`"time":"2026-03-04T10:00:00Z","attributes":{"Country":"CA","os":"ios"},"as_of":"2026-03-05T00:00:00Z"}`,
		},
		example{
			newRecord(`{"sku": "x2"}`,
				`{"Review": {"ID": "r", "pros": null, "score": "4 out of 5 stars", "at": "2 days ago"}, "items": []}`),
			`{"id":"r","text":"","product":"x2","source":"web","rating":4,"rating_max":5,"time":"2026-05-04"}`,
		},
		example{newRecord("", `{"review": {"id": "r", "pros": "a", "score": 0, "at": "03/04/2026"}}`),
			`{"id":"r","text":"a","source":"web","rating_max":10,"time":null} "review.at": ` +
				`the date could have its day or its month first, which --date-order settles`},
		example{newRecord("", `{"review": {"id": "r", "body": "a"}}`), `dead r: the message has no "review.pros"`},
		example{
			newRecord("", `{"review": {"id": "r", "pros": {"en": "a"}}}`), `dead r: "review.pros" must be a string`,
		},
		example{newRecord("k", `{"review": {"pros": "a"}}`), `dead : the message has no id at "$.review.id"`},
	)
	expectRead(t, Settings{Map: by("text=body source="), DateOrder: "DMY"},
		example{newRecord("", `{"id": "r", "body": "a", "rating": 4e0, "time": "03/04/2026", "source": "off", `+
			`"product": {"sku": 1}, "deleted": "never", "as_of": "2020-01-01"}`),
			`{"id":"r","text":"a","rating":4,"time":"2026-04-03"}`},
		example{newRecord("", `{"schema": {"type": "struct"}, "payload": {"body": "a"}}`), `{"id":"t-0@7","text":"a"}`},
		example{newRecord("k", `{"schema": null, "payload": null}`), "delete k"},
		example{
			newRecord("", "\x00\x00\x00\x00\x01a"),
			"dead : the record looks like Avro, Protobuf or JSON Schema, which needs --schema-registry",
		},
	)
}

func TestOtherEventsAreSkippedAndStatesDelete(t *testing.T) {
	expectRead(t, Settings{
		OnlyIf:   by("type=created,edited header:app=shop"),
		SkipIf:   by("tags=test"),
		DeleteIf: by("type=removed status=rejected,spam hidden_at=*"),
	},
		example{
			newRecord("", `{"type": "Created", "id": "r", "text": "a", "hidden_at": null, "tags": []}`, "app=shop"),
			`{"id":"r","text":"a"}`,
		},
		example{
			newRecord("", `{"type": "edited", "id": "r", "text": "a", "status": "REJECTED"}`, "app=shop"), "delete r",
		},
		example{newRecord("", `{"type": "edited", "id": "r", "hidden_at": 5}`, "app=shop"), "delete r"},
		example{newRecord("k", `{"type": "removed"}`, "app=shop"), "delete k"},
		example{newRecord("", `{"type": "removed"}`, "app=shop"), "dead : a delete needs an id or a key"},
		example{newRecord("", `{"type": "order", "id": "r", "status": "rejected"}`, "app=shop"), "skip"},
		example{newRecord("", `{"id": "r", "text": "a"}`, "app=shop"), "skip"},
		example{newRecord("", `{"type": "created", "text": "a", "tags": ["new", "test"]}`, "app=shop"), "skip"},
		example{newRecord("", `<order/>`, "app=till"), "skip"},
		example{newRecord("k", tombstone), "delete k"},
		example{newRecord("k", tombstone, "app=till"), "skip"},
	)
	expectRead(t, Settings{OnlyIf: by("parent=null")},
		example{newRecord("", `{"id": "r", "text": "a"}`), `{"id":"r","text":"a"}`},
		example{newRecord("", `{"id": "r", "text": "a", "parent": {}}`), "skip"},
	)
}

func TestAReviewAndItsTombstoneGetOneIDFromAStructuredKey(t *testing.T) {
	for _, c := range []struct{ paths, key, id string }{
		{"id=key:review.id", `{"review": {"id": 7}, "shop": "a"}`, "7"},
		{"id=key:id", `{"schema": {"type": "struct"}, "payload": {"id": 7}}`, "7"},
		{"id=key:shop,key:n", `{"shop": "a:b", "n": "c"}`, `a\:b:c`},
		{"id=key:shop,key:n", `{"shop": "a", "n": "b:c"}`, `a:b\:c`},
		{"id=fixed:eu,key:.", `7`, "eu:7"},
		{"id=key:.", `"r1"`, "r1"},
		{"id=review.id", `{"id": "r1", "shop": "a"}`, "r1"},
		{"id=review.id", `r1`, "r1"},
		{"", `{"review_id": 7}`, "7"},
		{"", `{"shop": "a", "id": 7}`, "7"},
		{"", `{"shop": "a", "n": 7}`, "7:a"},
		{"", `{7}`, "{7}"},
	} {
		id, _ := json.Marshal(c.id)
		expectRead(t, Settings{Map: by(c.paths), IDFromKey: true},
			example{newRecord(c.key, `{"text": "a", "review": {}}`), fmt.Sprintf(`{"id":%s,"text":"a"}`, id)},
			example{newRecord(c.key, tombstone), "delete " + c.id})
	}
	// Taking the key's only field would delete whichever review has that number.
	expectRead(t, Settings{Map: by("id=review.id")}, example{
		newRecord(`{"product": 7}`, tombstone), `dead : the key has no id at "review.id"…`,
	})
	expectRead(t, Settings{Map: by("id=key:id")},
		example{newRecord(`{"id": 7}`, `not JSON`), "dead 7: the message is not a JSON object"},
		example{newRecord(`7`, tombstone), `dead : the key has no id at "key:id"…`})
}

func TestPlainTextIsTheReview(t *testing.T) {
	expectRead(t, Settings{Format: "text", Map: by("product=key:. rating=header:stars")},
		example{
			newRecord("x1", `{"text": "as typed"} `, "stars=4"),
			`{"id":"t-0@7","text":"{\"text\": \"as typed\"} ","product":"x1","rating":4}`,
		},
		example{newRecord("", ``), `{"id":"t-0@7","text":""}`},
		example{newRecord("", "caf\xe9"), "dead : the message is not UTF-8"},
	)
	expectRead(t, Settings{Format: "TEXT", IDFromKey: true}, example{newRecord("r", "a"), `{"id":"r","text":"a"}`},
		example{newRecord("r", tombstone), "delete r"})
}

func TestAWrongMappingIsNamed(t *testing.T) {
	for want, s := range map[string]Settings{
		"--map body: a review has no such field": {Map: by("body=text")},
		`--map text: "a..b" is no path`:          {Map: by("text=a..b")},
		`--skip-if: "items[*].a" is no path`:     {SkipIf: by("items[*].a=1")},
		"--map text: it needs a path":            {Map: by("text=")},
		"a fixed id":                             {Map: by("id=fixed:1")},
		`plain text has no field "sku"`:          {Format: "text", Map: by("product=sku")},
		"need only --schema-registry":            {Format: "avro"},
		"--date-order must be":                   {DateOrder: "us"},
		"--map as_of":                            {Format: "debezium", Map: by("as_of=updated")},
	} {
		if _, err := NewMapping(s, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestARecordIsReadUpToEachLimitAndRefusedPastIt(t *testing.T) {
	const start = `{"id": "r", "text": "a", `
	attributes := func(n int) string {
		var all []string
		for i := range n {
			all = append(all, fmt.Sprintf(`"%d": 1`, i))
		}
		return start + `"attributes": {` + strings.Join(all, ",") + "}}"
	}
	nested := func(n int) string { return start + `"x": ` + strings.Repeat("[", n-1) + strings.Repeat("]", n-1) + "}" }
	for _, c := range []struct {
		limit int
		build func(n int) string
		want  string
	}{
		{
			wire.MaxBytes, func(n int) string { return start + `"x": 1` + strings.Repeat(" ", n-len(start)-7) + "}" },
			"dead : the message has 4194305 bytes, and the limit is 4194304",
		},
		{wire.MaxDepth, nested, "dead r: the message is nested deeper than the limit of 64 levels"},
		{
			record.MaxTextBytes, func(n int) string { return start + `"title": "` + strings.Repeat("x", n-1) + `"}` },
			"dead r: title and text have 262145 bytes, and the limit is 262144",
		},
		{maxAttributes, attributes, "dead r: the review has 257 attributes, and the limit is 256"},
		{
			maxAttributeBytes, func(n int) string {
				return start + `"attributes": {"k": "` + strings.Repeat("x", n-1) + `"}}`
			}, "dead r: the attributes have 262145 bytes, and the limit is 262144",
		},
		{
			maxLabelBytes, func(n int) string { return start + `"product": "` + strings.Repeat("x", n) + `"}` },
			"dead r: the product has 4097 bytes, and the limit is 4096",
		},
	} {
		expectRead(t, Settings{}, example{newRecord("", c.build(c.limit)), `{"id":"r","text":"a"…`},
			example{newRecord("", c.build(c.limit+1)), c.want})
	}
	expectRead(t, Settings{},
		example{newRecord(strings.Repeat("k", wire.MaxBytes), start+`"x": 1}`), `{"id":"r","text":"a"}`},
		example{
			newRecord(strings.Repeat("k", 40<<20), start+`"x": 1}`),
			"dead r: the key has 41943040 bytes, and the limit is 4194304",
		})
	expectRead(t, Settings{}, example{
		newRecord("", nested(1<<20)), "dead : the message is nested deeper than the limit of 64 levels",
	})
}

func TestOurOwnContractNeedsNoMappingInAnyForm(t *testing.T) {
	server := testenv.NewRegistry(t)
	registry, err := wire.NewRegistry(server.URL, "")
	testenv.Check(t, err)
	m, err := NewMapping(Settings{}, registry)
	testenv.Check(t, err)
	avsc, proto := testenv.Contract(t, "review.avsc"), testenv.Contract(t, "review.proto")
	avroPrefix, protoPrefix := server.Register("a", "AVRO", avsc), append(server.Register("p", "PROTOBUF", proto), 0)
	jsonPrefix := server.Register("j", "JSON", testenv.Contract(t, "review.schema.json"))
	for value, want := range map[string]string{
		`{"id":"r","text":"Café","title":"t","product":"p","source":"s","rating":0,"rating_max":10,"time":"2026-03","attributes":{"a":"b"},"as_of":"2026-03-04T10:00:00Z"}`: "",
		`{"text":"","rating_max":5,"time":""}`: `{"id":"t-0@7","text":"","rating_max":5,"time":null}`,
		`{"id":"r","text":"","deleted":true}`:  "delete r",
	} {
		for form, data := range map[string][]byte{
			"Avro": slices.Concat(avroPrefix, testenv.Avro(t, value, avsc)),
			"Protobuf": slices.Concat(protoPrefix,
				testenv.Protobuf(t, value, "opine.v1.Review", map[string]string{"main.proto": proto})),
			"JSON Schema": slices.Concat(jsonPrefix, []byte(value)),
		} {
			if got := outcome(m.Read(t.Context(), newRecord("", string(data)))); got != want &&
				(want != "" || got != value) {
				t.Errorf("%s of %s gave %s", form, value, got)
			}
		}
	}

	// A key's schema is asked for only when the key is needed, and an outage then is one too.
	key := string(append(server.Register("k", "AVRO", `"string"`), 2, 'r'))
	server.FailWith.Store(503)
	if got := outcome(m.Read(t.Context(), newRecord(key, `{"id": "r", "text": ""}`))); got != `{"id":"r","text":""}` {
		t.Errorf("got %s", got)
	}
	if _, err := m.Read(t.Context(), newRecord(key, tombstone)); !errors.Is(err, wire.ErrOutage) {
		t.Errorf("got %v", err)
	}
	server.FailWith.Store(0)
	if got := outcome(m.Read(t.Context(), newRecord(key, tombstone))); got != "delete r" {
		t.Errorf("got %s", got)
	}
}

// BenchmarkRead shows in MB/s that the cost of each awkward shape is linear up to the limits.
func BenchmarkRead(b *testing.B) {
	m, err := NewMapping(Settings{}, nil)
	testenv.Check(b, err)
	for _, shape := range []struct{ name, item string }{
		{"strings", `"Great screen.",`}, {"numbers", "0,"},
		{"nested", strings.Repeat("[", 60) + strings.Repeat("]", 60) + ","},
	} {
		for _, size := range []int{40 << 10, 400 << 10, 4000 << 10} {
			r := newRecord("", `{"text": "a", "x": [`+strings.Repeat(shape.item, size/len(shape.item))+"0]}")
			b.Run(fmt.Sprintf("%s/%dKiB", shape.name, size>>10), func(b *testing.B) {
				b.SetBytes(int64(len(r.Value)))
				b.ReportAllocs()
				for b.Loop() {
					_, err := m.Read(b.Context(), r)
					testenv.Check(b, err)
				}
			})
		}
	}
}
