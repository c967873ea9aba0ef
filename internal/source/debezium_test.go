package source

import (
	"errors"
	"fmt"
	"testing"

	"opine/internal/record"
	"opine/internal/testenv"
)

const unchanged = `"` + DefaultPlaceholder + `"`

func change(op, before, after string) record.Record {
	return newRecord(`{"pk": 7}`, fmt.Sprintf(`{"before": %s, "after": %s, "source": {"table": "reviews", "ts_ms": `+
		`1772618400000}, "op": %q}`, before, after, op))
}

func TestChangeEventsAreReviews(t *testing.T) {
	expectRead(t, Settings{Format: "debezium", Map: by("text=body")},
		example{
			change("r", "null", `{"pk": 7, "id": 99, "body": "a", "rating": 4, "deleted": 0}`),
			`{"id":"7","text":"a","rating":4}`,
		},
		example{
			change("u", "null", `{"pk": 7, "body": null, "rating": {"scale": 1, "value": "LQ=="}}`),
			`{"id":"7","text":"","rating":4.5}`,
		},
		example{
			change("u", "null", `{"pk": 7, "body": "a", "rating": "LQ=="}`),
			`{"id":"7","text":"a"} "rating" is a decimal without its schema…`,
		},
		example{change("u", "null", `{"pk": 7, "body": "a", "deleted": 1}`), "delete 7"},
		example{change("c", "null", `"{\"body\": \"a\"}"`), `{"id":"7","text":"a"}`},
		example{change("d", `{"pk": 7, "body": ""}`, "null"), "delete 7"},
		example{change("d", "null", "null"), "delete 7"},
		example{
			newRecord(`{"schema": {"type": "struct"}, "payload": {"shop": "a", "id": 7}}`, tombstone), "delete 7:a",
		},
		example{change("m", "null", "null"), "skip"},
		example{change("t", "null", "null"), "dead : the table was truncated…"},
		example{change("u", "null", "null"), `dead 7: the change event has no row in "after"`},
		example{newRecord(`{"pk": 7}`, `{"pk": 7, "body": "a", "__deleted": "false"}`), `{"id":"7","text":"a"}`},
		example{newRecord(`{"pk": 7}`, `{"pk": 7, "body": "", "__deleted": "true"}`), "delete 7"},
		example{newRecord(`{"schema": {"type": "struct"}, "payload": {"pk": 7}}`,
			`{"schema": {"type": "struct", "fields": [{"field": "after", "fields": [
			{"field": "time", "name": "io.debezium.time.Timestamp"}]}]}, "payload": {"op": "c", "after": {"body": "a", "time": 20516}}}`),
			`{"id":"7","text":"a","time":"1970-01-01T00:00:20.516Z"}`},
	)
	expectRead(t, Settings{
		Format: "debezium", Map: by("id=after.uuid text=after.body time=written,source.ts_ms source=source.table"),
	},
		example{
			change("c", "null", `{"uuid": "u", "body": "a"}`),
			`{"id":"u","text":"a","source":"reviews","time":"2026-03-04T10:00:00Z"}`,
		},
		example{change("d", `{"pk": 7, "uuid": "u"}`, "null"), "delete u"},
		example{change("d", `{"pk": 7, "uuid": ""}`, "null"), `dead : the key has no id at "after.uuid"…`},
		example{newRecord(`{"pk": 7}`, tombstone), "skip"},
	)
	expectRead(t, Settings{}, example{
		change("c", "null", `{"text": "a"}`),
		`dead : the message has no "text": change events need --value-format debezium`,
	})
}

func TestEachOfDebeziumsDatesIsReadWithoutItsSchema(t *testing.T) {
	for spelt, want := range map[string]string{
		`20516`:                              `"2026-03-04"`,
		`1772618400123`:                      `"2026-03-04T10:00:00.123Z"`,
		`1772618400123456`:                   `"2026-03-04T10:00:00.123456Z"`,
		`1772618400123456789`:                `"2026-03-04T10:00:00.123456789Z"`,
		`"2026-03-04T11:00:00.123456+01:00"`: `"2026-03-04T10:00:00.123456Z"`,
		`"2026-03-04Z"`:                      `"2026-03-04"`,
		`0`:                                  `null`,
		`null`:                               `null`,
	} {
		expectRead(t, Settings{Format: "debezium"}, example{
			change("c", "null", `{"text": "a", "time": `+spelt+`}`), `{"id":"7","text":"a","time":` + want + `}`,
		})
	}
}

func TestAFilterOnColumnsWithdrawsARowAndOneOnTheEventSkipsIt(t *testing.T) {
	expectRead(t, Settings{Format: "debezium", OnlyIf: by("status=approved source.table=reviews")},
		example{change("u", "null", `{"text": "a", "status": "approved"}`), `{"id":"7","text":"a"}`},
		example{change("u", "null", `{"text": "a", "status": "pending"}`), "delete 7"},
		example{change("u", "null", `{"text": "a"}`), "delete 7"},
		example{change("d", `{"status": ""}`, "null"), "delete 7"},
		example{newRecord("7", `{"op": "u", "source": {"table": "orders"}, "after": {"status": "pending"}}`), "skip"},
		example{newRecord("7", `{"op": "d", "source": {"table": "orders"}}`), "skip"},
	)
}

func TestThePlaceholderNeverReplacesAColumn(t *testing.T) {
	m, err := NewMapping(Settings{
		Format: "debezium", Map: by("text=pros,cons attributes.os=device.os"), DeleteIf: by("status=pending"),
	}, nil)
	testenv.Check(t, err)
	var earlier record.PriorState
	for _, step := range []struct{ before, after, want string }{
		{
			"null", `{"pros": ["a"], "cons": "b", "device": "{\"os\": \"ios\"}", "email": "unread", ` +
				`"status": "pending"}`, "delete 7",
		},
		{
			"null", `{"pros": [` + unchanged + `], "cons": ` + unchanged + `, "device": ` + unchanged + `}`,
			`{"id":"7","text":"a\nb","attributes":{"os":"ios"}}`,
		},
		{
			`{"cons": ""}`, `{"pros": ["c"], "cons": ` + unchanged + `, "title": ` + unchanged + `}`,
			`{"id":"7","text":"c\nb"} the change event leaves out "title", and no earlier value is known`,
		},
	} {
		r := change("u", step.before, step.after)
		message, err := m.Read(t.Context(), r)
		if errors.Is(err, ErrUnchanged) {
			message, err = m.ReadAfter(t.Context(), r, earlier)
		}
		if got := outcome(message, err); got != step.want {
			t.Errorf("%s gave %s", step.after, got)
		}
		earlier.Columns = message.Columns
	}
	if want := `{"cons":"b","pros":["c"]}`; earlier.Columns != want {
		t.Errorf("kept %s", earlier.Columns)
	}

	m, err = NewMapping(Settings{Format: "debezium", Placeholder: "same"}, nil)
	testenv.Check(t, err)
	update := change("u", "null", `{"text": "same", "rating": 2}`)
	if got := outcome(m.ReadAfter(t.Context(), update,
		record.PriorState{Body: "backfilled"})); got != `{"id":"7","text":"backfilled","rating":2}` {
		t.Errorf("after a backfill: %s", got)
	}
	if _, err := m.ReadAfter(t.Context(), update, record.PriorState{}); !errors.Is(err, ErrTextLost) {
		t.Errorf("with no earlier row: %v", err)
	}
	expectRead(t, Settings{Format: "debezium"},
		example{change("u", `{"text": "whole"}`, `{"text": `+unchanged+`}`), `{"id":"7","text":"whole"}`},
		example{change("u", "null", `{"text": "a", "unread": `+unchanged+`}`), `{"id":"7","text":"a"}`})
	expectRead(t, Settings{Map: by("id=after.pk text=after.body")}, example{
		change("u", "null", `{"pk": 7, "body": `+unchanged+`}`), "dead 7: " + ErrTextLost.Error() + "…",
	})
}
