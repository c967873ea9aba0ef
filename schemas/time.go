package schemas

import (
	"encoding/json"
	"errors"
	"strings"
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

// MarshalJSON writes as much of the time as is known.
func (t Time) MarshalJSON() ([]byte, error) {
	switch t.Precision {
	case Instant:
		return json.Marshal(t.At.Format(time.RFC3339Nano))
	case Day:
		return json.Marshal(t.At.Format(time.DateOnly))
	case Month:
		return json.Marshal(t.At.Format("2006-01"))
	default:
		return []byte("null"), nil
	}
}

// UnmarshalJSON reads null, or an ISO 8601 time, day or month. A time without a zone is in UTC.
func (t *Time) UnmarshalJSON(data []byte) error {
	var spelt *string
	if err := json.Unmarshal(data, &spelt); err != nil {
		return errors.New(`time must be a string such as "2026-03-04T10:00:00Z"`)
	}
	if spelt == nil || strings.TrimSpace(*spelt) == "" {
		*t = Time{Precision: Undated}
		return nil
	}
	iso := strings.Replace(strings.ToUpper(strings.TrimSpace(*spelt)), " ", "T", 1)
	for _, form := range []struct {
		layout    string
		precision Precision
	}{
		{time.RFC3339, Instant},
		{time.DateOnly, Day},
		{"2006-01", Month},
		{"2006-01-02T15:04:05", Instant},
		{"2006-01-02T15:04:05Z0700", Instant},
		{"2006-01-02T15:04:05Z07", Instant},
		{"2006-01-02T15:04Z07:00", Instant},
		{"2006-01-02T15:04", Instant},
	} {
		at, err := time.Parse(form.layout, iso)
		if err != nil {
			continue
		}
		// ClickHouse would clamp other years without a word.
		if at.Year() <= 1900 || at.Year() >= 2200 {
			return errors.New("time must be after 1900 and before 2200")
		}
		*t = Time{At: at.UTC(), Precision: form.precision}
		return nil
	}
	return errors.New(`time must be like "2026-03-04T10:00:00Z", "2026-03-04" or "2026-03"`)
}
