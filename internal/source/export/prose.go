package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// This file settles the text by what the columns hold. Every column of prose ends as part of the text, as something
// that is known to be no customer's review, or as a question to the user.

func (c *chooser) reviseTexts() error {
	m := &c.m
	if c.flagged[Text] != nil {
		c.give(&m.translation, c.first((*column).isTranslation, (*column).holdsSentences, (*column).isReviews,
			func(other *column) bool {
				together, _ := other.beside(m.texts...)
				return together > 0 && !other.isAboutSomethingElse() && !other.copies(m.texts...) &&
					!slices.ContainsFunc(m.texts, (*column).isTranslation)
			}))
		return nil
	}
	if m.textIsGuessed {
		c.taken[m.texts[0]], m.texts = false, nil
	}
	c.swapWithTitle()
	named, others := m.texts, c.freeProse()
	m.texts = c.besideTheRating(c.withoutNonReviews(slices.Concat(named, others)))
	others = slices.DeleteFunc(others, func(other *column) bool { return !slices.Contains(m.texts, other) })
	m.texts = slices.DeleteFunc(m.texts, func(text *column) bool { return slices.Contains(others, text) })
	for _, dropped := range named {
		c.taken[dropped] = slices.Contains(m.texts, dropped)
	}

	// What is called the customer's comes first, and then the longest. The first is the text if there is none yet.
	slices.SortStableFunc(others, func(a, b *column) int {
		return cmp.Or(firstIf(!a.isTranslation(), !b.isTranslation()), firstIf(a.namesText(), b.namesText()),
			firstIf(a.isPlainlyProse(), b.isPlainlyProse()), firstIf(a.hintsAtText(), b.hintsAtText()),
			b.size()-a.size())
	})
	var unclear []*column
	for _, other := range others {
		if !c.place(other) && other.isPlainlyProse() {
			unclear = append(unclear, other)
		}
	}
	switch {
	case len(m.texts) == 0:
		return c.noText()
	case unclear != nil:
		return c.whichText(unclear)
	}
	m.own = m.own && slices.Equal(m.texts, named)
	return nil
}

// swapWithTitle takes a "summary" for the text if it is the only prose, and a "review" of a few choices for its title.
func (c *chooser) swapWithTitle() {
	m := &c.m
	if m.title == nil || c.isFlagged(Title) || m.own || !m.title.isPlainlyProse() || m.title.repeatsChoices() {
		return
	}
	switch {
	case len(m.texts) == 0 && c.freeProse() == nil:
		m.texts, m.title = []*column{m.title}, nil
	case len(m.texts) == 1 && m.texts[0].repeatsChoices() && m.title.size() > m.texts[0].size():
		m.texts[0], m.title = m.title, m.texts[0]
	}
}

// firstIf orders what has a quality before what lacks it.
func firstIf(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// freeProse returns the columns without a role that may hold what customers wrote.
func (c *chooser) freeProse() (found []*column) {
	for _, column := range c.columns {
		halves := column.mentions(liked, disliked) && column.endsInText() && !column.holdsVotes()
		isHeading := column.surely(Text) && column.mentionsReview() && singles(column.values)*2 > len(column.values)
		switch {
		case c.taken[column] || column.isParents() || !column.holdsWords() && !column.holdsSentences() ||
			column.holdsDates():
		case !column.holdsSentences() && !isHeading && (!halves && (!column.endsInText() && !column.isQuestion() || len(c.m.texts) > 0) ||
			!slices.ContainsFunc(column.values, func(value string) bool { return strings.Contains(value, " ") })):
		case c.isBusinesses(column):
			if !column.namesReply() && !column.soundsLikeReplies() && column.isPlainlyProse() {
				c.note("%q is taken for the business's own words. If it is not, add it to the --text-column",
					column.title())
			}
		case !column.isAboutSomethingElse():
			found = append(found, column)
		}
	}
	return found
}

// withoutNonReviews drops the columns whose values are choices, replies or the same for all of a product's reviews.
// One that is surely called the text stays unless there is something better.
func (c *chooser) withoutNonReviews(columns []*column) []*column {
	ofProduct := func(column *column) bool {
		always, rows := column.follows(c.m.productCode)
		return always && rows >= 2
	}
	anyFresh := slices.ContainsFunc(columns, func(column *column) bool {
		return column.holdsSentences() && !column.repeatsChoices() && !ofProduct(column) && !column.soundsLikeReplies()
	})
	return slices.DeleteFunc(slices.Clone(columns), func(column *column) bool {
		stops := column.mostly(endsInStop)
		switch {
		case column.surely(Text) && !anyFresh:
			return false
		case column.surely(Text):
			return len(column.values) > 0 && !column.holdsWords() || column.repeatsChoices() && !stops ||
				len(column.values) > 1 && !column.is("text") && !column.mentionsReview() && column.soundsLikeReplies()
		case column.mentions(liked) || column.mentions(disliked):
			return column.repeatsChoices() && !stops && anyFresh
		}
		return anyFresh && !column.isQuestion() && column.soundsLikeReplies() ||
			(ofProduct(column) || column.repeatsChoices()) && (!stops || anyFresh)
	})
}

// besideTheRating keeps, where nothing is called the text and the rating is in an object that also has prose, only
// that prose. In a help desk's export, it is the remark on the help and not the request for it.
func (c *chooser) besideTheRating(columns []*column) []*column {
	if c.m.rating.object() == "" || c.m.rating.isAnswer ||
		slices.ContainsFunc(columns, func(column *column) bool { return column.surely(Text) || column.isQuestion() }) {
		return columns
	}
	beside := func(column *column) bool { return strings.HasPrefix(column.name, c.m.rating.object()) }
	if !slices.ContainsFunc(columns, beside) {
		return columns
	}
	return slices.DeleteFunc(columns, func(column *column) bool {
		if !beside(column) {
			c.note("%q is not beside the rating, so it is not the review. If it is, add it to the --text-column",
				column.title())
		}
		return !beside(column)
	})
}

// place gives a column of prose its part in the text. It is false where that is not clear.
func (c *chooser) place(other *column) bool {
	m := &c.m
	_, alone := other.beside(m.texts...)
	switch {
	case len(m.texts) == 0:
		// With neither a rating nor a date, a "description" is more likely a catalogue's.
		if other.hasRole(Text) && !other.namesText() && m.rating == nil && m.time == nil {
			return true
		}
		c.addText(other)
	case other.fillsGapsOf(m.texts...) && (other.namesText() || other.isPlainlyProse() || other.hasRole(Text) ||
		other.object() != "" && other.object() == m.texts[0].object()):
		c.addText(other)
	case m.translation == nil && !other.copies(m.texts...) &&
		(other.isTranslation() || m.texts[0].mentionsWord("original") && other.mentions(Text)):
		m.translation = other
	case other.copies(slices.Concat(m.texts, []*column{m.title})...), other.isTranslation(),
		other.mentionsWord("original") && other.mentions(Text):
		if alone == 0 {
			return true
		}
		m.spareTexts = append(m.spareTexts, other)
	case m.texts[0].copies(other): // It is only the start of the other.
		m.spareTexts, m.texts[0] = append(m.spareTexts, m.texts[0]), other
	case c.belongsToAnotherThing(other):
		c.note(
			"%q has a date or a link of its own, so it is no part of the review. If it is, add it to the --text-column",
			other.title(),
		)
		return true
	case other.surely(Text) && m.texts[0].surely(Text):
		// A "comment" beside a "review" may be anybody's, and a short "description" above it is its heading.
		const headingBytes = 50
		if m.title != nil || c.isFlagged(Title) || other.size() > headingBytes*len(other.values) ||
			other.mostly(endsInStop) {
			return false
		}
		m.title = other
	case m.title == nil && !c.isFlagged(Title) && other.mentionsSuch(func(m mention) bool { return m.last && m.role == Title }):
		m.title = other
	case other.namesText() && (other.isPlainlyProse() || other.endsInText() || other.isQuestion() ||
		other.mentions(liked, disliked)):
		c.addText(other)
	default:
		return false
	}
	c.taken[other] = true
	return true
}

// belongsToAnotherThing reports whether prose is in an object with its own date or link, such as a photo or a note.
func (c *chooser) belongsToAnotherThing(prose *column) bool {
	return prose.object() != "" && !prose.isAnswer && !prose.mentions(liked, disliked) &&
		!strings.HasPrefix(
			c.m.texts[0].name,
			prose.object(),
		) && slices.ContainsFunc(c.columns, func(other *column) bool {
		return strings.HasPrefix(other.name, prose.object()) && (other.holdsDates() || other.holdsLinks())
	})
}

// addText puts a column among the texts in the file's order, but after one that is called the text,
// and praise before complaints.
func (c *chooser) addText(added *column) {
	at := slices.IndexFunc(c.m.texts, func(text *column) bool {
		if added.mentions(liked) && text.mentions(disliked) || added.mentions(disliked) && text.mentions(liked) {
			return added.mentions(liked)
		}
		return text.index > added.index && !text.surely(Text)
	})
	if at < 0 {
		at = len(c.m.texts)
	}
	c.m.texts = slices.Insert(c.m.texts, at, added)
}

// whichText asks about the columns of prose that would be left out.
func (c *chooser) whichText(unclear []*column) error {
	texts := c.m.texts
	answer := func(label string, columns ...*column) Answer {
		return Answer{label, map[Role][]string{Text: handles(columns...)}}
	}
	err := AmbiguousError{
		Question: fmt.Sprintf("%s may also hold what customers wrote, beside %s. Which is the review?",
			quotedList(unclear), quotedList(texts)),
		Columns: shown(slices.Concat(texts, unclear)),
		Answers: []Answer{
			answer("All of them, joined", slices.Concat(texts, unclear)...),
			answer("Only "+quotedList(texts), texts...),
		},
	}
	for _, other := range unclear[:min(len(unclear), 3)] {
		if !texts[0].surely(Text) || other.surely(Text) {
			err.Answers = append(err.Answers, answer("Only "+quotedList([]*column{other}), other))
		}
	}
	return err
}

// NoTextError is the fault of a file in which no column holds what customers wrote.
type NoTextError struct {
	found string
	// Likeliest is the column with the most words, ready to be typed, or "" if there is none.
	Likeliest string
	// Columns are all of the file's.
	Columns []Column
}

func (e NoTextError) Error() string {
	return fmt.Sprintf("no column looks like review text (found: %s)", e.found)
}

func (c *chooser) noText() error {
	err := NoTextError{found: list(c.columns), Columns: shown(c.columns)}
	likeliest := c.longest(func(column *column) bool {
		return !column.holdsDates() && !column.isParents() && !column.isAboutSomethingElse()
	})
	if likeliest != nil {
		err.Likeliest = Quoted(likeliest.handle)
	}
	return err
}
