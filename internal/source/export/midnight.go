package export

import (
	"time"

	"opine/internal/source/field"
	"opine/schemas"
)

// pastMidnight reports whether a date has a time of day other than 00:00, in UTC or in no zone.
func pastMidnight(spelt string) bool {
	date, err := field.Dates{Order: field.DayFirst}.Parse(spelt)
	if err != nil {
		date, _ = field.Dates{Order: field.MonthFirst}.Parse(spelt) // What cannot be read has no time of day.
	}
	return date.Precision == schemas.Instant && !date.At.Equal(date.At.Truncate(24*time.Hour))
}

// dropMidnight gives a review its day, in a file whose times are all midnight. That is how days are stored
// where there is no type for them, and as an instant each would be the day before in America.
func (f *File) dropMidnight(row *Row) {
	if !f.daysOnly || row.Time.Precision != schemas.Instant {
		return
	}
	dates := field.Dates{Order: f.habitsOf(f.mapping.source.of(row.cells)).dates.Order}
	if date, err := dates.Parse(f.mapping.time.of(row.cells)); err == nil {
		row.Time = schemas.Time{At: date.At, Precision: schemas.Day}
	}
}
