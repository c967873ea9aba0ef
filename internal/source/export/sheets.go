package export

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"opine/internal/source/derive"
	"opine/internal/source/field"
	"opine/internal/source/table"
)

// sheets returns the file, and after it the other sheets that are read with it.
func (f *File) sheets() []*File { return append([]*File{f}, f.others...) }

// inSheet names the sheet of a fault, where several are read.
func (f *File) inSheet(sheet *File, err error) error {
	if f.others == nil {
		return err
	}
	return fmt.Errorf("sheet %q: %w", sheet.table.Sheet, err)
}

// addSheets takes up the other sheets of a workbook that hold reviews, and passes over those that hold none,
// such as a cover or totals. It fails on one that may be either.
func (f *File) addSheets() error {
	var passedOver []string
	for _, t := range f.table.Others {
		sheet := &File{options: f.options, table: t}
		err := sheet.prepare()
		_, noText := errors.AsType[NoTextError](err)
		// A cover has a single column, which is taken for text.
		hasText := len(names(t)) > 1 && !t.Headless &&
			(err == nil && sheet.rows > 0 && sheet.mayBeReviews() || err != nil && !noText &&
				slices.ContainsFunc(t.Header, func(name string) bool { return familiarity(name) == table.Essential }))
		goesOn := t.Headless && len(t.Header) == len(f.table.Header) && (len(t.Header) > 1 || f.table.Headless)
		switch {
		case err != nil && (sameHeader(t, f.table) || hasText):
			return fmt.Errorf("sheet %q: %w\nTry: one sheet at a time, with --sheet", t.Sheet, err)
		case err != nil && !noText && sheet.columns == nil:
			return fmt.Errorf("sheet %q: %w", t.Sheet, err)
		case sameHeader(t, f.table), hasText && sheet.mapping.hasFieldsOf(&f.mapping):
			f.others = append(f.others, sheet)
		case hasText, goesOn:
			return fmt.Errorf("sheet %q may hold reviews, but lacks the columns of sheet %q\n"+
				"Try: --sheet %s, and then each other sheet that has reviews",
				t.Sheet, f.table.Sheet, Quoted(f.table.Sheet))
		default:
			passedOver = append(passedOver, t.Sheet)
		}
	}
	if passedOver != nil {
		f.mapping.notes = append(f.mapping.notes,
			fmt.Sprintf("No reviews were found in the sheets %q. --sheet reads one all the same", passedOver))
	}
	return nil
}

// mayBeReviews is false for a sheet with no more than prose under some other name, such as notes on the others.
func (f *File) mayBeReviews() bool { return !f.mapping.textIsGuessed || f.mapping.rating != nil }

// names returns the names of a table's columns, whatever their order and spelling.
func names(t *table.Table) (names []string) {
	for _, name := range t.Header {
		if name != "" {
			names = append(names, plain(name))
		}
	}
	slices.Sort(names)
	return names
}

func sameHeader(a, b *table.Table) bool { return !a.Headless && slices.Equal(names(a), names(b)) }

// hasFieldsOf reports whether a sheet with other columns still has what makes the first one's rows reviews:
// a text that is surely one, and a rating, or a time if the first has no rating.
func (m *mapping) hasFieldsOf(first *mapping) bool {
	return (m.texts[0].surely(Text) || !m.texts[0].hasRole(Text)) &&
		(m.rating != nil || first.rating == nil && first.time != nil) &&
		(m.time != nil || first.time == nil)
}

// orderOfSheetsLike returns the order of dates that the sheets with the same header agree on, or "".
func (f *File) orderOfSheetsLike(sheet *File) (agreed field.Order) {
	for _, other := range f.sheets() {
		order, _ := other.allDates.Order() // A sheet that cannot decide has no say.
		if order == "" || !sameHeader(other.table, sheet.table) {
			continue
		}
		if agreed != "" && order != agreed {
			return ""
		}
		agreed = order
	}
	return agreed
}

// checkIDsAcrossSheets fails if two sheets give one id to reviews that share neither text nor time, as where
// each counts from 1. The later would replace the earlier.
func (f *File) checkIDsAcrossSheets() error {
	if f.others == nil {
		return nil
	}
	ids := newIdentifier()
	for number, sheet := range f.sheets() {
		m := &sheet.mapping
		if m.id == nil || m.time != nil && m.time == m.updated { // An edit then moves the time too.
			continue
		}
		for row, err := range sheet.table.Rows() {
			id, written, text := code(m.id.of(row)), m.time.of(row), sheet.joinTexts(row)
			if err == nil && (field.Blank(id) || isMangled(id) || m.deleted.of(row) != "" && text == "") {
				continue
			}
			isNew := func(kind, value string) bool { return ids.seen.add(ids.Sum(id, kind, value)) == 1 }
			newID, newHere := isNew("id", ""), isNew("sheet", strconv.Itoa(number))
			newText, newTime := isNew("text", derive.SameWords(text)), isNew("time", written)
			if err != nil {
				return f.inSheet(sheet, err)
			}
			if !newID && newHere && newText && (newTime || written == "") {
				return fmt.Errorf("sheet %q line %d has the id %.60q, which an earlier sheet gives to another review\n"+
					"Try: --id-column none, or each sheet with --sheet and an --id-prefix of its own",
					sheet.table.Sheet, row.Line, id)
			}
		}
	}
	return nil
}
