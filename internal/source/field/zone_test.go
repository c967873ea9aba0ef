package field

import (
	"errors"
	"testing"
	"time"
)

func TestATimeIsInTheZoneThatItNames(t *testing.T) {
	dates := Dates{Zone: time.FixedZone("", 3600)}
	for spelt, want := range map[string]string{
		"2025-03-04 23:00:00 America/Los_Angeles":         "2025-03-05T07:00:00Z",
		"2025-07-04 23:00:00 america/los_angeles":         "2025-07-05T06:00:00Z",
		"2025-03-04T23:00:00[Asia/Kolkata]":               "2025-03-04T17:30:00Z",
		"2025-03-04 23:00 America/Argentina/Buenos_Aires": "2025-03-05T02:00:00Z",
		"2025-03-04 23:00 Etc/GMT+5":                      "2025-03-05T04:00:00Z",
		"US/Eastern: March 4, 2025 11:00 PM":              "2025-03-05T04:00:00Z",
		"3/21/25 11:00 PM PT":                             "2025-03-22T06:00:00Z",
		"3/21/25 23:00 (Pacific Daylight Time)":           "2025-03-22T06:00:00Z",
		"2025-03-04T23:00-05:00[America/Los_Angeles]":     "2025-03-05T04:00:00Z",
		"2025-03-04 America/Los_Angeles":                  "2025-03-04T00:00:00Z",
		"2025-03-04 23:00 (edited)":                       "2025-03-04T22:00:00Z",
	} {
		if date, err := dates.Parse(spelt); err != nil || date.At.Format(time.RFC3339) != want {
			t.Errorf("%q gave %v, %v, want %s", spelt, date.At, err, want)
		}
	}
	if _, err := dates.Parse("2025-03-04 23:00 America/Atlantis"); !errors.Is(err, errZone) {
		t.Errorf("got %v", err)
	}
}
