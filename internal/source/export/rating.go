package export

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"opine/internal/source/field"
)

func (c *chooser) weighRating(column *column) evidence {
	hint, _ := c.hintAt(column, Rating)
	switch {
	case column.isParents() || column.holdsSentences() || hint > unnamed && c.isAverage(column):
		return refuted
	case hint == unnamed && c.holdsStars(column):
		return telling
	case column.hasRole(Rating) && c.seemsTheProducts(column):
		return weak
	}
	return c.weighAsRating(column)
}

// weighAsRating looks at no other column. Of several ratings, the overall one is the review's, and the likelihood of
// recommending only if there is no other.
func (c *chooser) weighAsRating(column *column) evidence {
	switch {
	case column.holdsThumbs():
		return refuted
	case !column.holdsRatings():
		return silent
	// Joining two tables leaves stars_x and stars_y, of which the business's has half stars.
	case c.starsAreClass && column.is("stars"), column.is("starsx") && column.hasFractions():
		return weak
	case column.hasRole(Rating):
		return fitting
	case !column.passesOne():
		return refuted
	case strings.Contains(column.wording(), "overall") && (column.has(Rating) || column.mentions(Rating)):
		return telling
	case field.NamesNPS.MatchString(column.wording()) && slices.ContainsFunc(c.rivalsOf(column), isNoNPS):
		return weak
	}
	return fitting
}

func isNoNPS(c *column) bool { return !field.NamesNPS.MatchString(c.wording()) }

// rivalsOf returns the other columns of ratings whose headers hint at that.
func (c *chooser) rivalsOf(ratings *column) []*column {
	return c.free(func(other *column) bool {
		hint, _ := c.hintAt(other, Rating)
		return other != ratings && hint >= worded && !other.isParents() && other.holdsRatings() && other.passesOne()
	})
}

// isAverage reports whether ratings have fractions, and are the same on all of a product's rows. Two customers may
// well agree, so it takes more rows than that, or a rival.
func (c *chooser) isAverage(ratings *column) bool {
	always, rows := ratings.asRatings().follows(c.m.productCode)
	return always && rows > 0 && ratings.hasFractions() && (len(ratings.values) > 2 &&
		distinct(ratings.values)*2 <= len(ratings.values) || slices.ContainsFunc(c.rivalsOf(ratings), c.varies))
}

// varies reports whether a column's values differ within a product.
func (c *chooser) varies(column *column) bool {
	always, _ := column.follows(c.m.productCode)
	return !always
}

// asRatings spells each rating in one way, and leaves out what is none.
func (c *column) asRatings() *column {
	return &column{cells: mapped(c.cells, func(cell string) string {
		if rating, _ := (field.Scale{Max: 100}).Parse(cell); rating.Rated() {
			return strconv.FormatFloat(rating.Value, 'f', -1, 64)
		}
		return ""
	})}
}

// seemsTheProducts reports whether ratings never vary within a product, where a rival's do. Where each product has
// one row, 4.4 beside whole stars is the product's.
func (c *chooser) seemsTheProducts(ratings *column) bool {
	always, rows := ratings.asRatings().follows(c.m.productCode)
	return always && slices.ContainsFunc(c.rivalsOf(ratings), func(rival *column) bool {
		return rows >= 2 && c.varies(rival) ||
			ratings.hasFractions() && !rival.hasFractions() && ratings.best() == 5
	})
}

// holdsStars reports whether numbers from 1 to 5 are ratings, whatever they are called. Ratings lean to the top, and
// counts of nights or of items to the bottom.
func (c *chooser) holdsStars(column *column) bool {
	const lowestMean = 2.75
	mean, within := column.meanStars()
	return within && (c.headless || !c.messages && distinct(column.values) > 1 && mean >= lowestMean)
}

// meanStars reports whether the values are whole numbers from 1 to 5, but for a stray word or a total below them.
func (c *column) meanStars() (mean float64, within bool) {
	sum, count := 0.0, 0.0
	for _, value := range c.values {
		rating, _ := field.Scale{}.Parse(value) // What is no rating is none.
		if rating.Rated() && rating.Value == math.Trunc(rating.Value) {
			sum, count = sum+rating.Value, count+1
		} else if _, err := strconv.ParseFloat(value, 64); err == nil && value != c.values[len(c.values)-1] &&
			unicode.IsDigit(rune(value[0])) {
			return 0, false
		}
	}
	const strays = 20
	return sum / count, sum > count && float64(len(c.values))-count <= max(min(count-1, 1), count/strays) &&
		c.name != "" &&
		!c.countsRows() &&
		!c.mentions(Votes, productCode, Author, trait, datePart)
}

// explainRating says where the values have decided, or could not.
func (c *chooser) explainRating() {
	if c.isFlagged(Rating) {
		return
	}
	if rating := c.m.rating; rating != nil {
		if hint, _ := c.hintAt(rating, Rating); hint == unnamed && !c.headless {
			c.note("%q is the rating, by its values from 1 to 5. If it is not: --rating-column none", rating.title())
		}
		return
	}
	for _, column := range c.free() {
		_, within := column.meanStars()
		switch hint, _ := c.hintAt(column, Rating); {
		case hint == named && c.isAverage(column):
			c.note("%q is not the rating, because all of a product's rows have the same. If it is: --rating-column %s",
				column.title(), Quoted(column.handle))
		case hint == unnamed && distinct(column.values) > 2 && within && !c.holdsStars(column):
			c.note("%q is not the rating, because its numbers are mostly low. If it is: --rating-column %s",
				column.title(), Quoted(column.handle))
		}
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

// hasHalves reports whether the text is what the customer liked and what they did not.
func (c *chooser) hasHalves() bool {
	has := func(role Role) bool {
		return slices.ContainsFunc(c.m.texts, func(text *column) bool { return text.mentions(role) })
	}
	return has(liked) && has(disliked)
}

var statesScale = regexp.MustCompile(
	`(?:\b[01]\s*(?:\([^)]*\)\s*)?(?:-|–|to|bis|à|a)\s*|out of |/\s*)(5|6|7|10|20|100)\b`)

// likelyScale returns what the header, the layout or the source's name says that ratings are out of, or 0.
func (m *mapping) likelyScale(source string) float64 {
	wording := m.rating.wording()
	if match := statesScale.FindStringSubmatch(wording); match != nil {
		best, _ := strconv.ParseFloat(match[1], 64) // It is digits.
		return best
	}
	if m.ofHotels && !strings.Contains(wording, "star") || strings.Contains(wording, "nps") ||
		strings.HasPrefix(plain(source), "booking") {
		return 10
	}
	return 0
}
