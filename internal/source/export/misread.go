package export

import (
	"cmp"
	"encoding/hex"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"opine/internal/record"
	"opine/internal/source/derive"
	"opine/internal/source/field"
	"opine/internal/source/table"
)

// Where a file is read otherwise than [releasedChoices] says, each row is also read the old way and names what it was then,
// so that a worker replaces that.

// formerReadings returns the ways in which the file may have been loaded: with these flags, and without those that
// choose a review's own columns, as before opine asked which are the text. byName are this table's with the flags.
func (f *File) formerReadings(byName []*chooser) (formers []*File) {
	t, columns, flagged := f.table, f.columns, byName
	if t.Former != nil {
		var err error
		t = t.Former
		if columns, err = columnsOf(t, false); err != nil { // What cannot be read was never loaded.
			return nil
		}
		flagged = releasedChoices(t, columns, f.options)
	}
	add := func(c *chooser, options Options) {
		formers = append(formers, &File{
			options: options, table: t, columns: columns, mapping: c.m, habits: map[string]*habits{}, isFormer: true,
		})
	}
	for _, c := range flagged {
		add(c, f.options)
	}
	plain := f.options
	plain.Columns = maps.Clone(plain.Columns)
	maps.DeleteFunc(plain.Columns,
		func(role Role, _ []string) bool { return role != ID && role != Link && role != Source })
	if len(plain.Columns) == len(f.options.Columns) || byName == nil {
		return formers
	}
	isText := func(text *column) bool { return slices.Contains(byName[0].m.texts, text) }
	for _, c := range releasedChoices(t, columns, plain) {
		// Another column for the text makes other reviews, which replace nothing.
		if t != f.table || slices.ContainsFunc(c.m.texts, isText) {
			add(c, plain)
		}
	}
	return formers
}

// keepFormers keeps those that differ from the file's own reading, and from each other.
func (f *File) keepFormers(formers []*File) {
	alike := func(a, b *File) bool {
		return a.table == b.table && a.mapping.own == b.mapping.own && slices.EqualFunc(
			a.mapping.identifying(), b.mapping.identifying(),
			func(a, b *column) bool { return slices.Equal(parts(a), parts(b)) })
	}
	for _, former := range formers {
		if !alike(former, f) && !slices.ContainsFunc(f.formers, func(kept *File) bool { return alike(former, kept) }) {
			f.formers = append(f.formers, former)
		}
	}
}

// identifying returns the columns that a review's id and words depend on.
func (m *mapping) identifying() []*column {
	return slices.Concat(
		[]*column{m.id, m.link, m.author, m.title, m.rating, m.time, m.updated, m.product, m.productCode, m.source},
		m.texts, m.spareTexts)
}

// settleFormers drops a reading that would have stopped the file.
func (f *File) settleFormers(elsewhere field.Order) {
	f.formers = slices.DeleteFunc(f.formers, func(former *File) bool {
		former.mapping.notes = nil
		return former.survey() != nil || former.settleDates(elsewhere) != nil || former.settleScales() != nil
	})
}

// former reads a file an old way, in step with the new.
type former struct {
	file *File
	ids  *identifier
	// numbers counts the rows to which the reading gave each hash.
	numbers *counter
	// Where the rows are others, next streams them, and waiting is the first that no new row has reached.
	next    func() (table.Row, error, bool)
	stop    func()
	waiting *Row
}

type formers []*former

func (f *File) openFormers() (all formers, _ error) {
	for _, file := range f.formers {
		r := &former{file: file, ids: newIdentifier(), numbers: newCounter(), stop: func() {}}
		if file.mapping.id == nil || f.mapping.id == nil {
			counting := newIdentifier()
			for cells, err := range file.table.Rows() {
				if err != nil {
					all.close()
					return nil, err
				}
				if key, _, ok := splitID(file.readRow(counting, cells).ID); ok {
					r.numbers.add(key)
				}
			}
		}
		if file.table != f.table {
			r.next, r.stop = iter.Pull2(file.table.Rows())
		}
		all = append(all, r)
	}
	return all, nil
}

func (all formers) close() {
	for _, r := range all {
		r.stop()
	}
}

// readingsOf returns what a row was read as. It must see every row, in order.
func (all formers) readingsOf(cells table.Row) (earlier []Row) {
	for _, r := range all {
		if row := r.readingOf(cells); row != nil && row.Err == nil && !row.Deleted {
			earlier = append(earlier, *row)
		}
	}
	return earlier
}

// readingOf gives an object that was taken for one review to the first of the reviews in it.
func (r *former) readingOf(cells table.Row) (reached *Row) {
	if r.next == nil {
		return new(r.file.readRow(r.ids, cells))
	}
	for {
		if r.waiting == nil {
			next, err, more := r.next()
			if err != nil || !more { // The new reading reports a fault.
				return reached
			}
			r.waiting = new(r.file.readRow(r.ids, next))
		}
		at := r.waiting.cells
		if cmp.Or(cmp.Compare(at.Line, cells.Line), cmp.Compare(at.Offset, cells.Offset)) > 0 {
			return reached
		}
		reached, r.waiting = r.waiting, nil
	}
}

// link names a row's earlier readings. It also keeps the row from taking an id that another row had in them.
func (all formers) link(row *Row, earlier []Row) {
	if key, number, ok := splitID(row.ID); ok && len(all) > 0 && row.Origin.IDKind != record.FileID {
		if at := slices.IndexFunc(
			earlier,
			func(was Row) bool { return strings.HasPrefix(was.ID, key.String()) },
		); at >= 0 {
			row.ID = earlier[at].ID
		} else {
			for _, r := range all {
				number += r.numbers.count(key)
			}
			row.ID = key.ID(number)
		}
	}
	for _, was := range earlier {
		reading := record.Reading{ID: cmp.Or(was.Origin.FormerID, was.ID), Words: record.Words(was.Review)}
		if reading.ID == row.ID || reading.ID == row.Origin.FormerID {
			reading.ID = ""
		}
		relabelled := was.Product != row.Product || !was.Time.At.Equal(row.Time.At)
		if reading.ID == "" && reading.Words == record.Words(row.Review) && !relabelled ||
			slices.Contains(row.Origin.Misread, reading) {
			continue
		}
		row.Origin.Misread = append(row.Origin.Misread, reading)
		isDerived := was.Origin.IDKind != record.FileID && was.Origin.IDKind != record.ShortID
		if reading.ID != "" && isDerived && !slices.Contains(row.Origin.Aliases, reading.ID) {
			row.Origin.Aliases = append(row.Origin.Aliases, reading.ID)
		}
	}
}

// splitID returns the hash and the number of an id that has them.
func splitID(id string) (key derive.Digest, number int, ok bool) {
	hash, spelt, _ := strings.Cut(id, "-")
	number, err := strconv.Atoi(spelt)
	if err != nil || len(hash) != hex.EncodedLen(len(key)) {
		return key, 0, false
	}
	_, err = hex.Decode(key[:], []byte(hash))
	return key, number, err == nil
}
