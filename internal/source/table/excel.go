package table

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// sheet is one sheet of a workbook that has something in it.
type sheet struct {
	name string
	layout
	scan func(yield func(Row) bool) error
}

// openExcel reads the sheet that is named, or else the likeliest, and offers the rest as Others. Cells are
// read without their formats, because how a date is shown depends on the reader's locale, and may leave
// out its year.
func (t *Table) openExcel(ctx context.Context, c content, options Options) error {
	whole, err := t.whole(ctx, c)
	if err != nil {
		return err
	}
	book, err := openBook(whole)
	if err != nil {
		return err
	}
	t.closers, t.From1904 = append(t.closers, book.texts), book.from1904
	sheets, err := findSheets(ctx, book, options)
	if err != nil {
		return err
	}
	best := sheets[0]
	for _, s := range sheets[1:] {
		// A cover sheet titled "Reviews" has an essential name too, and nothing else.
		if !best.essential && s.familiar > best.familiar ||
			filled(best.header) == 1 && s.essential && filled(s.header) > 1 {
			best = s
		}
	}
	if best.fault != nil { // Another sheet may well have such a header, over its totals.
		return fmt.Errorf("sheet %q: %w", best.name, best.fault)
	}
	for _, s := range sheets {
		if s.name == best.name {
			continue
		}
		other := &Table{From1904: t.From1904}
		if err := s.become(other); err != nil {
			return err
		}
		t.Others = append(t.Others, other)
	}
	return best.become(t)
}

// findSheets returns the sheet that is named, or else all that are visible and not empty. There is at least one.
func findSheets(ctx context.Context, book *book, options Options) (sheets []sheet, err error) {
	named := slices.IndexFunc(book.tabs, func(tab tab) bool { return strings.EqualFold(tab.name, options.Sheet) })
	var found []string
	for i, tab := range book.tabs {
		if i != named && (named >= 0 || tab.hidden) {
			continue
		}
		places, err := placeColumns(ctx, book, tab)
		if err != nil {
			return nil, err
		}
		scan := func(yield func(Row) bool) error {
			return book.scan(ctx, tab, func(line int, cells []cell) bool { return yield(places.row(line, cells)) })
		}
		rows, err := sample(scan, headRows)
		if err != nil {
			return nil, err
		}
		if i == named || len(rows) > 0 {
			sheets = append(sheets, sheet{tab.name, widened(findLayout(rows, options.Names)), scan})
			found = append(found, tab.name)
		}
	}
	switch {
	case options.Sheet != "" && named < 0:
		return nil, fmt.Errorf("it has no sheet %q (found: %q)", options.Sheet, found)
	case len(sheets) == 0:
		return nil, errors.New("every sheet of it is empty")
	}
	return sheets, nil
}

// widened adds the columns to the right of the last name. A workbook stores no empty cell, so its header lacks them.
func widened(l layout) layout {
	width := max(len(l.header), len(l.labels))
	for _, row := range l.below {
		width = max(width, len(row.Cells))
	}
	l.header = append(l.header, make([]string, width-len(l.header))...)
	return l
}

// become makes t read the sheet.
func (s sheet) become(t *Table) error {
	t.Format, t.Sheet, t.Description = Excel, s.name, fmt.Sprintf("Excel, sheet %q", s.name)
	fit := func(cells []string) []string {
		return append(cells, make([]string, max(0, len(s.header)-len(cells)))...)[:len(s.header)]
	}
	t.scan = func(yield func(Row) bool) error {
		return s.scan(func(row Row) bool {
			row.Cells = fit(row.Cells)
			if row.Stored != nil {
				if row.Stored = fit(row.Stored); !s.holdsRow(row.Stored) {
					row.Stored = nil
				}
			}
			return row.Line <= s.lastLine || !s.holdsRow(row.Cells) || yield(row)
		})
	}
	return s.apply(t)
}

// places says where in a row each of a sheet's columns goes, or -1 for nowhere.
type places []int

// placeColumns keeps each column where it is, unless a wide gap comes before it. So a stray cell in column XFD
// does not give every row 16,384 cells. Past such a gap, a column needs two values in the first rows to be kept.
func placeColumns(ctx context.Context, book *book, tab tab) (places, error) {
	const widestGap = 100
	filled, rows := map[int]int{}, 0
	err := book.scan(ctx, tab, func(_ int, cells []cell) bool {
		cells = slices.DeleteFunc(cells, func(c cell) bool { return !notBlank(c.text) })
		for _, c := range cells {
			filled[c.column]++
		}
		rows += min(len(cells), 1)
		return rows < headRows
	})
	var p places
	next := 0
	for _, column := range slices.Sorted(maps.Keys(filled)) {
		far := column-len(p) > widestGap
		if far && filled[column] == 1 && p != nil {
			continue
		}
		for len(p) <= column {
			if far && len(p) < column {
				p = append(p, -1)
			} else {
				p, next = append(p, next), next+1
			}
		}
	}
	return p, err
}

func (p places) row(line int, cells []cell) Row {
	cells = slices.DeleteFunc(cells, func(c cell) bool { return c.column >= len(p) || p[c.column] < 0 })
	row, width := Row{Line: line}, 0
	for _, c := range cells {
		width = max(width, p[c.column]+1)
	}
	row.Cells = make([]string, width)
	if slices.ContainsFunc(cells, func(c cell) bool { return c.text != c.stored }) {
		row.Stored = make([]string, width)
	}
	for _, c := range cells {
		row.Cells[p[c.column]] = c.text
		if row.Stored != nil {
			row.Stored[p[c.column]] = c.stored
		}
	}
	return row
}
