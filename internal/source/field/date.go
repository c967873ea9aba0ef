package field

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"opine/schemas"
)

// Order is the order of the numbers in a date such as 03/04/25.
type Order string

// The orders of a date. One that starts with a four-digit year is read year first in any of them.
const (
	DayFirst   Order = "dmy"
	MonthFirst Order = "mdy"
	YearFirst  Order = "ymd"
)

// Why a date is left unknown.
var (
	ErrNoDate    = errors.New("the date cannot be read")
	ErrAmbiguous = errors.New("the date could have its day or its month first")
	ErrRelative  = errors.New(`the date is relative, like "3 weeks ago", to a day that is not known`)
	errYear      = errors.New("the date must be after 1900 and before 2200")
)

// Dates holds what a date's own spelling may leave open. The zero value is ready for use.
type Dates struct {
	// Order settles 03/04/2025. Without one, a date that reads both ways gives [ErrAmbiguous].
	Order Order
	// Now is what "3 weeks ago" counts back from. Without it, such a date gives [ErrRelative].
	Now time.Time
	// Zone is that of a time of day that names none. It is UTC if nil.
	Zone *time.Location
	// IgnoreZoneNames reads a time in Zone even if it names one such as America/Los_Angeles.
	IgnoreZoneNames bool
}

// Date is a date as it was read.
type Date struct {
	schemas.Time
	// Relative is set where the date depends on [Dates.Now], so that another export may give another.
	Relative bool
	// NamesZone is set where [Dates.IgnoreZoneNames] may give another date.
	NamesZone bool
}

var undated = Date{Time: schemas.Time{Precision: schemas.Undated}}

// Parse reads a time, a day or a month. A blank value is undated, and so is one with an error.
func (d Dates) Parse(s string) (Date, error) {
	date, _, err := d.parse(s)
	// ClickHouse would clamp other years without a word.
	if year := date.At.Year(); err == nil && date.Precision != schemas.Undated && (year <= 1900 || year >= 2200) {
		err = errYear
	}
	if err != nil {
		return Date{Time: undated.Time, NamesZone: date.NamesZone}, err
	}
	return date, nil
}

// parse also returns the parts that it found, if the date is written in parts.
func (d Dates) parse(s string) (Date, parts, error) {
	s = narrow(s)
	switch {
	case Blank(s) || s == "0" || strings.HasPrefix(s, "0000-00-00"):
		return undated, parts{}, nil
	case len(s) > maxValueBytes:
		return undated, parts{}, ErrNoDate
	}
	if date, ok := d.fromNumber(s); ok {
		return date, parts{}, nil
	}
	var room [16]token
	tokens := tokenise(room[:0], s)
	if len(tokens) == 3 && numberedPeriods[tokens[0].text] != 0 {
		return undated, parts{}, ErrNoDate
	}
	for rest, otherWords := tokens, false; len(rest) > 0; {
		var p parts
		rest = p.read(rest)
		otherWords = otherWords || p.stopped
		if !p.complete() {
			continue
		}
		date, err := d.fromParts(p)
		if err == nil && otherWords && !p.zoned && !d.IgnoreZoneNames && date.Precision == schemas.Instant {
			if d.Zone, err = namedZone(s); d.Zone != nil {
				date, err = d.fromParts(p)
			}
			date.NamesZone = d.Zone != nil || err != nil
		}
		return date, p, err
	}
	date, err := d.fromRelative(tokens)
	return date, parts{}, err
}

func (d Dates) fromParts(p parts) (Date, error) {
	a, b := p.numbers[0], p.numbers[1]
	switch {
	case p.month == 0 && p.count == 2 && len(a.text) == 4:
		return month(a.value, b.value)
	case p.month == 0 && p.count == 2:
		return month(b.value, a.value)
	case p.month == 0:
		return d.fromDigits(p)
	case p.count == 2 && (len(a.text) == 4 || d.Order == YearFirst && len(b.text) < 4):
		return d.day(year(a), p.month, b.value, p)
	case p.count == 2:
		return d.day(year(b), p.month, a.value, p)
	case len(a.text) == 4 || p.shortYear:
		return month(year(a), p.month)
	case d.Now.IsZero():
		return undated, ErrRelative
	}
	// Sites leave out the year of a recent day.
	date, err := d.day(d.Now.Year(), p.month, a.value, p)
	if err != nil || date.At.After(d.Now.AddDate(0, 0, 1)) {
		date, err = d.day(d.Now.Year()-1, p.month, a.value, p)
	}
	date.Relative = true
	return date, err
}

// fromDigits reads a date of three numbers.
func (d Dates) fromDigits(p parts) (Date, error) {
	a, b, c := p.numbers[0], p.numbers[1], p.numbers[2]
	order := cmp.Or(d.Order, p.provenOrder(), p.usualOrder())
	switch {
	case len(a.text) == 4 || order == YearFirst:
		return d.day(year(a), b.value, c.value, p)
	case order == MonthFirst:
		return d.day(year(c), a.value, b.value, p)
	case order == DayFirst || !p.ambiguous():
		return d.day(year(c), b.value, a.value, p)
	}
	return undated, ErrAmbiguous
}

// year returns 0 for what is no year.
func year(t token) int {
	switch {
	case len(t.text) == 4:
		return t.value
	case len(t.text) != 2:
		return 0
	case t.value < 69:
		return 2000 + t.value
	}
	return 1900 + t.value
}

func month(year, month int) (Date, error) {
	if year == 0 || month < 1 || month > 12 {
		return undated, ErrNoDate
	}
	return Date{
		Time: schemas.Time{At: time.Date(year, time.Month(month), 1, 0, 0, 0, 0, time.UTC), Precision: schemas.Month},
	}, nil
}

// day returns the day, or its instant if p has a time of day.
func (d Dates) day(year, month, day int, p parts) (Date, error) {
	at := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	hour, minute, second := p.clock[0], p.clock[1], p.clock[2]
	switch {
	case year == 0 || int(at.Month()) != month || at.Day() != day || hour > 24 || minute > 59 || second > 60:
		return undated, ErrNoDate
	case p.clockCount < 2 && p.half == "":
		return Date{Time: schemas.Time{At: at, Precision: schemas.Day}}, nil
	case p.half == "am" && hour == 12:
		hour = 0
	case p.half == "pm" && hour < 12:
		hour += 12
	}
	zone := time.UTC
	if !p.zoned && d.Zone != nil {
		zone = d.Zone
	}
	return instant(time.Date(year, time.Month(month), day, hour, minute-p.offset, second, p.nanos, zone)), nil
}

func instant(at time.Time) Date {
	return Date{Time: schemas.Time{At: at.UTC(), Precision: schemas.Instant}}
}
