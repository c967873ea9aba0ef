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

// openExcel reads one sheet. Cells are read as they are stored, not as they are shown, because
// how a date is shown depends on the reader's locale, and may leave out its year.
func (t *Table) openExcel(ctx context.Context, c content, options Options) error {
	file, err := c()
	if err != nil {
		return err
	}
	book, err := excelize.OpenReader(file, excelize.Options{RawCellValue: true})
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

	var sheet string
	var l layout
	var used []string
	for _, name := range book.GetSheetList() {
		visible, _ := book.GetSheetVisible(name) // The name is the workbook's own.
		named := strings.EqualFold(name, options.Sheet)
		rows, err := sample(func(yield func(Row) bool) error { return scanSheet(ctx, book, name, yield) }, headRows)
		if err != nil {
			return fmt.Errorf("sheet %q: %w", name, err)
		}
		if !named && (!visible || len(rows) == 0) {
			continue
		}
		used = append(used, name)
		// A cover sheet titled "Reviews" has an essential name too, and nothing else.
		candidate := findLayout(rows, options.Names)
		better := !l.essential && candidate.familiar > l.familiar ||
			filled(l.header) == 1 && candidate.essential && filled(candidate.header) > 1
		if named || options.Sheet == "" && (sheet == "" || better) {
			sheet, l = name, candidate
		}
	}
	if sheet == "" && options.Sheet != "" {
		return fmt.Errorf("it has no sheet %q (found: %q)", options.Sheet, used)
	}
	if sheet == "" {
		return errors.New("every sheet of it is empty")
	}
	t.Format, t.Description = Excel, fmt.Sprintf("Excel, sheet %q", sheet)
	if others := slices.DeleteFunc(used, func(name string) bool { return name == sheet }); len(others) > 0 &&
		options.Sheet == "" {
		t.Description += fmt.Sprintf(" (--sheet reads one of %q)", others)
	}
	t.scan = func(yield func(Row) bool) error {
		return scanSheet(ctx, book, sheet, func(row Row) bool {
			row.Cells = append(row.Cells, make([]string, max(0, len(l.header)-len(row.Cells)))...)[:len(l.header)]
			return row.Line <= l.lastLine || !l.holdsRow(row.Cells) || yield(row)
		})
	}
	return l.apply(t)
}

func scanSheet(ctx context.Context, book *excelize.File, sheet string, yield func(Row) bool) error {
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
		if len(cells) > 0 && !yield(Row{Line: line, Cells: cells}) {
			return nil
		}
	}
	return rows.Error()
}
