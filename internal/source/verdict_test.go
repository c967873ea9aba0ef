package source

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"opine/internal/testenv"
)

func TestATopicIsMisreadOnlyWhereSeveralReviewsAgree(t *testing.T) {
	each := func(name string, values ...any) (fields []string) {
		for _, value := range values {
			fields = append(fields, fmt.Sprintf("%q: %#v", name, value))
		}
		return fields
	}
	times := func(n int, fields ...string) []string { return slices.Repeat(fields, n) }
	fine := times(100, `"rating": 4, "time": "2026-03-04", "source": "shop"`)
	for name, c := range map[string]struct {
		settings Settings
		fields   []string
		held     int
		says     string
	}{
		"out of 10":       {fields: each("rating", 9, 10, 5, "8/10"), held: 3, says: "--map rating_max=10"},
		"out of 100":      {fields: each("rating", 90, 85, 5), held: 3, says: "--map rating_max=100"},
		"said to be 10":   {settings: Settings{Map: by("rating_max=10")}, fields: each("rating", 9, 10, 5)},
		"one odd rating":  {fields: each("rating", 9, 4)},
		"odd in two ways": {fields: each("rating", 9, 55, -1, "great", 4, 5, 3)},
		"one sent twice":  {fields: times(2, `"id": "r", "rating": 9`)},
		"a few strays":    {fields: append(each("rating", 9, 10, 8), fine...)},
		"one source": {
			fields: append(times(10, `"rating": 9, "source": "hotels"`), fine...), held: 10, says: `source "hotels"`,
		},
		"no order":     {fields: each("time", "03/04/2026", "03/21/2026"), held: 1, says: "--date-order mdy"},
		"none decides": {fields: each("created_at", "03/04/2026", "04/05/2026"), held: 2, says: "--date-order"},
		"an order":     {settings: Settings{DateOrder: "mdy"}, fields: each("time", "03/04/2026", "03/21/2026")},
		"the wrong order": {
			settings: Settings{DateOrder: "dmy"}, fields: each("time", "03/04/2026", "03/21/2026", "03/22/2026"),
			held: 3, says: "--date-order",
		},
		"dots":              {fields: each("time", "03.04.2026", "21.03.2026", "04.05.2026")},
		"dots, month first": {fields: each("time", "03.04.2026", "03.21.2026", "03.22.2026"), held: 1, says: "mdy"},
		"one odd date":      {fields: each("time", "03/04/2026", "2026-03-21")},
		"an unknown name":   {fields: each("written_at", "2021-05-01", "2021-05-01"), held: 2, says: "--map time="},
		"nested":            {fields: times(2, `"meta": {"ts": 1619863200}`), held: 2, says: `"meta.ts"`},
		"a mistyped path": {
			settings: Settings{Map: by("time=craeted")}, fields: each("created", "2021-05-01", "2021-05-02"),
			held: 2, says: `"created"`,
		},
		"time turned off": {settings: Settings{Map: by("time=")}, fields: each("created", "2021-05-01", "2021-05-02")},
		"other dates": {fields: times(2, `"order_date": "2021-05-01", "user": {"created": "2020-01-01"}, `+
			`"api_version": "2024-06-20", "postcode": 201301, "sent_at": "2026-05-06", "created_by": 1619863200`)},
		"no time can be read":   {fields: times(10, `"time": "10:30"`), held: 10, says: "--map time=PATH"},
		"no rating can be read": {fields: times(10, `"rating": "Like"`), held: 10, says: "--map rating=PATH"},
		"some cannot be read":   {fields: append(times(10, `"rating": "Like", "time": "soon"`), fine...)},
	} {
		m, err := NewMapping(c.settings, nil)
		testenv.Check(t, err)
		var clues []Clue
		for i, fields := range c.fields {
			r := newRecord("", fmt.Sprintf(`{"id": "%d", "text": "a", %s}`, i, fields))
			clue, review, err := m.Clue(t.Context(), r)
			if err != nil || review == nil {
				t.Fatalf("%s gave no clue: %v", r.Value, err)
			}
			clues = append(clues, clue)
		}
		verdict, held := Judge(clues), 0
		for _, clue := range clues {
			if reason := verdict.Against(clue); reason != "" {
				held++
				if !strings.Contains(reason, c.says) {
					t.Errorf("%s: the reason is %s", name, reason)
				}
			}
		}
		if held != c.held {
			t.Errorf("%s: %d are held, want %d", name, held, c.held)
		}
	}
}
