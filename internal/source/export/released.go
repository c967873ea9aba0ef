package export

import (
	"cmp"
	"slices"
	"strings"

	"opine/internal/source/table"
)

// This file is all that is kept of how release 0.1.0 chose columns. Databases hold reviews under ids that derive from
// its choice, so a row that is read otherwise now must name the id that it had, or it would count twice. That choice
// is today's with less to go by: whole names and stems, and of the values only their kind.

// releasedChoices returns a chooser for each way in which the release may have read some columns, the likeliest first.
// Where no name was the text's it took one that was worded like it, or else advised the longest, so both are listed.
func releasedChoices(t *table.Table, columns []*column, options Options) (all []*chooser) {
	for _, likely := range []func(*column) bool{
		func(c *column) bool {
			return (c.mentions(Text) || c.asks()) && c.holdsProse() && !c.isParents() && !c.isTranslation()
		},
		anyValues,
	} {
		c, err := newChooser(t, columns, options)
		if err != nil { // What cannot be read was never loaded.
			return nil
		}
		c.hintAt, c.asReleased = releasedHint, true
		m := &c.m
		if m.texts = c.releasedTexts(); len(m.texts) == 0 {
			guess := cmp.Or(c.longest(likely), c.longest(func(column *column) bool {
				return column.hasRole(Text) && column.holdsProse()
			}), c.longest(anyValues), noColumn(columns))
			m.texts, m.textIsGuessed, c.taken[guess] = []*column{guess}, true, true
		}
		m.ofHotels = c.hasHalves() && !slices.ContainsFunc(m.texts, func(text *column) bool { return text.is("pros") })
		c.starsAreClass = m.ofHotels
		m.rating = c.choose(Rating, c.weighAsRating)
		c.chooseTimes(c.weighAsTime)
		c.chooseProduct(func(column *column) evidence {
			switch {
			case column.hasRole(Product), column.hasRole(productCode):
				return where(anyValues)(column)
			case c.isPlacesTitle(column):
				return telling
			case column.isBareName() && c.namesGroups(column) && !c.isPlacesTitle(cmp.Or(c.named(string(Title)), column)):
				return telling
			}
			return refuted
		})
		m.title = c.choose(Title, weighTitle)
		c.chooseRest()
		if all = append(all, c); !m.textIsGuessed {
			break
		}
	}
	return all
}

func releasedHint(c *column, role Role) (hint, int) {
	m, isName := c.meaning(role)
	switch {
	case isName:
		return named, m.rank
	case role == Product:
		return unnamed, 0
	case c.has(role) && !c.isParents() && (strings.Contains(c.wording(), "?") ||
		!c.has(answer) && !c.has(toldApartFrom[role]...)):
		return worded, 0
	}
	return elsewhere, 0
}

// releasedTexts returns the column with the best name for a text, both halves, and the answers to open questions.
func (c *chooser) releasedTexts() []*column {
	if c.flagged[Text] != nil {
		return c.flagged[Text]
	}
	texts := []*column{c.choose(Text, weighAsText), c.choose(liked, weighAsText), c.choose(disliked, weighAsText)}
	texts = append(texts, c.free(func(column *column) bool {
		return column.isAskedFor() && !column.surely(liked, disliked) && !column.isParents()
	})...)
	c.take(texts...)
	return slices.DeleteFunc(texts, func(text *column) bool { return text == nil })
}
