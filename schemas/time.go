package schemas

import (
	"encoding/json"
	"errors"
	"time"
)

// Precision says how much of a Time is known.
type Precision string

// The precisions of a Time.
const (
	Instant Precision = "instant"
	Day     Precision = "day"
	Month   Precision = "month"
	// Undated is JSON's null. Such a review counts in totals and in no trend.
	Undated Precision = "undated"
)

// Time is when a review was written. The zero Time is one that was left out,
// for which the Kafka record's timestamp serves.
type Time struct {
	// At is in UTC. For a day or a month it is the first moment.
	At        time.Time
	Precision Precision
}

var layouts = map[Precision]string{Instant: time.RFC3339Nano, Day: time.DateOnly, Month: "2006-01"}

// MarshalJSON writes as much of the time as is known.
func (t Time) MarshalJSON() ([]byte, error) {
	if layout, dated := layouts[t.Precision]; dated {
		return json.Marshal(t.At.Format(layout))
	}
	return []byte("null"), nil
}

// UnmarshalJSON reads what MarshalJSON writes: null, a time in RFC 3339, a day or a month.
func (t *Time) UnmarshalJSON(data []byte) error {
	var spelt *string
	if err := json.Unmarshal(data, &spelt); err != nil {
		return err
	}
	if spelt == nil {
		*t = Time{Precision: Undated}
		return nil
	}
	for precision, layout := range layouts {
		if at, err := time.Parse(layout, *spelt); err == nil {
			*t = Time{At: at.UTC(), Precision: precision}
			return nil
		}
	}
	return errors.New(`time must be like "2026-03-04T10:00:00Z", "2026-03-04" or "2026-03"`)
}
