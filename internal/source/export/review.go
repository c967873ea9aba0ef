package export

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"opine/internal/source"
	"opine/internal/source/derive"
	"opine/internal/source/field"
	"opine/internal/source/table"
	"opine/schemas"
)

// MaxScale is the most that a rating can be out of.
const MaxScale = 1e6

// mangled is what a spreadsheet leaves of a long number, or of an id that starts like a formula.
var mangled = regexp.MustCompile(`^(\d[.,]\d+E\+\d+|#NAME\?|#VALUE!|#REF!)$`)

// read fills in a row's review from its cells, all but an id that must be derived.
func (f *File) read(row *Row, h *habits) (clues, error) {
	m, cells := &f.mapping, row.cells
	if id := code(m.id.of(cells)); id != "" && (m.own || !field.Blank(id) && !isMangled(id)) {
		row.ID = f.options.IDPrefix + id
	}
	row.Time.Precision = schemas.Undated
	if err := f.readText(row); err != nil {
		return clues{}, err
	}
	updated := f.readDate(row, m.updated, h)
	unreadUpdate := row.Unknown != nil
	if m.updated.isAsOf() {
		row.AsOf = updated.At
	}
	row.Product, row.Source = cmp.Or(f.options.Product, code(m.product.of(cells))),
		cmp.Or(f.options.Source, m.source.of(cells))
	if row.Deleted { // The source and the product say which review with that id is meant.
		row.Review = schemas.Review{
			ID:      row.ID,
			Deleted: true,
			AsOf:    updated.At,
			Product: row.Product,
			Source:  row.Source,
		}
		return clues{}, nil
	}

	f.readRating(row, h)
	c := clues{link: m.link.of(cells)}
	c.Product, c.Author = cmp.Or(f.options.Product, code(m.productCode.of(cells))), code(m.author.of(cells))
	if derive.IsAnonymous(c.Author) && m.guest != nil {
		c.Author = m.guest.of(cells)
	}
	if m.own {
		c.Attributes = row.Attributes
	}
	written := updated
	if m.time != m.updated {
		written = f.readDate(row, m.time, h)
	}
	if m.time.of(cells) != "" {
		row.Time = written.Time
	}
	c.TimeMoves, c.Edited = written.Relative || m.time == m.updated, m.updated != nil
	c.interpreted = written.NamesZone || updated.NamesZone || h.scale != h.ownScale
	// A review that was never edited is as old as its writing, and so older than any edit.
	if m.updated != nil && !m.updated.isAsOf() && !updated.Relative && !unreadUpdate {
		row.AsOf = cmp.Or(updated.At, written.At, time.Unix(0, 0).UTC())
	}
	for _, a := range m.attributes {
		if value := a.column.of(cells); value != "" &&
			(!m.own || !strings.HasPrefix(strings.ToLower(a.column.name), nested)) {
			if row.Attributes == nil {
				row.Attributes = make(map[string]string, len(m.attributes))
			}
			row.Attributes[a.name] = value
		}
	}
	return c, nil
}

// readText fills in the title and the text, or says why the row is no review.
func (f *File) readText(row *Row) error {
	m, cells := &f.mapping, row.cells
	rated := !field.Blank(m.rating.of(cells))
	if m.own && cells.Raw[0] == '{' {
		message, err := source.Parse(cells.Raw)
		if err == nil {
			row.Text, row.Deleted, row.Attributes = message.Text, message.Deleted, message.Attributes
			row.Replied, row.RepliedAt = message.Replied, message.RepliedAt
			row.HelpfulVotes, row.Link = message.HelpfulVotes, message.Link
			if m.title != nil {
				row.Title = message.Title
			}
			return nil
		}
		if !rated || m.texts[0].of(cells) != "" {
			return err
		}
	}
	for _, needed := range append([]*column{m.rating, m.time}, m.texts...) {
		if needed != nil && needed.index >= len(cells.Cells) {
			return fmt.Errorf("the row has %d of the header's %d cells, and ends before %q",
				len(cells.Cells), len(f.columns), needed.name)
		}
	}
	if parent := m.replyTo.of(cells); parent != "" && parent != "0" {
		return errors.New("the row is a reply to a review")
	}
	if m.deleted != nil {
		row.Deleted, _ = yesOrNo(m.deleted.of(cells))
	}
	row.Title, row.Text = m.title.of(cells), f.joinTexts(cells)
	if !row.Deleted && f.isNoteOrTotal(cells) {
		return errors.New("the row is no review: it has no text, and at most a note or a total")
	}
	return nil
}

func (f *File) joinTexts(cells table.Row) string { return strings.Join(f.textsOf(cells), "\n") }

// textsOf leaves out what Booking.com writes in place of the half that a guest left empty.
func (f *File) textsOf(cells table.Row) (texts []string) {
	for _, c := range f.mapping.texts {
		text := c.of(cells)
		if len(f.mapping.texts) > 1 && len(text) < 60 && (field.Blank(text) || slices.Contains([]string{
			"nopositive", "nonegative", "therearenocommentsavailableforthisreview", "thisguestdidntleaveacomment",
		}, plain(text))) || text == "" {
			continue
		}
		if f.table.Format == table.JSON || f.table.Format == table.Parquet {
			text = cells.Cell(c.index) // Only in a sheet can spaces around it be padding.
		}
		texts = append(texts, text)
	}
	for _, spare := range f.mapping.spareTexts {
		if text := spare.of(cells); texts == nil && !field.Blank(text) {
			texts = []string{text}
		}
	}
	return texts
}

func (f *File) readRating(row *Row, h *habits) {
	m, scale := &f.mapping, h.scale
	if stated := m.ratingMax.of(row.cells); stated != "" {
		best, err := strconv.ParseFloat(strings.Replace(stated, ",", ".", 1), 64)
		if err != nil || !(best > 0 && best <= MaxScale) {
			row.Unknown = append(row.Unknown,
				unreadable(m.ratingMax, stated, errors.New("the best rating must be a number above 0")))
			return
		}
		scale = field.Scale{Max: best, FromZero: m.own}
	}
	spelt := m.rating.of(row.cells)
	rating, err := scale.Parse(spelt)
	if err != nil {
		row.Unknown = append(row.Unknown, unreadable(m.rating, spelt, err))
	}
	if rating.Rated() {
		row.Rating = &rating.Value
		if rating.Max != 5 {
			row.RatingMax = rating.Max
		}
	}
}

func (f *File) readDate(row *Row, c *column, h *habits) field.Date {
	spelt := c.of(row.cells)
	if f.table.From1904 {
		const daysAfter1900, mostDays = 1462, 70000
		if days, err := strconv.ParseFloat(spelt, 64); err == nil && days < mostDays {
			spelt = strconv.FormatFloat(days+daysAfter1900, 'f', -1, 64)
		}
	}
	date, err := h.dates.Parse(spelt)
	if err != nil {
		row.Unknown = append(row.Unknown, unreadable(c, spelt, err))
	}
	return date
}

// FieldError is a value that was left unknown. Its message is the same for every row with that fault.
type FieldError struct {
	column string
	Value  string
	err    error
}

func unreadable(c *column, value string, err error) error { return FieldError{c.name, value, err} }

func (e FieldError) Error() string {
	hint := ""
	switch {
	case errors.Is(e.err, field.ErrRelative):
		hint = "; give it with --exported-at"
	case errors.Is(e.err, field.ErrOffScale):
		hint = "; --rating-max sets another"
	}
	return fmt.Sprintf("column %q: %v%s", e.column, e.err, hint)
}

func (e FieldError) Unwrap() error { return e.err }

// code undoes the ".0" that a whole number gets in a column with gaps.
func code(cell string) string {
	if whole, ok := strings.CutSuffix(cell, ".0"); ok && len(whole) > 0 && strings.Trim(whole, "0123456789") == "" {
		return whole
	}
	return cell
}

func isMangled(id string) bool { return strings.ContainsAny(id, "+#") && mangled.MatchString(id) }
