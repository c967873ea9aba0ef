package export

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"opine/internal/source/field"
	"opine/internal/source/table"
)

// column is a column's name, and what its first values are like.
type column struct {
	index           int
	name, plainName string
	// label is a survey's wording of the question.
	label    string
	meanings []meaning
	// cells has one for each row of the sample, and values those that are not blank.
	cells, values []string
	// handle and samples are those of its [Column].
	handle  string
	samples []string
	// laterCells are sampled from the rest of the file. Release 0.1.0 did not see them.
	laterCells []string
	// words are those of the header, and mentioned the known names among them.
	words     []string
	mentioned []mention
	// stems remembers what [column.has] has found.
	stems map[Role]bool
	// isAnswer is set for a field in a list of answers, whose name ends in its question.
	isAnswer bool

	// A field that is made of several columns has them as members. join makes its cell of theirs,
	// and between stands between their names.
	members []*column
	join    func(cells []string) string
	between string
}

// of returns the column's cell in a row. A column that is nil has none.
func (c *column) of(row table.Row) string {
	if c == nil {
		return ""
	}
	if c.members != nil {
		cells := make([]string, len(c.members))
		for i, member := range c.members {
			cells[i] = member.of(row)
		}
		return c.join(cells)
	}
	cell := strings.TrimSpace(row.Cell(c.index))
	switch cell {
	case "NULL", "null", "NaN", "nan", `\N`, "<NA>", "#N/A":
		return ""
	}
	return cell
}

// is reports whether the column has this name, which is plain.
func (c *column) is(name string) bool { return c != nil && c.plainName == name }

// wording is all that the header says of the column, in lower case.
func (c *column) wording() string { return strings.ToLower(strings.TrimSpace(c.name + " " + c.label)) }

func (c *column) meaning(role Role) (meaning, bool) {
	if c != nil {
		for _, m := range c.meanings {
			if m.role == role {
				return m, true
			}
		}
	}
	return meaning{}, false
}

// mostly reports whether there are values, and at least half of them fit.
func (c *column) mostly(fits func(string) bool) bool {
	n := 0
	for _, value := range c.values {
		if fits(value) {
			n++
		}
	}
	return n > 0 && n*2 >= len(c.values)
}

func (c *column) holdsDates() bool {
	return c.mostly(func(value string) bool { return new(field.DateColumn).Observe(value, 0) })
}

func (c *column) holdsRelativeDates() bool {
	return c.mostly(func(value string) bool {
		_, err := field.Dates{}.Parse(value)
		return errors.Is(err, field.ErrRelative)
	})
}

func (c *column) holdsRatings() bool {
	return !c.holdsThumbs() && c.mostly(new(field.RatingColumn).Observe)
}

// holdsThumbs reports whether the values are 1 for up and -1 or 0 for down, which are no stars.
func (c *column) holdsThumbs() bool {
	const enoughToTell = 10
	others := slices.ContainsFunc(c.values, func(value string) bool {
		return value != "1" && value != "0" && value != "-1"
	})
	return !others && (slices.Contains(c.values, "-1") || len(c.values) >= enoughToTell && distinct(c.values) > 1)
}

var notText = regexp.MustCompile(
	`(?i)^(https?://\S*|true|false|yes|no|positive|negative|neutral|\d+ (reviews?|comments?))$`)

// holdsWords reports whether the values are text, as opposed to numbers, ratings, flags or links.
func (c *column) holdsWords() bool {
	return c.mostly(func(value string) bool {
		isRating := strings.ContainsAny(value, "0123456789") && new(field.RatingColumn).Observe(value)
		return strings.ContainsFunc(value, func(r rune) bool {
			return unicode.IsLetter(r) || r >= '☀' && r != '★' && r != '☆' && r != '⭐'
		}) &&
			!isRating && !notText.MatchString(value)
	})
}

// holdsProse reports whether the values are people's own words, as opposed to choices from a list.
func (c *column) holdsProse() bool {
	const fewChoices = 12
	words := 0
	for _, value := range c.values {
		words += len(strings.Fields(value))
	}
	varied := distinct(c.values)*2 > len(c.values) || distinct(c.values) > fewChoices || words >= 6*len(c.values)
	return c.holdsWords() && words*2 >= 5*len(c.values) && varied && !c.holdsDates()
}

// spread returns how many different values the column has, and how many different pairs of a
// value and the row's text. They are equal where a value never stands for two reviews.
func (c *column) spread(text *column) (values, reviews int) {
	var pairs []string
	for i, cell := range c.cells {
		if !field.Blank(cell) {
			pairs = append(pairs, cell+"\x00"+text.cells[i])
		}
	}
	return distinct(c.values), distinct(pairs)
}

func distinct(values []string) int {
	seen := map[string]bool{}
	for _, value := range values {
		seen[value] = true
	}
	return len(seen)
}
