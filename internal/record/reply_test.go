package record

import (
	"fmt"
	"testing"
	"time"

	"opine/schemas"
)

func TestAReplyIsKeptUntilALaterStateSaysThatThereIsNone(t *testing.T) {
	day := func(n int) time.Time { return time.Date(2026, 3, n, 0, 0, 0, 0, time.UTC) }
	// The review was written on the 1st. An export is known by the day of its newest review, and a message by 0.
	state := func(newest int, replied *bool, asOf time.Time) Row {
		row := Row{Body: "Broken", Result: schemas.Result{Status: schemas.Scored, Review: schemas.Review{
			ID: "r", Time: schemas.Time{At: day(1), Precision: schemas.Day}, Replied: replied, AsOf: asOf,
		}}}
		if newest > 0 {
			row.Origin = Origin{File: uint32(newest), Row: 1, Newest: day(newest).UnixMilli()}
		}
		if row.replied() {
			row.Result.RepliedAt = schemas.Time{At: day(5), Precision: schemas.Day}
		}
		return row
	}
	var none time.Time
	yes, no := new(true), new(false)
	for name, c := range map[string]struct {
		states []Row
		want   bool
	}{
		"a later export adds only the reply":  {[]Row{state(2, no, none), state(9, yes, none)}, true},
		"so does one with update times":       {[]Row{state(2, no, day(1)), state(9, yes, day(1))}, true},
		"and one that follows a message":      {[]Row{state(0, nil, none), state(9, yes, day(1))}, true},
		"the old export comes again":          {[]Row{state(2, no, none), state(9, yes, none), state(2, no, none)}, true},
		"the old export comes late":           {[]Row{state(9, yes, day(1)), state(7, no, day(1))}, true},
		"a later export has no such column":   {[]Row{state(9, yes, none), state(20, nil, none)}, true},
		"a message says nothing of the reply": {[]Row{state(9, yes, none), state(0, nil, none)}, true},
		"a later export has lost the reply":   {[]Row{state(9, yes, none), state(20, no, none)}, false},
		"a message takes the reply back":      {[]Row{state(0, yes, none), state(0, no, none)}, false},
	} {
		known := NewKnown()
		for range 2 { // All is delivered again.
			for i, row := range c.states {
				row.Position = Position{Offset: int64(i), Watermark: day(25).UnixMilli() + int64(i)}
				known.Settle(row)
			}
			got := known.rows[ReviewKey{ID: "r"}]
			if got.replied() != c.want || got.Result.RepliedAt.At.Equal(day(5)) != c.want {
				t.Errorf("%s: the reply is %s", name, fmt.Sprint(got.replied(), got.Result.RepliedAt.At))
			}
		}
	}
}
