package export

import (
	"fmt"
	"strconv"
	"strings"

	"opine/internal/source/derive"
	"opine/internal/source/field"
	"opine/internal/source/table"
)

// Clash is the error for files that give the same ids to other reviews, with no source or product to tell
// them apart.
type Clash struct {
	// File is the index of the first such row's file, and Line its line.
	File, Line int
	id         string
	count      int
	withinFile bool
}

func (c Clash) Error() string {
	advice := "each file by itself, with its own --source or --id-prefix. " +
		"If the rows are edits, name their date as the --updated-column"
	if c.withinFile {
		advice = "--id-column none, or --source-column to tell them apart. If the rows are edits, name the --id-column"
	}
	return fmt.Sprintf("the id %.60q is that of an earlier row with another text and time, and so for %d rows: "+
		"each would replace the earlier one\nTry: %s", c.id, c.count, advice)
}

// CheckIDs returns a [Clash] if most rows that repeat an id look like other reviews. A few such rows among
// many that agree are edits.
func CheckIDs(files []*File) error {
	repeats := 0
	ids := newIdentifier()
	err := eachWithID(files, func(r rowWithID) { repeats += min(1, ids.seen.add(ids.Sum(r.name))-1) })
	if err != nil || repeats < 2 {
		return err
	}

	var clash Clash
	err = eachWithID(files, func(r rowWithID) {
		if ids.seen.count(ids.Sum(r.name)) == 1 {
			return
		}
		isNew := func(kind, value string) bool { return ids.seen.add(ids.Sum(r.name, kind, value)) == 1 }
		m := &r.sheet.mapping
		written, updated := m.time.of(r.cells), m.updated.of(r.cells)
		newID, newHere := isNew("id", ""), isNew("file", strconv.Itoa(r.file))
		newText, newTime := isNew("text", derive.SameWords(r.sheet.joinTexts(r.cells))), isNew("time", written)
		labelled := m.source.of(r.cells) != "" || m.product.of(r.cells) != ""
		// In opine's own messages an id means an edit, so less evidence of one is enough.
		mayBeEdit := updated != "" && updated != written || m.own && (labelled || written == "" || !newHere) ||
			!newHere && r.sheet.options.Columns[ID] != nil
		if !newID && newText && (newTime || written == "") && !mayBeEdit {
			if clash.count == 0 {
				clash = Clash{File: r.file, Line: r.cells.Line, id: m.id.of(r.cells), withinFile: !newHere}
			}
			clash.count++
		}
	})
	if err == nil && clash.count >= 2 && 2*clash.count > repeats {
		return clash
	}
	return err
}

type rowWithID struct {
	file  int
	sheet *File
	cells table.Row
	// name is the id, with the source and the product.
	name string
}

// eachWithID passes over deletes, and over files in which an edit moves a review's only time.
func eachWithID(files []*File, use func(rowWithID)) error {
	for number, f := range files {
		for _, sheet := range f.sheets() {
			m := &sheet.mapping
			if m.id == nil || m.time != nil && m.time == m.updated {
				continue
			}
			for row, err := range sheet.table.Rows() {
				if err != nil {
					return err
				}
				if id := code(m.id.of(row)); !field.Blank(id) && !isMangled(id) && sheet.joinTexts(row) != "" {
					labels := strings.ToLower(m.source.of(row) + "\n" + m.product.of(row))
					use(rowWithID{file: number, sheet: sheet, cells: row, name: id + "\n" + labels})
				}
			}
		}
	}
	return nil
}
