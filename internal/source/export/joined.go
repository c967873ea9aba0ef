package export

import (
	"fmt"
	"slices"
	"strings"

	"opine/internal/source/field"
)

// joined makes one field of columns that fill each other's gaps. Its cell is the first that is not blank.
func joined(members []*column) *column {
	if len(members) == 1 {
		return members[0]
	}
	return newJoined(members, " or ", func(cells []string) string {
		if at := slices.IndexFunc(cells, func(cell string) bool { return !field.Blank(cell) }); at >= 0 {
			return cells[at]
		}
		return ""
	})
}

// joinedDate makes one field of a year, a month and perhaps a day, in that order. It is nil if they are not those.
func joinedDate(parts []*column) *column {
	isYear := func(value string) bool { return len(code(value)) == 4 && strings.Trim(code(value), "0123456789") == "" }
	if len(parts) < 2 || len(parts) > 3 || slices.Contains(parts, nil) || !parts[0].mostly(isYear) {
		return nil
	}
	date := newJoined(parts, " + ", func(cells []string) string {
		cells = slices.DeleteFunc(mapped(cells, code), field.Blank)
		switch {
		case len(cells) < 2:
			return ""
		case len(cells) == 2 && cells[1][0] > '9':
			return cells[1] + " " + cells[0]
		case len(cells) == 2:
			return fmt.Sprintf("%s-%02s", cells[0], cells[1])
		}
		return strings.Join(cells, "-")
	})
	if !date.holdsDates() ||
		len(parts) == 3 && !parts[2].mostly(func(value string) bool { return len(code(value)) <= 2 }) {
		return nil
	}
	return date
}

func newJoined(members []*column, between string, join func([]string) string) *column {
	c := *members[0]
	c.index, c.members, c.between, c.join = -1, members, between, join
	c.sampleMembers()
	return &c
}

func (c *column) sampleMembers() {
	c.cells, c.values = nil, nil
	for row := range c.members[0].cells {
		cells := make([]string, len(c.members))
		for i, member := range c.members {
			cells[i] = member.cells[row]
		}
		c.add(c.join(cells))
	}
}

// parts returns the file's columns that some fields are made of.
func parts(fields ...*column) (columns []*column) {
	for _, c := range fields {
		switch {
		case c == nil:
		case c.members != nil:
			columns = append(columns, c.members...)
		case c.index >= 0:
			columns = append(columns, c)
		}
	}
	return columns
}

func handles(fields ...*column) (names []string) {
	for _, c := range parts(fields...) {
		names = append(names, c.handle)
	}
	return names
}
