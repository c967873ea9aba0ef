package export

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"opine/internal/source/field"
)

// maxSources bounds the memory of a file whose source column is something else. Further sources share their habits.
const maxSources = 1000

// habits are how one source writes its dates and ratings.
type habits struct {
	dates field.Dates
	// scale is what the ratings are read by, and ownScale what this source's alone suggest.
	scale, ownScale field.Scale

	dateColumn   field.DateColumn
	ratingColumn field.RatingColumn
	newest       newest
}

// habitsOf returns the habits of a source, which are new the first time.
func (f *File) habitsOf(source string) *habits {
	if len(f.habits) >= maxSources && f.habits[source] == nil {
		source = ""
	}
	h := f.habits[source]
	if h == nil {
		h = &habits{}
		f.habits[strings.Clone(source)] = h
	}
	return h
}

// survey reads the whole file for what no single row can tell: the order of its dates, whether they have
// times of day, the scale of each source's ratings, and whether its ids only number the rows.
func (f *File) survey() error {
	m := &f.mapping
	var numbers, storedNumbers numbering
	passedOver := 0
	f.daysOnly = !m.own
	for row, err := range f.table.Rows() {
		if err != nil {
			return err
		}
		if f.isNoReview(row) {
			passedOver++
			continue
		}
		if f.rows++; f.rows > MaxRows {
			return errTooManyRows
		}
		if row.Err != nil {
			continue
		}
		h := f.habitsOf(m.source.of(row))
		f.checksum = addToChecksum(f.checksum, row)
		h.newest.observe(m.time.of(row), f.options.Zone)
		f.noteWhole(row)
		if m.ratingMax.of(row) == "" && (f.isFormer || m.rating == nil || !f.isNoteOrTotal(row)) {
			h.ratingColumn.Observe(m.rating.of(row))
		}
		for _, date := range [...]string{m.time.of(row), m.updated.of(row)} {
			if date != "" && !startsWithYear(date) {
				h.dateColumn.Observe(date, row.Line)
				if m.source != nil {
					f.allDates.Observe(date, row.Line)
				}
			}
		}
		if date := m.replyTime.of(row); date != "" && !startsWithYear(date) {
			f.replyDates.Observe(date, row.Line)
		}
		f.daysOnly = f.daysOnly && !pastMidnight(m.time.of(row))
		numbers.add(code(m.id.of(row)))
		storedNumbers.add(code(m.id.of(storedRow(row))))
		f.hasFormerIDs = f.hasFormerIDs || row.Stored != nil
	}
	if passedOver > 0 {
		m.notes = append(m.notes, fmt.Sprintf(
			"Entries with no text, rating, date or author are no reviews, and were passed over: %d", passedOver))
	}
	if m.source == nil && f.rows > 0 {
		f.allDates = f.habitsOf("").dateColumn
	}
	f.dropRowNumbers(numbers)
	f.idWasDropped = m.id != nil && f.mayNumberRows(storedNumbers) && !f.mayStartAtOne(storedNumbers)
	f.hasFormerIDs = f.hasFormerIDs || f.idWasDropped
	return nil
}

// settleHabits decides how each source's dates and ratings are read, once every sheet is surveyed.
func (f *File) settleHabits() error {
	for _, sheet := range f.sheets() {
		if err := sheet.settleDates(f.orderOfSheetsLike(sheet)); err != nil {
			return f.inSheet(sheet, err)
		}
		if err := sheet.settleScales(); err != nil {
			return f.inSheet(sheet, err)
		}
	}
	f.shareScales()
	for _, sheet := range f.sheets() {
		sheet.settleFormers(f.orderOfSheetsLike(sheet))
	}
	return nil
}

// settleDates takes elsewhere for the order of dates that nothing in this sheet decides.
func (f *File) settleDates(elsewhere field.Order) error {
	m, given := &f.mapping, f.options.DateOrder
	for _, h := range f.habits {
		if err := h.dateColumn.Refute(given); err != nil {
			return fmt.Errorf("column %q: %w\nTry: this file without --date-order", cmp.Or(m.time, m.updated).name, err)
		}
		order, err := h.dateColumn.Order()
		if given == "" && (err != nil || order == "") {
			whole, wholeErr := f.allDates.Order()
			order = cmp.Or(whole, m.statedOrder())
			if order == "" && err != nil && wholeErr != nil {
				if elsewhere == "" || f.allDates.Proves() {
					return fmt.Errorf(
						"column %q: %w\nTry: --date-order dmy for the day first, mdy for the month first, or ymd",
						cmp.Or(m.time, m.updated).name, wholeErr)
				}
				order = elsewhere
			}
		}
		h.dates = field.Dates{
			Order: cmp.Or(given, order), Now: f.options.ExportedAt, Zone: f.options.Zone,
		}
	}
	return nil
}

// startsWithYear spares the survey the dates that need no order, which most are.
func startsWithYear(date string) bool {
	return len(date) >= 4 && strings.Trim(date[:4], "0123456789") == ""
}

// numbering notes whether a column counts from 0 or 1, in any order and with some rows left out.
type numbering struct {
	count, lowest, highest int
	other                  bool
}

func (n *numbering) add(id string) {
	if n.other || id == "" {
		return
	}
	number, err := strconv.Atoi(id)
	if n.count == 0 {
		n.lowest = math.MaxInt
	}
	n.count, n.lowest, n.highest, n.other = n.count+1, min(n.lowest, number), max(n.highest, number), err != nil
}

// dropRowNumbers drops an id that only numbers the rows, since the next file would overwrite these reviews.
// A message's id, or a column that is called the review's, may well start at 1, so it gets a warning instead.
func (f *File) dropRowNumbers(n numbering) {
	m := &f.mapping
	if !f.mayNumberRows(n) || n.lowest < -1 { // -1 may stand for none.
		return
	}
	if f.mayStartAtOne(n) {
		m.notes = append(m.notes, fmt.Sprintf(
			"%q counts from %d. If other files do too, keep them apart with --id-prefix", m.id.name, n.lowest))
		return
	}
	m.notes = append(m.notes, fmt.Sprintf(
		"%q is not the id, because it only numbers the rows. If it is: --id-column %s", m.id.name, Quoted(m.id.name)))
	m.id = nil
}

func (f *File) mayNumberRows(n numbering) bool {
	return !n.other && n.count > 0 && n.lowest <= 1 && n.highest <= 2*n.count && f.options.Columns[ID] == nil &&
		f.options.IDPrefix == ""
}

func (f *File) mayStartAtOne(n numbering) bool {
	return f.mapping.own || f.mapping.id.surely(ID) && n.lowest == 1
}
