package export

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"opine/internal/source/field"
)

// revise lets the columns' content overrule what their names suggested, and fills the roles that no name did.
// It leaves alone what flags have settled.
func (c *chooser) revise(headless bool) error {
	m := &c.m
	m.texts, m.attributes = slices.Clone(m.texts), slices.Clone(m.attributes)
	for _, column := range c.columns {
		column.widenSample()
	}
	for _, field := range c.joined {
		field.sampleMembers()
	}
	if m.own &&
		!slices.ContainsFunc(
			c.columns,
			func(column *column) bool { return !c.taken[column] && column.holdsSentences() },
		) {
		c.chooseFacts()
		return nil
	}
	if m.rating != nil && !c.isFlagged(Rating) && m.rating.holdsSentences() {
		c.give(&m.rating, nil)
	}
	c.reviseProduct()
	if err := c.reviseTexts(); err != nil {
		return err
	}
	if m.title == nil && !c.isFlagged(Title) {
		c.give(&m.title, c.first(c.siblingOf(Title), (*column).holdsWords))
	}
	m.ofHotels = c.areOfHotels()
	c.reviseRating(headless)
	c.reviseTime()
	c.chooseFacts()
	return nil
}

func (c *chooser) isFlagged(role Role) bool {
	_, flagged := c.flagged[role]
	return flagged
}

func (c *chooser) note(format string, args ...any) {
	c.m.notes = append(c.m.notes, fmt.Sprintf(format, args...))
}

// dropNotesOn takes back the advice to choose a column for a role that has one after all.
func (c *chooser) dropNotesOn(role Role) {
	c.m.notes = slices.DeleteFunc(slices.Clone(c.m.notes), func(note string) bool {
		return strings.Contains(note, "--"+string(role)+"-column")
	})
}

// give puts a column in a role, and frees the one that had it.
func (c *chooser) give(role **column, to *column) {
	c.taken[*role] = false
	*role, c.taken[to] = to, true
	if to != nil {
		for _, member := range to.members {
			c.taken[member] = true
		}
	}
}

// free returns the columns that have no role and pass all the tests.
func (c *chooser) free(tests ...func(*column) bool) (found []*column) {
	for _, candidate := range c.columns {
		if !c.taken[candidate] &&
			!slices.ContainsFunc(tests, func(test func(*column) bool) bool { return !test(candidate) }) {
			found = append(found, candidate)
		}
	}
	return found
}

func (c *chooser) first(tests ...func(*column) bool) *column { return cmp.Or(c.free(tests...)...) }

// isReviews reports whether nothing in the header gives a value to the business, the author or a parent.
func (c *column) isReviews() bool {
	return c.isAnswer || !c.isParents() && !c.namesReply() && !namesBusiness.MatchString(strings.ToLower(c.name))
}

// withGapsFilled returns the column, joined with those of the others that have values only where it has none.
func withGapsFilled(first *column, others []*column) *column {
	members := []*column{first}
	for _, other := range others {
		if other.fillsGapsOf(members...) {
			members = append(members, other)
		}
	}
	return joined(members)
}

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
		return !column.holdsLinks() && !column.mostly(func(value string) bool {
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
	signs := 0
	for _, sign := range []bool{column.endsIn("name"), column.mostly(isProperName), c.hasTwin(column)} {
		if sign {
			signs++
		}
	}
	return signs >= 2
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

func (c *chooser) reviseRating(headless bool) {
	m := &c.m
	if c.isFlagged(Rating) {
		return
	}
	rivals := c.free((*column).isReviews, func(column *column) bool {
		named := column.hasRole(Rating) || (column.mentions(Rating) || namesRating.MatchString(column.wording())) &&
			!notOneRating.MatchString(column.wording())
		return named && column.holdsRatings() && column.passesOne() && !c.isAverage(column)
	})
	slices.SortStableFunc(rivals, func(a, b *column) int { return cmp.Compare(a.ratingRank(), b.ratingRank()) })
	rival := cmp.Or(rivals...)
	// Of ratings for food and for service, neither is the review's.
	if rival != nil && rival.ratingRank() == math.MaxInt &&
		len(parts(withGapsFilled(rival, rivals[1:]))) < len(rivals) {
		rival = nil
	}

	switch {
	case m.rating == nil && rival != nil, m.rating != nil && rival != nil && c.beats(rival, m.rating):
		c.give(&m.rating, rival)
		c.dropNotesOn(Rating)
	case m.rating == nil:
		c.guessRating(headless)
		return
	case c.isAverage(m.rating) && distinct(m.rating.values)*2 <= len(m.rating.values) && len(m.rating.values) > 2:
		c.note("%q is not the rating, because all of a product's rows have the same. If it is: --rating-column %s",
			m.rating.title(), Quoted(m.rating.handle))
		c.give(&m.rating, nil)
		return
	}
	c.give(&m.rating, withGapsFilled(m.rating, slices.DeleteFunc(rivals, func(other *column) bool {
		return c.taken[other] || other.ratingRank() == math.MaxInt && len(other.values) < 2
	})))
}

// isAverage reports whether ratings have fractions, and are the same on all of a product's rows.
func (c *chooser) isAverage(ratings *column) bool {
	always, rows := ratings.follows(c.m.productCode)
	return always && rows > 0 && ratings.hasFractions()
}

// beats reports whether a rival is the review's rating, and the one with the better name only the product's.
func (c *chooser) beats(rival, named *column) bool {
	same, rows := named.follows(c.m.productCode)
	rivalIsSame, _ := rival.follows(c.m.productCode)
	if !same || rival.ratingRank() == math.MaxInt {
		return c.isAverage(named) && !rivalIsSame
	}
	// Where each product has one row, whole stars beside 4.4 are the customer's.
	return c.isAverage(named) || rows >= 2 && !rivalIsSame ||
		rival.hasRole(Rating) && named.hasFractions() && !rival.hasFractions() && named.best() == 5
}

// ratingRank is lowest for the best name: "guest_score_badge" is as good as "guest score". It is highest for one
// such as "food rating".
func (c *column) ratingRank() int {
	best, words := math.MaxInt, 0
	for _, m := range c.mentioned {
		if m.role == Rating && m.words == 1 && slices.Contains(lookUp(c.words[0]), m.meaning) {
			words++
		}
	}
	for _, m := range c.mentioned {
		if m.role == Rating && (m.words > 1 || c.hasRole(Rating) || words > 0 && m.last) {
			best = min(best, m.rank%ownRank)
		}
	}
	return best
}

// guessRating takes the only column of 1 to 5 in a file without a header. Under a name it may count anything.
func (c *chooser) guessRating(headless bool) {
	stars := c.free((*column).passesOne, func(column *column) bool {
		return !column.mentions(Votes, productCode, Author) && !column.endsIn("id", "count") && !column.countsRows() &&
			!slices.ContainsFunc(column.values, func(value string) bool {
				return len(code(value)) != 1 || value < "1" || value >= "6"
			}) &&
			slices.ContainsFunc(column.values, func(value string) bool { return value >= "3" })
	})
	if len(stars) == 1 && headless {
		c.give(&c.m.rating, stars[0])
	} else if len(stars) == 1 && distinct(stars[0].values) > 2 {
		c.note("%q holds numbers from 1 to 5. If it is the rating: --rating-column %s",
			stars[0].title(), Quoted(stars[0].handle))
	}
}

// passesOne is false for a column of 0 and 1, which are no and yes.
func (c *column) passesOne() bool {
	return slices.ContainsFunc(c.values, func(value string) bool { return value != "0" && value != "1" })
}

// best returns what the column's ratings seem to be out of.
func (c *column) best() float64 {
	var ratings field.RatingColumn
	for _, value := range c.values {
		ratings.Observe(value)
	}
	return ratings.Max(0)
}

func (c *column) countsRows() bool {
	for i, value := range c.values {
		if value != strconv.Itoa(i+1) {
			return false
		}
	}
	return true
}

// reviseTime prefers a date that is the review's own to one of a stay or a purchase, and takes the only date there is
// whatever it is called.
func (c *chooser) reviseTime() {
	m := &c.m
	if c.isFlagged(Time) {
		return
	}
	dates := c.free((*column).isReviews, (*column).holdsDates, func(column *column) bool {
		spelt := column.mostly(func(value string) bool { return strings.Trim(value, "0123456789.,") != "" })
		return !notWriting.MatchString(column.wording()) && !column.mentionsOwner() && !column.isQuestion() &&
			(column.hasRole(Time) || namesTime.MatchString(column.wording()) || column.is("ts") ||
				spelt && !column.holdsRelativeDates() && column.mostly(hasYear))
	})
	among := func(fits func(*column) bool) *column {
		return cmp.Or(slices.DeleteFunc(slices.Clone(dates), func(column *column) bool { return !fits(column) })...)
	}
	var better *column
	switch {
	case m.time == nil || m.time != m.updated && !sure(Time)(m.time) || !m.time.hasRole(Time) && m.time != m.updated ||
		len(m.time.values) > 0 && !m.time.holdsDates():
		better = cmp.Or(c.splitDate(), among((*column).mentionsReview), among(c.siblingOf(Time)))
		if m.time != nil && m.time.mentionsReview() && m.time.holdsDates() {
			better = nil
		}
	}
	if m.time == nil && better == nil && len(dates) == 1 {
		better = dates[0]
	}
	if better == nil && m.time != nil && m.time.object() == "" && m.rating.object() != "" &&
		m.rating.object() == m.texts[0].object() {
		better = among(c.siblingOf(Time))
	}
	if better != nil {
		c.give(&m.time, better)
		c.dropNotesOn(Time)
	}
	if m.time != nil && m.time != m.updated && m.time.members == nil {
		c.give(&m.time, withGapsFilled(m.time, slices.DeleteFunc(dates, func(other *column) bool {
			return c.taken[other] || !other.hasRole(Time) && !other.mentionsReview()
		})))
	}
}

func hasYear(value string) bool {
	date, err := field.Dates{Order: field.DayFirst}.Parse(value)
	if err != nil {
		date, err = field.Dates{Order: field.MonthFirst}.Parse(value)
	}
	const firstReviews = 1995 // A version such as 2.1.10 is no date either.
	return err == nil && date.At.Year() >= firstReviews &&
		(strings.Count(value, ".") < 2 || len(value) >= len("1.1.2025"))
}

// splitDate returns the date that a year, a month and perhaps a day make, or nil.
func (c *chooser) splitDate() *column {
	// The parts share the rest of their names, as in "review_year". They are no stay's or purchase's.
	stem := func(column *column) string { return strings.Join(column.words[:len(column.words)-1], "") }
	part := func(role Role, year *column) *column {
		for _, column := range c.columns {
			if (!c.taken[column] || column == c.m.time) && len(column.values) > 0 &&
				column.mentionsSuch(func(m mention) bool { return m.role == role && m.last }) &&
				(year == nil && (len(column.words) == 1 || column.mentions(Text, Time)) || year != nil && stem(column) == stem(year)) {
				return column
			}
		}
		return nil
	}
	year := part(yearPart, nil)
	if year == nil || part(monthPart, year) == nil {
		return nil
	}
	for _, parts := range [][]*column{{year, part(monthPart, year), part(dayPart, year)}, {year, part(monthPart, year)}} {
		if date := joinedDate(parts); date != nil && (len(parts) == 3 || c.m.time == nil || !c.m.time.holdsDates()) {
			return date
		}
	}
	return nil
}
