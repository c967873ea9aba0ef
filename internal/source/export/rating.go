package export

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"opine/internal/source/field"
)

// reviseRating passes over a product's average for the customer's own rating.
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
		c.guessRating(headless)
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
	return slices.ContainsFunc(c.values, func(value string) bool { return code(value) != "0" && code(value) != "1" })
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
