package export

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"opine/internal/source/field"
)

// reviseProduct takes the title for the product if it is the same on many rows, and looks for a product's name where
// there is only a code or nothing.
func (c *chooser) reviseProduct() {
	m := &c.m
	if m.title != nil && !c.isFlagged(Title) && c.titleNamesProduct() {
		title := m.title
		c.give(&m.title, nil)
		if m.product == m.productCode && !c.isFlagged(Product) && (m.product == nil || m.product.hasRole(productCode)) {
			m.product, m.productCode = title, cmp.Or(m.productCode, title)
		}
		c.taken[title] = true
	}
	if c.isFlagged(Product) {
		return
	}
	// An answer from an API has a name and an id of its own, like "Customer Reviews" and its address.
	isName := func(column *column) bool {
		return !column.holdsLinks() && (column.holdsWords() || column.hasRole(productCode)) &&
			!column.mostly(func(value string) bool {
				return strings.HasSuffix(strings.TrimSuffix(strings.ToLower(value), "s"), "review")
			})
	}
	for _, role := range []**column{&m.product, &m.productCode} {
		if *role != nil && (*role).isParents() && !isName(*role) {
			c.give(role, nil)
		}
	}
	if m.product == nil || m.product.hasRole(productCode) || m.product.isParents() {
		names := c.free(c.namesProduct, isName)
		slices.SortStableFunc(names, func(a, b *column) int { // A row's own comes first, and then the nearest parent's.
			if a.isParents() || b.isParents() {
				return firstIf(!a.isParents(), !b.isParents())
			}
			return len(a.words) - len(b.words)
		})
		if name := cmp.Or(cmp.Or(names...), c.first(c.looksLikeProduct, isName)); name != nil &&
			(m.product == nil || m.product.hasRole(productCode) || name.index < m.product.index) {
			m.product, c.taken[name] = name, true
		}
	}
	m.product, m.productCode = cmp.Or(m.product, m.productCode), cmp.Or(m.productCode, m.product)
	if m.product != nil && m.product.hasRole(Product) {
		m.product = withGapsFilled(m.product, c.free(func(column *column) bool { return column.surely(Product) }))
	}
}

// titleNamesProduct tells a product's name from a title that many customers share, like "Five Stars" or "Superb".
// Those go with the rating.
func (c *chooser) titleNamesProduct() bool {
	m, title := &c.m, c.m.title
	if m.productCode != nil {
		always, rows := title.follows(m.productCode)
		return always && rows >= 2 && rows*2 >= len(title.values) && !c.goesWithRating(title)
	}
	return len(title.values) >= 3 && len(title.values)*10 >= len(title.cells)*9 && !c.goesWithRating(title) &&
		distinct(title.values)*2 <= len(title.values) && singles(title.values)*5 <= len(title.values) &&
		(distinct(title.values) == 1 || title.mostly(isProperName) || c.hasTwin(title))
}

// goesWithRating reports whether the rows that share a value all have about the same rating.
func (c *chooser) goesWithRating(column *column) bool {
	if c.m.rating == nil || distinct(column.values) < 2 {
		return false
	}
	first, apart := map[string]float64{}, 0
	for i, cell := range column.cells {
		rating, _ := field.Scale{Max: 100}.Parse(c.m.rating.cells[i]) // What is no rating is none.
		if earlier, seen := first[cell]; !seen && rating.Rated() {
			first[cell] = rating.Value
		} else if rating.Rated() && math.Abs(rating.Value-earlier) >= 1 {
			apart++
		}
	}
	always, _ := c.m.rating.follows(column)
	return apart*10 < len(column.cells) && (!always || !c.m.rating.hasFractions())
}

// namesProduct reports whether the header is like "restaurants_name" or "properties.location.name", or is a name of
// the object around the rows.
func (c *chooser) namesProduct(column *column) bool {
	if !column.holdsWords() || column.isQuestion() || column.namesReply() || column.mentionsOwner() {
		return false
	}
	if code := c.m.productCode; code != nil && !column.isParents() {
		if always, _ := column.follows(code); !always {
			return false
		}
	}
	isName := column.endsIn("name", "title")
	return column.isParents() && (isName || column.mentionsWord("name")) && !column.mentionsWord("page", "paging") ||
		column.mentionsSuch(func(m mention) bool {
			return m.role == Product && (m.last && !m.doubtful || isName || column.mentionsWord("name"))
		})
}

// looksLikeProduct reports whether a column that is not called a product holds names that many rows share. It must be
// called a name, or have a twin such as a phone number or an average.
func (c *chooser) looksLikeProduct(column *column) bool {
	different := distinct(column.values)
	if column.isParents() {
		return different > 1 && column.mostly(isProperName) && !column.mentionsOwner() && !column.isAboutSomethingElse()
	}
	if c.m.productCode != nil || different < 2 || different*2 > len(column.values) || !column.isReviews() ||
		len(column.values)*10 < len(column.cells)*9 || column.isQuestion() || column.mentionsOwner() ||
		column.mentions(append(attributeRoles, Source, Text, Rating)...) || !column.holdsWords() ||
		column.holdsDates() || c.goesWithRating(column) {
		return false
	}
	named, proper := column.endsIn("name", "title") &&
		!column.mentionsWord("job", "first", "last"), column.mostly(
		isProperName,
	)
	return named && (proper || singles(column.values) == 0) || (named || proper) && c.hasTwin(column)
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
