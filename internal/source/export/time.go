package export

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"opine/internal/source/field"
)

func (c *chooser) chooseTimes(weigh func(*column) evidence) {
	m := &c.m
	m.updated = c.choose(Updated, where(func(column *column) bool {
		return column.holdsDates() || len(column.values) == 0 && column.surely(Updated)
	}))
	m.time = c.chooseWithGaps(Time, weigh)
	if m.time == nil && !c.isFlagged(Time) && !m.updated.isAsOf() {
		m.time = m.updated
	}
	// Google Play moves a review's only time when it is edited.
	if m.updated == nil && !c.isFlagged(Updated) && m.time.is("at") && c.named("reviewid") != nil {
		m.updated = m.time
	}
}

// isAsOf reports whether the column is the update time of opine's own messages.
func (c *column) isAsOf() bool { return c.is("asof") }

// weighTime takes a date that is spelt out whatever it is called. A number is a date only if its header says so.
func (c *chooser) weighTime(column *column) evidence {
	hint, _ := c.hintAt(column, Time)
	switch {
	case column.isParents():
		// An order's date serves for the reviews of its products. A product's does not, nor the export's.
		if distinct(column.values) < 2 || c.m.productCode == nil || c.m.productCode.isParents() {
			return refuted
		}
	case !column.hasRole(Time) && column.has(answer) &&
		(len(column.values) < len(column.cells) || c.free(c.holdsReplies) != nil):
		return refuted // It is not that of a survey's response, but of the business's.
	case hint == unnamed && c.m.updated == nil && !column.isQuestion() && column.mostly(isSpeltDate):
		return telling
	}
	return c.weighAsTime(column)
}

// weighAsTime puts "3 weeks ago" and the date of a stay after any other that is named.
func (c *chooser) weighAsTime(column *column) evidence {
	switch {
	case len(column.values) == 0 && c.m.updated != nil:
		return refuted
	case !column.holdsDates():
		return silent
	case column.hasRole(Time) && (!column.surely(Time) || column.holdsRelativeDates()):
		return weak
	}
	return fitting
}

func isSpeltDate(value string) bool {
	date, err := field.Dates{Order: field.DayFirst}.Parse(value)
	if err != nil {
		date, err = field.Dates{Order: field.MonthFirst}.Parse(value)
	}
	const firstReviews = 1995 // A version such as 2.1.10 is no date either.
	dots := strings.Count(value, ".")
	return err == nil && date.At.Year() >= firstReviews && (dots < 2 || len(value) >= len("1.1.2025")) &&
		(dots == 2 || strings.Trim(value, "0123456789.,") != "")
}

// splitDate returns the date that a year, a month and perhaps a day make, or nil. The parts share the rest of their
// names, as "review_year" and "review_month" do, and that is not a stay or a purchase.
func splitDate(columns []*column) *column {
	var found [3]*column
	for _, part := range columns {
		for _, m := range part.mentioned {
			if m.role == datePart && (len(part.words) == 1 || len(part.words) == 2 && part.mentions(Text, Time)) &&
				!part.isParents() {
				at := m.rank % ownRank % len(found)
				found[at] = cmp.Or(found[at], part)
			}
		}
	}
	date := cmp.Or(joinedDate(found[:]), joinedDate(found[:2]))
	if date != nil {
		date.meanings = []meaning{{Time, 2 * ownRank, len(date.members) < len(found)}}
		if slices.ContainsFunc(date.members, func(part *column) bool { return len(part.words) != len(date.words) }) {
			return nil
		}
	}
	return date
}

var statesOrder = regexp.MustCompile(`\b(?:(dd?|tt|jj)[./-]mm?[./-]|mm?[./-]dd?[./-]y)`)

// statedOrder returns the order that a header such as "Date (DD/MM/YYYY)" gives, or "".
func (m *mapping) statedOrder() field.Order {
	if m.time == nil {
		return ""
	}
	switch match := statesOrder.FindStringSubmatch(m.time.wording()); {
	case match == nil:
		return ""
	case match[1] != "":
		return field.DayFirst
	}
	return field.MonthFirst
}
