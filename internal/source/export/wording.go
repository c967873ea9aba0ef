package export

import (
	"cmp"
	"errors"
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
	notCustomers = regexp.MustCompile(
		`repl(y|ies|ied)|respon[sd]|answer|antwort|réponse|respuesta|risposta|owner|seller|vendor|merchant|developer|` +
			`admin|manage|staff|agent|moderat|internal|company|business|store|shop|host|public|private`,
	)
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
func (c *chooser) chooseTexts() error {
	m := &c.m
	m.texts = c.flagged[Text]
	if m.texts != nil {
		return nil
	}
	wordsOrNothing := func(column *column) bool { return len(column.values) == 0 || column.holdsWords() }
	main := c.pick(Text, func(column *column) bool {
		return sure(Text)(column) && (column.is("text") || wordsOrNothing(column))
	})
	pro, con := c.pick(liked, wordsOrNothing), c.pick(disliked, wordsOrNothing)
	m.twoSided = pro != nil && con != nil && !strings.Contains(pro.wording(), "pros")
	m.texts = slices.DeleteFunc([]*column{main, pro, con}, func(column *column) bool { return column == nil })

	var worded []*column
	for _, column := range c.columns {
		wording := column.wording()
		switch {
		case c.taken[column] || asksOtherwise.MatchString(wording) || strings.HasPrefix(column.name, "parent."):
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
		return c.noText()
	}
	return nil
}

// NoTextError is the fault of a file in which no column is clearly the review's text.
type NoTextError struct {
	found string
	// Likeliest is the column with the longest text, ready to be typed, or "" if there is none.
	Likeliest string
	// Columns are all of the file's.
	Columns []Column
}

func (e NoTextError) Error() string {
	return fmt.Sprintf("no column looks like review text (found: %s)", e.found)
}

func (c *chooser) noText() error {
	if len(c.columns) == 0 {
		return errors.New("no row can be read")
	}
	err, longest := NoTextError{found: list(c.columns), Columns: shown(c.columns)}, 0
	for _, column := range c.columns {
		size := len(strings.Join(column.values, ""))
		if _, maybe := column.meaning(Text); size > longest && (maybe || column.meanings == nil) &&
			column.holdsWords() &&
			!notCustomers.MatchString(strings.ToLower(column.name)) {
			err.Likeliest, longest = Quoted(cmp.Or(column.name, strconv.Itoa(column.index+1))), size
		}
	}
	return err
}

// byWording returns the free columns whose header has some words and not others, and whose values fit.
func (c *chooser) byWording(has, hasNot *regexp.Regexp, fits func(*column) bool) (found []*column) {
	for _, column := range c.columns {
		wording := column.wording()
		other := !strings.Contains(wording, "?") &&
			(hasNot.MatchString(wording) || notCustomers.MatchString(strings.ToLower(column.name)))
		if !c.taken[column] && has.MatchString(wording) && !other && !strings.HasPrefix(column.name, "parent.") &&
			fits(column) {
			found = append(found, column)
		}
	}
	return found
}

// ratingByWording takes the only rating, or the overall one. Of ratings for food and for service it takes neither.
func (c *chooser) ratingByWording() *column {
	if _, flagged := c.flagged[Rating]; flagged {
		return nil
	}
	all := c.byWording(namesRating, notOneRating, func(column *column) bool { // 0 and 1 alone are no and yes.
		return column.holdsRatings() && slices.ContainsFunc(column.values, func(value string) bool {
			return value != "0" && value != "1"
		})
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
	if _, flagged := c.flagged[Time]; flagged {
		return nil
	}
	found := c.byWording(namesTime, notWriting, (*column).holdsDates)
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
	if m.twoSided && !strings.Contains(wording, "star") || strings.Contains(wording, "nps") ||
		strings.HasPrefix(plain(source), "booking") {
		return 10
	}
	return 0
}
