package export

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"opine/internal/source/field"
	"opine/internal/source/table"
)

// sampleRows is how many rows help to choose the columns.
const sampleRows = 1000

// column is a column's name, and what its first values are like.
type column struct {
	index int
	name  string
	// label is a survey's wording of the question.
	label    string
	meanings []meaning
	// cells has one for each row of the sample, and values those that are not blank.
	cells, values []string
	// handle and samples are those of its [Column].
	handle  string
	samples []string
}

// readColumns returns the table's columns with a sample of each.
func readColumns(t *table.Table) ([]*column, error) {
	// Only so much of a cell is kept, and of all of them, so that a sample of huge rows stays small.
	const cellBytes, sampleBytes = 500, 16 << 20
	columns := make([]*column, len(t.Header))
	named := map[string]bool{"": true}
	for i, name := range t.Header {
		c := &column{index: i, name: name, label: table.Row{Cells: t.Labels}.Cell(i), handle: name, samples: []string{}}
		if named[name] {
			c.handle = strconv.Itoa(i + 1)
		}
		named[name] = true
		c.meanings = meaningsOf(name)
		if c.meanings == nil && name != "" && !strings.Contains(strings.ToLower(c.label), "response") {
			c.meanings = meaningsOf(c.label)
		}
		columns[i] = c
	}
	rows, size := 0, 0
	for row, err := range t.Rows() {
		if err != nil {
			return nil, err
		}
		if row.Err != nil && !errors.Is(row.Err, table.ErrEncoding) {
			continue
		}
		for i, c := range columns {
			cell := strings.TrimSpace(row.Cell(i))
			cell = strings.Clone(cell[:min(len(cell), cellBytes)])
			c.cells = append(c.cells, cell)
			if !field.Blank(cell) {
				c.values = append(c.values, cell)
				c.addSample(cell)
			}
			size += len(cell) + 32
		}
		rows++
		if rows == sampleRows || size > sampleBytes {
			break
		}
	}
	return columns, nil
}

func (c *column) addSample(value string) {
	const most = 3
	if len(c.samples) < most {
		if value = strings.ToValidUTF8(fmt.Sprintf("%.120s", value), ""); !slices.Contains(c.samples, value) {
			c.samples = append(c.samples, value)
		}
	}
}

// of returns the column's cell in a row. A column that is nil has none.
func (c *column) of(row table.Row) string {
	if c == nil {
		return ""
	}
	cell := strings.TrimSpace(row.Cell(c.index))
	switch cell {
	case "NULL", "null", "NaN", "nan", `\N`, "<NA>", "#N/A":
		return ""
	}
	return cell
}

// is reports whether the column has one of these names, which are plain.
func (c *column) is(names ...string) bool {
	for _, name := range names {
		if c != nil && plain(c.name) == name {
			return true
		}
	}
	return false
}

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
