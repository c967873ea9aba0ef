package export

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"opine/internal/source/field"
)

// Where no name is known, as in a survey, the words of a header and the values under it decide.
var (
	asksForWords = regexp.MustCompile(
		`\?|tell us|describe|explain|share your|in your own words|open-ended|anything else|thoughts|suggestions`)
	namesText = regexp.MustCompile(`review|comment|feedback|opinion|text|kommentar|avis|reseña|improve|reason`)
	// asksOtherwise is a question with a list of answers, or about the person.
	asksOtherwise = regexp.MustCompile(`\b(name|e-?mail|address|phone|job|role|occupation|hear about|` +
		`how (likely|satisfied|often|many|long|old))\b|` +
		`(^|[\d.:] )(which|when|where|who)\b`)
	namesBusiness = regexp.MustCompile(`owner|seller|vendor|merchant|developer|admin|manage|staff|agent|moderat|` +
		`internal|company|business|store|shop|host|public|private`)
	notCustomers = regexp.MustCompile(
		`repl(y|ies|ied)|respon[sd]|answer|antwort|réponse|respuesta|risposta|` + namesBusiness.String())
	notOriginal = regexp.MustCompile(
		`translat|clean|process|title|summary|reviewer|context|tag|topic|keyword|date|product.?desc`)

	namesRating = regexp.MustCompile(`rating|\brate\b|stars?\b|score|satisf|recommend\b|\bnps\b|scale|` +
		`bewert|zufrieden|empfehl|\bnote[rz]?\b|calific|valut`)
	notOneRating = regexp.MustCompile(`average|avg|mean|count|total|number|num_|helpful|vote|` +
		`sentiment|confidence|trust|max|hotel.?star|group|captcha|id$`)
	statesScale = regexp.MustCompile(
		`(?:\b[01]\s*(?:\([^)]*\)\s*)?(?:-|–|to|bis|à|a)\s*|out of |/\s*)(5|6|7|10|20|100)\b`)

	namesTime  = regexp.MustCompile(`date|datum|fecha|time|created|submitted|posted|published`)
	notWriting = regexp.MustCompile(`updat|modif|edit|scrap|crawl|export|fetch|import|order|` +
		`purchas|deliver|birth|join|since|check|seen|added|releas|parent`)
)

// chooseTexts takes the column with the best name for a review's text, and after it whatever else
// the customer wrote: what they liked and disliked, and their answers to open questions.
func (c *chooser) chooseTexts() {
	m := &c.m
	m.texts = c.flagged[Text]
	if m.texts != nil {
		return
	}
	wordsOrNothing := func(column *column) bool { return len(column.values) == 0 || column.holdsWords() }
	main := c.pick(Text, func(column *column) bool {
		return sure(Text)(column) && (column.is("text") || wordsOrNothing(column))
	})
	pro, con := c.pick(liked, wordsOrNothing), c.pick(disliked, wordsOrNothing)
	m.texts = slices.DeleteFunc([]*column{main, pro, con}, func(column *column) bool { return column == nil })

	var worded []*column
	for _, column := range c.columns {
		wording := column.wording()
		switch {
		case c.taken[column] || asksOtherwise.MatchString(wording) || column.isParents():
		case (!asksForWords.MatchString(wording) || len(strings.Fields(wording)) < 4) &&
			notCustomers.MatchString(strings.ToLower(column.name)):
		case asksForWords.MatchString(wording) &&
			(column.holdsProse() || strings.Contains(wording, "open-ended") && column.holdsWords()):
			m.texts, c.taken[column] = append(m.texts, column), true
		case (namesText.MatchString(wording) || len(strings.Fields(wording)) >= 5) &&
			!notOriginal.MatchString(wording) && column.holdsProse():
			worded = append(worded, column)
		}
	}
	if len(m.texts) == 0 && len(worded) == 1 {
		m.texts, c.taken[worded[0]] = worded, true
	}
	if len(m.texts) == 0 && len(worded) == 0 && slices.ContainsFunc(c.candidates(Rating), (*column).holdsRatings) {
		if doubtful := c.pick(Text, (*column).holdsProse); doubtful != nil {
			m.texts = []*column{doubtful}
		}
	}
	if len(m.texts) == 0 {
		guess := cmp.Or(c.longest(func(*column) bool { return true }), noColumn(c.columns))
		m.texts, m.textIsGuessed, c.taken[guess] = []*column{guess}, true, true
	}
}

// longest returns the column with the most words that nothing shows to be something else than the text, or nil.
func (c *chooser) longest(fits func(*column) bool) (found *column) {
	for _, column := range c.columns {
		if (column.hasRole(Text) || column.meanings == nil) && (found == nil || column.size() > found.size()) &&
			column.holdsWords() && !notCustomers.MatchString(strings.ToLower(column.name)) && fits(column) {
			found = column
		}
	}
	return found
}

// byWording returns the free columns that fit, unless their header has some words.
func (c *chooser) byWording(hasNot *regexp.Regexp, fits func(*column) bool) (found []*column) {
	for _, column := range c.columns {
		wording := column.wording()
		other := !strings.Contains(wording, "?") && !column.isAnswer &&
			(hasNot.MatchString(wording) || notCustomers.MatchString(strings.ToLower(column.name)))
		if !c.taken[column] && !other && !column.isParents() && fits(column) {
			found = append(found, column)
		}
	}
	return found
}

// ratingByWording takes the only rating, or the overall one. Of ratings for food and for service it takes neither.
func (c *chooser) ratingByWording() *column {
	if c.isFlagged(Rating) {
		return nil
	}
	all := c.byWording(notOneRating, func(column *column) bool {
		return namesRating.MatchString(column.wording()) && column.holdsRatings() && column.passesOne()
	})
	for _, passedOver := range []func(*column) bool{
		func(*column) bool { return false },
		func(column *column) bool { return !strings.Contains(column.wording(), "overall") },
		func(column *column) bool { return field.NamesNPS.MatchString(column.wording()) },
	} {
		if left := slices.DeleteFunc(slices.Clone(all), passedOver); len(left) == 1 {
			c.taken[left[0]] = true
			return left[0]
		}
	}
	if len(all) > 1 {
		c.m.notes = append(c.m.notes,
			fmt.Sprintf("Several columns hold ratings (%s). Choose one with --rating-column", list(all)))
	}
	return nil
}

func (c *chooser) timeByWording() *column {
	if c.isFlagged(Time) {
		return nil
	}
	found := c.byWording(notWriting, func(column *column) bool {
		return namesTime.MatchString(column.wording()) && column.holdsDates()
	})
	if len(found) > 1 {
		c.m.notes = append(c.m.notes,
			fmt.Sprintf("Several columns hold dates (%s). Choose one with --time-column", list(found)))
	}
	if len(found) != 1 {
		return nil
	}
	c.taken[found[0]] = true
	return found[0]
}

var (
	statesDayFirst   = regexp.MustCompile(`\b(dd?|tt|jj)[./-]mm?[./-]`)
	statesMonthFirst = regexp.MustCompile(`\bmm?[./-]dd?[./-]y`)
)

// statedOrder returns the order that a header such as "Date (DD/MM/YYYY)" gives, or "".
func (m *mapping) statedOrder() field.Order {
	switch {
	case m.time == nil:
	case statesDayFirst.MatchString(m.time.wording()):
		return field.DayFirst
	case statesMonthFirst.MatchString(m.time.wording()):
		return field.MonthFirst
	}
	return ""
}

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
