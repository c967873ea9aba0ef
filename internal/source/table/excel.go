package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// sheet is one sheet of a workbook that has something in it.
type sheet struct {
	name string
	layout
	scan func(yield func(Row) bool) error
}

// openExcel reads the sheet that is named, or else the likeliest, and offers the rest as Others. Cells are
// read as they are stored, not as they are shown, because how a date is shown depends on the reader's
// locale, and may leave out its year.
func (t *Table) openExcel(ctx context.Context, c content, options Options) error {
	whole, err := t.whole(ctx, c)
	if err != nil {
		return err
	}
	book, err := excelize.OpenReader(whole, excelize.Options{RawCellValue: true})
	if book != nil {
		t.closers = append(t.closers, book)
	}
	if err != nil {
		return fmt.Errorf("it cannot be read as an .xlsx workbook: %w", err)
	}
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return err
	}
	t.From1904 = properties.Date1904 != nil && *properties.Date1904
	parts, err := openWorkbookXML(whole, book)
	if err != nil {
		return err
	}
	sheets, err := findSheets(ctx, parts, options)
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
func findSheets(ctx context.Context, parts *workbookXML, options Options) (sheets []sheet, err error) {
	book, names := parts.book, parts.book.GetSheetList()
	named := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, options.Sheet) })
	var found []string
	for i, name := range names {
		visible, _ := book.GetSheetVisible(name) // The name is the workbook's own.
		if i != named && (named >= 0 || !visible) {
			continue
		}
		typed, err := parts.check(name)
		if err != nil {
			return nil, err
		}
		scan := func(yield func(Row) bool) error { return scanSheet(ctx, book, name, typed, yield) }
		rows, err := sample(scan, headRows)
		if err != nil {
			return nil, fmt.Errorf("sheet %q: %w", name, err)
		}
		if i == named || len(rows) > 0 {
			sheets, found = append(sheets, sheet{name, findLayout(rows, options.Names), scan}), append(found, name)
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

func scanSheet(
	ctx context.Context, book *excelize.File, sheet string, typed map[int][]typedCell, yield func(Row) bool,
) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return err
	}
	defer rows.Close()
	for line := 1; rows.Next(); line++ {
		cells, err := rows.Columns()
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return brokenOff(line, err)
		}
		row := Row{Line: line, Cells: cells}
		if typed[line] != nil {
			row.Stored = slices.Clone(cells)
		}
		for _, cell := range typed[line] {
			if cell.column < len(cells) {
				cells[cell.column] = cell.text
			}
		}
		if len(cells) > 0 && !yield(row) {
			return nil
		}
	}
	return rows.Error()
}
