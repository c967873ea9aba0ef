package field

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

// DateColumn decides, from all the dates of a column, whether the day or the month comes first.
// The zero value is ready for use.
type DateColumn struct {
	dayFirst, monthFirst, ambiguous evidence
	usual                           Order
	// Dates of three short numbers may start with the year, unless one of them cannot.
	notYearFirst bool
	first, last  spread
}

// evidence counts dates of one kind, and keeps the first for a message.
type evidence struct {
	count, line int
	value       string
}

func (e *evidence) add(value string, line int) {
	e.count++
	if e.count == 1 {
		e.value, e.line = strings.Clone(value), line
	}
}

func (e evidence) String() string { return fmt.Sprintf("%q on line %d", e.value, e.line) }

type spread struct{ low, high int }

func (s *spread) add(n int) { s.low, s.high = min(cmp.Or(s.low, n+1), n+1), max(s.high, n+1) }

// Observe notes a value, and reports whether it is a date at all.
func (c *DateColumn) Observe(value string, line int) bool {
	date, p, err := Dates{IgnoreZoneNames: true}.parse(value)
	if p.ordered() {
		order := p.provenOrder()
		switch {
		case order == DayFirst:
			c.dayFirst.add(value, line)
		case order == MonthFirst:
			c.monthFirst.add(value, line)
		case p.ambiguous() && p.usualOrder() != "":
			c.usual = p.usualOrder()
		case p.ambiguous():
			c.ambiguous.add(value, line)
		}
		c.notYearFirst = c.notYearFirst || p.numbers[1].value > 12 || p.numbers[2].value > 31
		c.first.add(p.numbers[0].value)
		c.last.add(p.numbers[2].value)
	}
	return err == nil && date != undated || errors.Is(err, ErrAmbiguous) || errors.Is(err, ErrRelative)
}

// Proves reports whether any date can be read only one way.
func (c *DateColumn) Proves() bool { return c.dayFirst.count+c.monthFirst.count > 0 }

// Refute returns an error if several dates cannot have an order, and none must. The others would then be misread.
func (c *DateColumn) Refute(order Order) error {
	switch {
	case order == DayFirst && c.monthFirst.count > 1 && c.dayFirst.count == 0:
		return fmt.Errorf("%s has its month first, and no date must have its day first", c.monthFirst)
	case order == MonthFirst && c.dayFirst.count > 1 && c.monthFirst.count == 0:
		return fmt.Errorf("%s has its day first, and no date must have its month first", c.dayFirst)
	}
	return nil
}

// Order returns the column's order, or "" if no date needs one. Where the dates cannot decide,
// the error quotes those in doubt.
func (c *DateColumn) Order() (Order, error) {
	// strays is how many dates of one order outweigh one of the other, which is then unreadable.
	const strays = 50
	// Reviews of a few days of the month over this many years are less likely than the reverse.
	const years = 8
	day, month := c.dayFirst.count, c.monthFirst.count
	last := c.last.high - c.last.low
	switch {
	case !c.notYearFirst && day > 0 && last >= years && last > c.first.high-c.first.low:
		return "", fmt.Errorf("%s could have its day or its year first", c.dayFirst)
	case day > 0 && day >= month*strays:
		return DayFirst, nil
	case month > 0 && month >= day*strays:
		return MonthFirst, nil
	case day > 0:
		return "", fmt.Errorf("%s has its day first, and %s its month", c.dayFirst, c.monthFirst)
	case c.ambiguous.count > 0:
		return "", fmt.Errorf("%s could have its day or its month first, and no other date decides", c.ambiguous)
	}
	return c.usual, nil
}
