package export

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"opine/internal/source/derive"
	"opine/internal/source/field"
)

// chooseProduct takes a name, which is what people read, and a code, which stays the same when the name changes.
func (c *chooser) chooseProduct(weigh func(*column) evidence) {
	m := &c.m
	if !c.isFlagged(Product) {
		m.productCode = c.choose(productCode, func(column *column) evidence {
			if column.isParents() && weigh(column) == refuted {
				return refuted
			}
			return where(anyValues)(column)
		})
	}
	m.product = c.chooseWithGaps(Product, weigh)
	m.product, m.productCode = cmp.Or(m.product, m.productCode), cmp.Or(m.productCode, m.product)
}

func (c *chooser) weighProduct(column *column) evidence {
	hint, _ := c.hintAt(column, Product)
	code := c.m.productCode
	switch {
	case column.isParents():
		return weighParent(column)
	case column.hasRole(Product):
		return where(anyValues)(column)
	case !column.holdsWords() || column.holdsDates() || column.isQuestion() ||
		column.meanings != nil && !column.isBareName() && !column.hasRole(Title):
		return refuted
	case code != nil && !code.isParents() && c.varies(column):
		return refuted
	case hint > unnamed && (column.isLabel() || column.endsIn(Product) && len(column.values) > 1) &&
		!column.isPlainlyProse():
		return fitting
	case c.isPlacesTitle(column), c.namesGroups(column):
		return telling
	}
	return refuted
}

// weighParent takes the name of the object around the rows. An answer from an API has a name and an id of its own,
// like "Customer Reviews" and its address.
func weighParent(c *column) evidence {
	switch {
	case c.holdsLinks() || !c.holdsWords() && !c.hasRole(productCode) || c.mostly(func(value string) bool {
		return strings.HasSuffix(strings.TrimSuffix(strings.ToLower(value), "s"), "review")
	}):
		return refuted
	case c.meanings == nil && (c.isLabel() || distinct(c.values) > 1 && c.mostly(isProperName)):
		return telling
	}
	return fitting
}

// isPlacesTitle reports whether a bare "title" is the product's, since a review has another or a place has none.
func (c *chooser) isPlacesTitle(title *column) bool {
	if !isOwn(title, Title) || c.taken[title] || len(title.values) == 0 {
		return false
	}
	best := cmp.Or(slices.Concat(c.flagged[Title], []*column{c.m.title}, c.ranked(Title, weighTitle))...)
	return best != title && best != nil || c.named("placeid") != nil
}

// manyNames is how many rows it takes to tell that a "name" is not that of a few authors who wrote twice.
const manyNames = 10

func (c *column) isBareName() bool { return c.is("name") }

// isSharedName reports whether the column is a bare "name" that repeats, in at least so many rows.
func (c *column) isSharedName(rows int) bool {
	return c.isBareName() && len(c.values) >= rows && distinct(c.values)*2 <= len(c.values) &&
		!c.mostly(derive.IsAnonymous)
}

// namesGroups reports whether a column holds names that many rows share. Titles such as "Five Stars" or "Superb" are
// shared too, but go with the rating. Under a header that says nothing, they must be proper names or have a twin.
func (c *chooser) namesGroups(column *column) bool {
	rows, different := len(column.values), distinct(column.values)
	switch {
	case column.isBareName():
		hasOtherAuthor := cmp.Or(slices.Concat(c.flagged[Author], c.ranked(Author, where(anyValues)))...) != column
		return column.isSharedName(manyNames) || column.isSharedName(1) && hasOtherAuthor
	case different*2 > rows || rows*10 < len(column.cells)*9 || c.goesWithRating(column):
		return false
	case column.hasRole(Title):
		return rows >= 3 && (c.m.productCode != nil || singles(column.values)*5 <= rows &&
			(different == 1 || column.mostly(isProperName) || c.hasTwin(column)))
	case c.m.productCode != nil || different < 2 || column.mentions(append(attributeRoles, Source, Text, Rating)...) ||
		column.has(business) && !c.hasTwin(column):
		return false
	}
	return column.mostly(isProperName) && !column.holdsSentences() || column.isLabel() && singles(column.values) == 0
}

// goesWithRating reports whether the rows that share a value all have about the same rating.
func (c *chooser) goesWithRating(column *column) bool {
	if c.stars == nil || distinct(column.values) < 2 {
		return false
	}
	first, apart := map[string]float64{}, 0
	for i, cell := range column.cells {
		rating, _ := field.Scale{Max: 100}.Parse(c.stars.cells[i]) // What is no rating is none.
		if earlier, seen := first[cell]; !seen && rating.Rated() {
			first[cell] = rating.Value
		} else if rating.Rated() && math.Abs(rating.Value-earlier) >= 1 {
			apart++
		}
	}
	always, _ := c.stars.asRatings().follows(column)
	return apart*10 < len(column.cells) && (!always || !c.stars.hasFractions())
}

// hasTwin reports whether a column of codes, numbers or links has one value for each of this one's, and no value for two.
func (c *chooser) hasTwin(of *column) bool {
	return slices.ContainsFunc(c.columns, func(other *column) bool {
		isCode := func(value string) bool { return len(value) > 2 && len(withoutDigits(value)) < len(value)-1 }
		if other == of || len(other.values) != len(of.values) || !other.mostly(isCode) && !other.holdsLinks() {
			return false
		}
		one, _ := other.follows(of)
		back, _ := of.follows(other)
		return one && back
	})
}

// isProperName holds for "Blue Door Cafe".
func isProperName(value string) bool {
	capitals := 0
	for word := range strings.FieldsSeq(value) {
		if unicode.IsUpper([]rune(word)[0]) {
			capitals++
		}
	}
	return capitals >= 2 && capitals*2 > len(strings.Fields(value))
}
