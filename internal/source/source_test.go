package source

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"opine/internal/record"
)

func TestMessagesAreReadAsProducersWriteThem(t *testing.T) {
	for _, c := range []struct {
		value, want string
		unknown     int
	}{
		{
			`{"id": 12345678901234567890, "text": "a", "product": 7, "extra": [1]}`,
			`{"id":"12345678901234567890","text":"a","product":"7"}`, 0,
		},
		{`{"ID": "r", "Text": "", "title": null, "rating": null, "time": null}`, `{"id":"r","text":"","time":null}`, 0},
		{`{"text": "a", "rating": "8.5", "rating_max": 10}`, `{"text":"a","rating":8.5,"rating_max":10}`, 0},
		{
			`{"text": "a", "attributes": {"n": 1, "ok": true, "no": null, "l": [1]}}`,
			`{"text":"a","attributes":{"l":"[1]","n":"1","ok":"true"}}`, 0,
		},
		{`{"text": "a", "time": "2026-03-04T23:30:00.5-02:00"}`, `{"text":"a","time":"2026-03-05T01:30:00.5Z"}`, 0},
		{`{"text": "a", "time": "2026-03-04 10:00:00"}`, `{"text":"a","time":"2026-03-04T10:00:00Z"}`, 0},
		{`{"text": "a", "time": "2026-03-04"}`, `{"text":"a","time":"2026-03-04"}`, 0},
		{`{"text": "a", "time": "2026-03"}`, `{"text":"a","time":"2026-03"}`, 0},
		{`{"text": "a", "as_of": "2026-03-04 10:00"}`, `{"text":"a","as_of":"2026-03-04T10:00:00Z"}`, 0},
		{`{"id": "r", "deleted": true, "text": "gone"}`, `{"id":"r","text":"","deleted":true}`, 0},
		{`{"text": "a", "time": "03/04/2026", "rating": 9}`, `{"text":"a","time":null}`, 2},
		{`{"text": "a", "time": "0001-01-01T00:00:00Z", "rating": "great"}`, `{"text":"a","time":null}`, 2},
		{`{"text": "a", "rating": 1, "rating_max": 0}`, `{"text":"a"}`, 1},
	} {
		m, err := Parse([]byte(c.value))
		got, _ := json.Marshal(m.Review)
		if err != nil || string(got) != c.want || len(m.Unknown) != c.unknown {
			t.Errorf("%s gave %s, %v, %v", c.value, got, m.Unknown, err)
		}
	}
}

func TestARecordGivesItsIDOrItsFault(t *testing.T) {
	for _, c := range []struct {
		key, value string
		fromKey    bool
		id, fault  string
	}{
		{"k", `{"id": "r", "text": "a"}`, true, "r", ""},
		{"k", `{"text": "a"}`, false, "reviews-2@7", ""},
		{"k", `{"text": "a"}`, true, "k", ""},
		{"", `{"text": "a"}`, true, "reviews-2@7", ""},
		{"k", tombstone, false, "k", ""},
		{"k", `{"deleted": true}`, false, "k", ""},
		{"", tombstone, false, "", "needs an id or a key"},
		{"\xff", tombstone, false, "", "not UTF-8"},
		{"k", ``, false, "", "empty"},
		{"k", `{"id": "r", "text": "a"`, false, "", "not valid JSON"},
		{"k", `[]`, true, "k", "not a JSON object"},
		{"k", `{"id": "r", "body": "a"}`, false, "r", `no "text"`},
		{"k", `{"id": "r", "text": 5}`, false, "r", `"text" must be a string`},
		{"k", "{\"id\": \"r\", \"text\": \"caf\xe9\"}", false, "r", "not UTF-8"},
		{"k", `{"id": "r", "deleted": "yes"}`, false, "r", `"deleted"`},
		{"k", `{"id": {}, "text": "a"}`, false, "", `"id"`},
		{"k", `{"id": "` + strings.Repeat("x", 2000) + `", "text": "a"}`, false, "", "limit"},
	} {
		r := record.Record{Key: []byte(c.key), Value: []byte(c.value), Time: time.Unix(5, 0)}
		r.Partition, r.Offset = record.Partition{Topic: "reviews", ID: 2}, 7
		if c.value == tombstone {
			r.Value = nil
		}
		m, err := (&Mapping{idFromKey: c.fromKey}).Read(t.Context(), r)
		if m.ID != c.id || (err == nil) != (c.fault == "") || err != nil && !strings.Contains(err.Error(), c.fault) ||
			!m.Time.At.Equal(r.Time) {
			t.Errorf("%.60s gave id %q, time %v, %v", c.value, m.ID, m.Time, err)
		}
	}
}
