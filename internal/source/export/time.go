package export

import (
	"cmp"
	"slices"
	"strings"

	"opine/internal/source/field"
)

// reviseTime prefers a date that is the review's own to one of a stay or a purchase, and takes the only date there is
// whatever it is called.
func (c *chooser) reviseTime() {
	m := &c.m
	if c.isFlagged(Time) {
		return
	}
	dates := c.free((*column).isReviews, (*column).holdsDates, (*column).mayBeWritten)
	if better := c.betterTime(dates); better != nil {
		c.give(&m.time, better)
		c.dropNotesOn(Time)
	}
	if m.time != nil && m.time != m.updated && m.time.members == nil {
		c.give(&m.time, withGapsFilled(m.time, slices.DeleteFunc(dates, func(other *column) bool {
			return c.taken[other] || !other.hasRole(Time) && !other.mentionsReview()
		})))
	}
}

// mayBeWritten reports whether dates may be those of writing. A number is a date only if its name says so.
func (c *column) mayBeWritten() bool {
	spelt := c.mostly(func(value string) bool { return strings.Trim(value, "0123456789.,") != "" })
	named := c.hasRole(Time) || namesTime.MatchString(c.wording()) || c.is("ts")
	return !notWriting.MatchString(c.wording()) && !c.mentionsOwner() && !c.isQuestion() &&
		(named || spelt && !c.holdsRelativeDates() && c.mostly(hasYear))
}

// betterTime returns what beats the time that was chosen by name, or nil.
func (c *chooser) betterTime(dates []*column) *column {
	named, text := c.m.time, c.m.texts[0]
	among := func(fits func(*column) bool) *column {
		if at := slices.IndexFunc(dates, fits); at >= 0 {
			return dates[at]
		}
		return nil
	}
	own := func() *column {
		return cmp.Or(c.splitDate(), among((*column).mentionsReview), among(c.siblingOf(Time)))
	}
	switch {
	case named == nil && len(dates) == 0:
		return cmp.Or(own(), c.first(c.isDateOfOrder))
	case named == nil && len(dates) == 1:
		return cmp.Or(own(), dates[0])
	case named == nil, len(named.values) > 0 && !named.holdsDates(),
		named != c.m.updated && !named.surely(Time) && !named.mentionsReview():
		return own()
	case named.object() == "" && text.object() != "" && text.object() == c.m.rating.object():
		return among(c.siblingOf(Time)) // The review is an object within something else, such as a conversation.
	}
	return nil
}

// isDateOfOrder reports whether a date is that of a parent with reviews of several products, such as an order or a
// survey's response. A product's own date is not, nor one that all rows share, which is the export's.
func (c *chooser) isDateOfOrder(date *column) bool {
	return date.isParents() && date.holdsDates() && date.mentions(Time) && distinct(date.values) > 1 &&
		!notWriting.MatchString(strings.TrimPrefix(date.name, "parent.")) && !date.mentionsOwner() &&
		c.m.productCode != nil && !c.m.productCode.isParents()
}

func hasYear(value string) bool {
	date, err := field.Dates{Order: field.DayFirst}.Parse(value)
	if err != nil {
		date, err = field.Dates{Order: field.MonthFirst}.Parse(value)
	}
	const firstReviews = 1995 // A version such as 2.1.10 is no date either.
	return err == nil && date.At.Year() >= firstReviews &&
		(strings.Count(value, ".") < 2 || len(value) >= len("1.1.2025"))
}

// splitDate returns the date that a year, a month and perhaps a day make, or nil.
func (c *chooser) splitDate() *column {
	// The parts share the rest of their names, as "review_year" and "review_month" do.
	rest := func(part *column, role Role) (_ string, is bool) {
		words := slices.DeleteFunc(slices.Clone(part.words), func(word string) bool {
			return slices.ContainsFunc(lookUp(word), func(m meaning) bool { return m.role == role })
		})
		return strings.Join(words, " "), len(words) < len(part.words) && (!c.taken[part] || part == c.m.time)
	}
	find := func(role Role, shared string) *column {
		for _, part := range c.columns {
			if words, is := rest(part, role); is && words == shared {
				return part
			}
		}
		return nil
	}
	for _, year := range c.columns {
		shared, is := rest(year, yearPart)
		if !is || shared != "" && !year.mentions(Text, Time) || !year.isReviews() { // It is a stay's or a purchase's.
			continue
		}
		month, day := find(monthPart, shared), find(dayPart, shared)
		if date := joinedDate([]*column{year, month, day}); date != nil {
			return date
		}
		if c.m.time == nil || !c.m.time.holdsDates() {
			return joinedDate([]*column{year, month})
		}
	}
	return nil
}
