package export

import (
	"slices"
	"strconv"

	"opine/internal/record"
	"opine/internal/source/derive"
	"opine/internal/source/field"
)

// clues are what a row's id is derived from, besides its review.
type clues struct {
	derive.Clues
	link string
	// interpreted is set where the review's time or rating is not what its literal reading gives.
	interpreted bool
}

// identify gives a row its id, and notes any other that release 0.1.0 gave it.
func (f *File) identify(ids *identifier, row *Row, c clues) {
	f.identifyLiterally(ids, row, c)
	if f.hasFormerIDs {
		f.addFormerID(ids, row)
	}
}

// identifyLiterally gives a row the id of its literal reading: that of the values which the file stores, with no
// regard for the name of a zone or for the scale of other sources. Databases hold reviews under those ids, so
// reading a value better must not change them. Only numbers count as they are shown, as another export has them.
func (f *File) identifyLiterally(ids *identifier, row *Row, c clues) {
	if row.cells.Stored == nil && (!c.interpreted || row.ID != "") {
		f.identifyAsRead(ids, row, c)
		return
	}
	literal, literalClues, err := f.readLiterally(row, f.withShownNumbers(row.cells))
	if err != nil { // That reading is no review, so it has no id.
		f.identifyAsRead(ids, row, c)
		return
	}
	f.identifyAsRead(ids, literal, literalClues)
	row.ID, row.Repeated, row.Origin = literal.ID, literal.Repeated, literal.Origin
}

// readLiterally reads a row as if it had these cells.
func (f *File) readLiterally(row *Row, cells []string) (*Row, clues, error) {
	literal := &Row{cells: row.cells}
	literal.cells.Cells = cells
	h := *f.habitsOf(f.mapping.source.of(row.cells))
	h.scale, h.dates.IgnoreZoneNames = h.ownScale, true
	c, err := f.read(literal, &h)
	return literal, c, err
}

// identifier gives ids to the rows of one file.
type identifier struct {
	derive.Hasher
	seen *counter
	// former numbers the rows as release 0.1.0 did. It is nil until a row needs it.
	former *identifier
}

func newIdentifier() *identifier { return &identifier{seen: newCounter()} }

// identifyAsRead derives an id for a row without one: from its link, or else as [derive.Hasher.Review] does.
// Rows that are alike in that are numbered, so that two customers who wrote the same stay two.
func (f *File) identifyAsRead(ids *identifier, row *Row, c clues) {
	if row.ID != "" {
		n := ids.seen.add(ids.Sum("id", row.ID, row.Source))
		row.Repeated, row.Origin.IDKind = n > 1, record.FileID
		// In opine's own messages an id means an edit, unless they have no label at all.
		own := (f.mapping.own || f.live != nil) && row.Source+row.Product != ""
		if !c.TimeMoves && !own && f.options.IDPrefix == "" && record.IsShortID(row.ID) {
			row.Origin.IDKind = record.ShortID
		}
		return
	}
	if !field.Blank(c.link) {
		key := ids.Sum("link", derive.StableLink(c.link))
		n := ids.seen.add(key)
		row.ID, row.Repeated = key.String(), n > 1
		return
	}
	key, byAuthor := ids.Review(&row.Review, c.Clues)
	n := ids.number(key, row, byAuthor && c.Edited, "")
	row.ID = key.ID(n)
	if byAuthor {
		row.Origin.IDKind, row.Origin.Nth = record.AuthorID, n
		if f.mapping.source != nil && f.options.Source == "" {
			row.Origin.Nth = ids.number(key, row, c.Edited, "of "+row.Source)
		}
	}
	f.addAliases(ids, row, c, key)
}

// number returns how many rows of a series have now had a key. States of one review differ in their update time,
// and share a number.
func (i *identifier) number(key derive.Digest, row *Row, states bool, series string) int {
	if states {
		key = i.Sum("state", string(key[:]), strconv.FormatInt(row.AsOf.UnixMilli(), 10))
	}
	if series != "" {
		key = i.Sum("series", series, string(key[:]))
	}
	return i.seen.add(key)
}

// addAliases notes the ids that the row would have had without --source, without --product, or in an export
// without a column for the source. Its own is derived from own.
func (f *File) addAliases(ids *identifier, row *Row, c clues, own derive.Digest) {
	m, o := &f.mapping, &f.options
	sources := []string{row.Source}
	if o.Source != "" {
		sources = append(sources, m.source.of(row.cells))
	} else if m.source != nil && f.habits[""] == nil { // Otherwise a row without a source may have that id.
		sources = append(sources, "")
	}
	products := [][2]string{{row.Product, c.Product}}
	if o.Product != "" {
		products = append(products, [2]string{code(m.product.of(row.cells)), code(m.productCode.of(row.cells))})
	}
	keys := []derive.Digest{own}
	for i := 1; i < len(sources)*len(products); i++ {
		review, product := row.Review, products[i/len(sources)]
		review.Source, review.Product, c.Product = sources[i%len(sources)], product[0], product[1]
		key, byAuthor := ids.Review(&review, c.Clues)
		if slices.Contains(keys, key) {
			continue
		}
		n := ids.number(key, row, byAuthor && c.Edited, "alias")
		keys, row.Origin.Aliases = append(keys, key), append(row.Origin.Aliases, key.ID(n))
	}
}
