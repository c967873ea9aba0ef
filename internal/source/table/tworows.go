package table

// This file notices a header of two rows, other than a survey's. Taken for one, it would give a review made of names.

import (
	"fmt"
	"slices"
	"strings"

	"opine/internal/source/field"
)

// takeTwoRows looks above and below the header, which is rows[at], and reports whether the next row is more of it.
// Where the header alone does not name the columns, it sets the layout's fault.
func (l *layout) takeTwoRows(rows []Row, at int, names func(string) Familiarity) (nextIsHeader bool) {
	header, below := rows[at], rows[at+1:]
	if at > 0 && namesGaps(rows[at-1], header, below, names) {
		l.fault = errTwoRows(rows[at-1], header)
	}
	if len(below) < 2 {
		return false
	}
	data := slices.DeleteFunc(slices.Clone(below), func(row Row) bool { // Files that were joined repeat both rows.
		return slices.Equal(row.Cells, header.Cells) || slices.Equal(row.Cells, below[0].Cells)
	})
	if !holdsNames(below[0], data, names) {
		return false
	}
	l.second = below[0]
	for i, name := range trimmed(l.second.Cells) {
		own := Row{Cells: l.header}.Cell(i)
		if name != "" && name != own && (own == "" || slices.Index(l.header, own) < i) {
			l.fault = errTwoRows(header, below[0])
		}
	}
	return true
}

// startingWith returns the table with one more row before its first.
func (t *Table) startingWith(first Row) *Table {
	longer := *t
	longer.scan = func(yield func(Row) bool) error {
		if !yield(first) {
			return nil
		}
		return t.scan(yield)
	}
	return &longer
}

func errTwoRows(upper, lower Row) error {
	return fmt.Errorf("its header has two rows, on lines %d and %d, and the columns are named partly in each\n"+
		"Try: make one row of them, with a name of its own for each column", upper.Line, lower.Line)
}

// namesGaps reports whether the row above a header is no title, but names a column that the header leaves blank.
// That is how a spreadsheet stores a cell that is merged over both rows.
func namesGaps(upper, header Row, below []Row, names func(string) Familiarity) bool {
	if upper.Line+1 != header.Line || filled(upper.Cells) < 2 || slices.ContainsFunc(upper.Cells, isNumberOrDate) {
		return false
	}
	for i, cell := range upper.Cells {
		isName := familiarity([]string{cell}, names) > Unfamiliar && !strings.Contains(cell, ":")
		if isName && !notBlank(header.Cell(i)) && len(cellsOfColumn(below, i)) > 0 {
			return true
		}
	}
	return false
}

// holdsNames reports whether a row names or describes the columns. A first review may have a rating and a date that
// cannot be read, and must not be lost for that, so it takes more than two words above columns of numbers or dates.
func holdsNames(row Row, below []Row, names func(string) Familiarity) bool {
	if slices.ContainsFunc(row.Cells, isNumberOrDate) {
		return false
	}
	var known, aboveValues int
	for i, cell := range trimmed(row.Cells) {
		if field.Blank(cell) {
			continue
		}
		values := cellsOfColumn(below, i)
		isAboveValues := len(values) > 0 &&
			!slices.ContainsFunc(values, func(value string) bool { return !isNumberOrDate(value) })
		if isAboveValues {
			aboveValues++
		}
		if familiarity([]string{cell}, names) > Unfamiliar || isAboveValues && isQuestion(cell) {
			known++
		}
	}
	all := filled(row.Cells)
	return known > 1 && (aboveValues > 0 || known == all) || aboveValues > 2 || aboveValues > 1 && aboveValues == all
}

func cellsOfColumn(rows []Row, column int) (values []string) {
	for _, row := range rows {
		if cell := strings.TrimSpace(row.Cell(column)); !field.Blank(cell) {
			values = append(values, cell)
		}
	}
	return values
}

func isNumberOrDate(cell string) bool {
	const longestDate = 60
	return isValue(cell) || len(cell) <= longestDate && new(field.DateColumn).Observe(cell, 0)
}
