package export

import (
	"errors"
	"slices"
	"strings"

	"opine/internal/source/field"
	"opine/internal/source/table"
)

// This file tells the rows that stand among reviews and are none: titles, footnotes and totals.

var totals = strings.Fields("total totals grandtotal subtotal sum average count summe gesamt durchschnitt moyenne")

func isTotal(label string) bool { return len(label) < 40 && slices.Contains(totals, plain(label)) }

// isNoteOrTotal goes by what a row lacks. One with a date and a text is always a review.
func (f *File) isNoteOrTotal(row table.Row) bool {
	m, written := &f.mapping, f.mapping.time.of(row)
	hasText := slices.ContainsFunc(m.texts, func(c *column) bool { return c.of(row) != "" })
	if hasText && (strings.ContainsAny(written, "0123456789") || f.table.Format == table.JSON || len(f.columns) == 1) {
		return false
	}
	text, rated := f.joinTexts(row), !field.Blank(m.rating.of(row))
	filled := slices.DeleteFunc(slices.Clone(row.Cells), field.Blank)
	switch {
	case text == "" && !rated && m.title.of(row) == "" && len(filled) < min(2, len(f.columns)-1):
		return true
	case len(filled) == 0:
		return false
	case text == "" && isTotal(filled[0]):
		return true
	case f.isFormer: // Release 0.1.0 took the rest for reviews.
		return false
	case len(filled) == 1 && text == "" && f.table.Headless: // A title may stand in the column of ratings.
		return !new(field.RatingColumn).Observe(filled[0])
	case len(filled) == 1 && text != "":
		// A title stands above the rows of a file without a header, and "Printed on 1 April" below them.
		return f.table.Headless && row.Line < f.firstWhole ||
			m.rating != nil && m.time != nil && row.Line > f.lastWhole && strings.ContainsAny(text, ":0123456789")
	}
	_, err := field.Dates{}.Parse(written)
	labelled := errors.Is(err, field.ErrNoDate) && !strings.ContainsAny(written, "0123456789")
	undated := m.time != nil && (written == "" || labelled)
	words := slices.DeleteFunc(filled, func(cell string) bool { return strings.Trim(cell, "0123456789.,% ") == "" })
	switch {
	case len(words) == 0 || field.IsProse(text):
		return false
	case text == "" && len(words) == 1: // As in "Kettle Total", or a word of any language in place of the date.
		return labelled || undated && isTotal(words[0][strings.LastIndex(words[0], " ")+1:])
	}
	// "Average" may be all that a customer wrote, and "Total" hardly.
	return isTotal(words[0]) && (undated && (len(words) == 1 || words[0] != m.title.of(row)) ||
		len(words) == 1 && strings.Contains(plain(words[0]), totals[0]))
}

// noteWhole keeps the lines of the first and the last row that have a rating or a date.
func (f *File) noteWhole(row table.Row) {
	if f.mapping.time.of(row) != "" || f.mapping.rating.of(row) != "" {
		if f.lastWhole = row.Line; f.firstWhole == 0 {
			f.firstWhole = row.Line
		}
	}
}

// isNoReview reports whether an item of a JSON list has nothing that the others have: no text, rating, date or
// author. A store's feed starts with such an entry for the app itself.
func (f *File) isNoReview(row table.Row) bool {
	m := &f.mapping
	return f.table.Format == table.JSON && !m.own && !f.isFormer && f.live == nil && row.Err == nil &&
		m.rating != nil && m.time != nil && m.title.of(row) != "" && m.rating.of(row) == "" && m.time.of(row) == "" &&
		m.author.of(row)+m.deleted.of(row)+m.translation.of(row)+f.joinTexts(row) == ""
}
