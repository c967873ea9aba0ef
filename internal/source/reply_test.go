package source

import (
	"strings"
	"testing"

	"opine/internal/testenv"
)

func TestAMessageSaysWhetherAndWhenItWasAnsweredButNeverHow(t *testing.T) {
	read := func(fields, want string) example {
		return example{newRecord("", `{"id": "r", "text": "a"`+fields+`}`), `{"id":"r","text":"a"` + want}
	}
	expectRead(t, Settings{},
		read(``, `}`),
		read(`, "replied": null, "replied_at": null, "helpful_votes": 0, "link": ""`, `}`),
		read(`, "replied": false`, `,"replied":false}`),
		read(`, "replied_at": null`, `,"replied":false}`),
		read(`, "replied_at": "2026-03-04T00:00:00Z"`, `,"replied":true,"replied_at":"2026-03-04T00:00:00Z"}`),
		read(`, "replied_at": "soon"`, `,"replied":true} "replied_at"…`),
		read(`, "reply_date": "2025-04-05", "helpful": 11`,
			`,"replied":true,"replied_at":"2025-04-05","helpful_votes":11}`),
		read(`, "replyContent": "Sorry!", "thumbsUpCount": "1,204"`, `,"replied":true,"helpful_votes":1204}`),
		read(`, "replyContent": null, "helpful": [2, 3]`, `,"replied":false,"helpful_votes":2}`),
		read(`, "reply": {}, "helpful": true`, `,"replied":false}`),
		read(`, "helpful_votes": -1`, `} "helpful_votes": votes must be a whole number`),
		read(`, "link": " https://example.com/r?a=1 "`, `,"link":"https://example.com/r?a=1"}`),
		read(`, "review_url": "HTTP://example.com/r"`, `,"link":"HTTP://example.com/r"}`),
		read(`, "link": "javascript://example.com/%0Aalert(1)"`, `}`),
		read(`, "link": "https://shop.example@example.com"`, `}`),
		read(`, "link": "//example.com"`, `}`),
	)
	expectRead(t, Settings{Map: by("replied=answer.body replied_at=answer.at helpful_votes=likes link=")},
		read(`, "answer": {"body": "Sorry!", "at": 1772618400}, "likes": 2, "link": "https://example.com"`,
			`,"replied":true,"replied_at":"2026-03-04T10:00:00Z","helpful_votes":2}`),
		read(``, `,"replied":false}`),
	)
}

func TestAChangeEventKeepsNoTextOfAReply(t *testing.T) {
	m, err := NewMapping(Settings{Format: FormatDebezium, Map: by("replied=answer replied_at=answer.at")}, nil)
	testenv.Check(t, err)
	for _, answer := range []string{`{"body": "Sorry!", "at": "2026-03-04"}`, `"` + DefaultPlaceholder + `"`} {
		got, err := m.Read(t.Context(),
			newRecord("", `{"op": "u", "after": {"id": "r", "text": "a", "answer": `+answer+`}}`))
		if err != nil || got.Replied == nil || !*got.Replied || strings.Contains(got.Columns, "Sorry") {
			t.Errorf("%s gave %s, and kept %s", answer, outcome(got, err), got.Columns)
		}
	}
}
