package export

import (
	"slices"
	"strconv"

	"opine/internal/source/table"
)

// Release 0.1.0 misread some numbers, and so some ids. A row names the id that it had then, and a worker moves
// the review that is stored under that.

// storedRow returns a row with the values that its file stores.
func storedRow(row table.Row) table.Row {
	if row.Stored != nil {
		row.Cells = row.Stored
	}
	return row
}

// withShownNumbers returns the values that a file stores, but for the id and the numbers.
func (f *File) withShownNumbers(row table.Row) []string {
	cells := slices.Clone(storedRow(row).Cells)
	for i := range row.Stored {
		_, err := strconv.ParseFloat(row.Cells[i], 64)
		if err == nil || f.mapping.id != nil && f.mapping.id.index == i {
			cells[i] = row.Cells[i]
		}
	}
	return cells
}

// addFormerID must see every good row of a sheet, since rows that are alike are numbered.
func (f *File) addFormerID(ids *identifier, row *Row) {
	former, c, err := f.readLiterally(row, storedRow(row.cells).Cells)
	if err != nil { // That reading is no review, so it had no id.
		return
	}
	if f.idWasDropped {
		former.ID = ""
	}
	if former.Deleted && former.ID == "" {
		return
	}
	if ids.former == nil {
		ids.former = newIdentifier()
	}
	if f.identifyAsRead(ids.former, former, c); former.ID != row.ID {
		row.Origin.FormerID, row.Origin.Aliases = former.ID, append(row.Origin.Aliases, former.ID)
	}
}
