package source

import (
	"encoding/json"
	"errors"
	"slices"
	"testing"
	"unicode/utf8"

	"opine/internal/record"
	"opine/internal/source/wire"
	"opine/internal/testenv"
)

// fit reports what would keep a message out of ClickHouse, or out of an output topic.
func fit(t *testing.T, m Message, err error) {
	t.Helper()
	if !utf8.ValidString(m.ID) {
		t.Fatalf("the id is %q", m.ID)
	}
	if _, unwritable := json.Marshal(m.Review); errors.Join(unwritable, CheckLimits(m.Review),
		checkUTF8(m.Review)) != nil {
		t.Fatalf("%+v is unfit, with error %v", m.Review, err)
	}
	if m.Rating != nil && !(*m.Rating >= 0 && *m.Rating <= m.Scale()) {
		t.Fatalf("the rating is %v of %v", *m.Rating, m.Scale())
	}
	if year := m.Time.At.Year(); !m.Time.At.IsZero() && (year <= 1900 || year >= 2200) {
		t.Fatalf("the time is %v", m.Time)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		`{"id": 7, "text": "a", "title": "t", "rating": "8.5", "rating_max": 10, "time": "2026-03", "as_of": ` +
			`1772618400, "attributes": {"a": [1]}}`,
		`{"ID": "r", "deleted": true}`, `{"text": "\ud800", "rating": 1e999, "time": null}`,
		"{\"id\": \"\xff\", \"text\": \"\"}", `{} {}`, `[[[`, ``,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, value []byte) {
		m, err := Parse(value)
		fit(t, m, err)
		if err != nil {
			return
		}
		// What publish writes, run must read the same.
		written, _ := json.Marshal(m.Review)
		again, err := Parse(written)
		if rewritten, _ := json.Marshal(again.Review); err != nil || string(rewritten) != string(written) {
			t.Fatalf("%s came back as %s, %v", written, rewritten, err)
		}
	})
}

func FuzzMapping(f *testing.F) {
	server := testenv.NewRegistry(f)
	registry, err := wire.NewRegistry(server.URL, "")
	testenv.Check(f, err)
	const review = `{"id": "r", "text": "a", "rating": 4, "time": "2026-03-04", "attributes": {"a": "b"}}`
	avsc, proto := testenv.Contract(f, "review.avsc"), testenv.Contract(f, "review.proto")
	avro := slices.Concat(server.Register("a", "AVRO", avsc), testenv.Avro(f, review, avsc))
	protobuf := slices.Concat(server.Register("p", "PROTOBUF", proto), []byte{0},
		testenv.Protobuf(f, review, "opine.v1.Review", map[string]string{"main.proto": proto}))

	f.Add(uint8(0), "", "", string(avro), string(protobuf))
	f.Add(uint8(0), "id=key:id product=attributes.a", "deleted=true", string(protobuf), string(avro))
	f.Add(uint8(0), "id=key:a,n text=r.b[0],c attributes.x=$.r time=r.t", "type=a,*", `{"a": 1}`,
		`{"n": 2, "r": {"b": ["x"], "t": "3 May 2025"}, "c": "{\"d\": 1}"}`)
	f.Add(uint8(0), "id=a.b", "", `{"schema": null, "payload": {"b": 1}}`, tombstone)
	f.Add(uint8(1), "product=key:. source=fixed:web rating_max=10", "header:h=v", "x1", "Great screen.")
	f.Add(uint8(2), "text=body time=at", "status=x", `{"pk": 7}`, string(change("u", "null",
		`{"body": `+unchanged+`, "at": 20516, "rating": {"scale": 1, "value": "LQ=="}}`).Value))
	f.Add(uint8(2), "id=after.id", "source.table=x", "", string(change("d", `"{\"id\": 1}"`, "null").Value))
	f.Add(uint8(2), "", "__op=c", "7", `{"schema": {"type": "struct", "fields": [{"field": "time", "name": `+
		`"io.debezium.time.Date"}]}, "payload": {"text": "", "time": 9}}`)
	f.Fuzz(func(t *testing.T, format uint8, paths, conditions, key, value string) {
		s := Settings{
			Format: []string{FormatJSON, FormatText, FormatDebezium}[format%3], Map: by(paths), IDFromKey: format > 127,
		}
		*[]*map[string][]string{&s.DeleteIf, &s.SkipIf, &s.OnlyIf}[format/3%3] = by(conditions)
		m, err := NewMapping(s, registry)
		if err != nil {
			return
		}
		r := newRecord(key, value, "h=v")
		message, err := m.ReadAfter(t.Context(), r, record.PriorState{Body: "earlier"})
		fit(t, message, err)
		if err == nil && !message.Skipped && (message.ID == "" || message.Time.Precision == "") ||
			errors.Is(err, ErrUnchanged) {
			t.Fatalf("got %+v, %v", message, err)
		}
		if err == nil && s.Format != FormatText && message.Text == DefaultPlaceholder {
			t.Fatal("the placeholder became the text")
		}
		m.Paths(t.Context(), r, 10)
	})
}
