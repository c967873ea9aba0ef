package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A review's text may take several columns. Every column of prose ends as part of it, as something that is known to
// be no customer's review, or as a question to the user.

func (c *chooser) chooseTexts() error {
	m := &c.m
	if m.texts = c.flagged[Text]; m.texts != nil {
		m.translation = cmp.Or(c.free((*column).isTranslation, (*column).holdsSentences, func(other *column) bool {
			together, _ := other.beside(m.texts...)
			return together > 0 && c.weighText(other) != refuted && !other.copies(m.texts...) &&
				!slices.ContainsFunc(m.texts, (*column).isTranslation)
		})...)
		c.take(m.translation)
		return nil
	}
	m.title = c.choose(Title, weighTitle)
	main := c.choose(Text, weighAsText)
	m.textIsGuessed = main == nil
	if main != nil {
		m.texts = []*column{main}
	}
	hasText := main != nil || c.free((*column).isAskedFor) != nil
	others := c.free(func(column *column) bool {
		e := c.weighText(column)
		return e == telling || e == fitting && (!hasText || column.mentions(liked, disliked))
	})
	c.swapWithTitle(others)
	kept := c.besideTheRating(c.withoutNonReviews(slices.Concat(m.texts, others)))
	isDropped := func(column *column) bool { return !slices.Contains(kept, column) }
	m.texts, others = slices.DeleteFunc(m.texts, isDropped), slices.DeleteFunc(others, isDropped)
	c.taken[main] = slices.Contains(m.texts, main) || main == m.title

	// What is called the customer's comes first, and then the longest. The first is the text if there is none yet.
	slices.SortStableFunc(others, func(a, b *column) int {
		return cmp.Or(firstIf(!a.isTranslation(), !b.isTranslation()), firstIf(a.isAskedFor(), b.isAskedFor()),
			firstIf(a.namesText(), b.namesText()), firstIf(a.isPlainlyProse(), b.isPlainlyProse()),
			firstIf(a.hintsAtText(), b.hintsAtText()), b.size()-a.size())
	})
	unclear := slices.DeleteFunc(others, func(other *column) bool { return c.place(other) || !other.isPlainlyProse() })
	switch {
	case len(m.texts) == 0:
		return c.noText()
	case len(unclear) > 0:
		return c.whichText(unclear)
	}
	m.textIsGuessed = m.textIsGuessed && !m.texts[0].namesText()
	return nil
}

// weighAsText is for a column that is called the text, which may well be one word long.
func weighAsText(c *column) evidence {
	return where(func(c *column) bool {
		return c.surely(Text, liked, disliked) && (isOwn(c, Text) || len(c.values) == 0 || c.holdsWords())
	})(c)
}

// weighText is for any other. A few words fit where the header asks for them.
func (c *chooser) weighText(column *column) evidence {
	switch {
	case column.surely(liked, disliked) && weighAsText(column) != refuted:
		return telling
	case column.isParents() || !column.holdsWords() && !column.holdsSentences() || column.holdsDates() ||
		column.isAboutSomethingElse():
		return refuted
	case c.isBusinesses(column):
		if !column.namesReply() && !column.soundsLikeReplies() && column.isPlainlyProse() && !c.isFlagged(Text) {
			c.note(
				"%q is taken for the business's own words. If it is not, add it to the --text-column",
				column.title(),
			)
		}
		return refuted
	case column.holdsSentences(), column.isAskedFor(),
		column.surely(Text) && column.mentionsReview() && singles(column.values)*2 > len(column.values):
		return telling
	case (column.endsInText() || column.isQuestion()) && !column.holdsVotes() &&
		slices.ContainsFunc(column.values, func(value string) bool { return strings.Contains(value, " ") }):
		return fitting
	}
	return refuted
}

// isAskedFor reports whether the column is one half of a review, or the answer to an open question.
func (c *column) isAskedFor() bool {
	return c.surely(liked, disliked) || c.has(openQuestion) && !c.has(closedQuestion) &&
		(c.isQuestion() || !c.has(business, Reply, answer)) &&
		(c.holdsProse() || strings.Contains(c.wording(), "open-ended") && c.holdsWords())
}

// namesText reports whether the header says that its words are the customer's: it asks for them, names a text or
// one half of it, or names a rating, of which they are then the reason.
func (c *column) namesText() bool {
	return c.mentions(Text, liked, disliked, Rating) || c.asks() || c.has(openQuestion)
}

func (c *column) asks() bool { return c.isQuestion() || len(strings.Fields(c.wording())) >= 5 }

// hintsAtText reports whether the header has any name for a text in it, even one such as "description".
func (c *column) hintsAtText() bool {
	return slices.ContainsFunc(c.mentioned, func(m mention) bool { return m.role == Text })
}

func (c *column) endsInText() bool { return c.endsIn(Text, liked, disliked) }

func (c *column) isTranslation() bool { return !c.isQuestion() && c.mentions(translation) }

// isAboutSomethingElse reports whether the header gives the words to the product or the author, as
// "product_description" and "user_bio" do, or asks for something that is no opinion.
func (c *column) isAboutSomethingElse() bool {
	switch {
	case c.endsInText():
		return false
	case c.asks():
		return c.has(closedQuestion) && !c.isPlainlyProse()
	case c.isLabel() || c.has(closedQuestion):
		return true
	}
	return !c.mentions(Text, liked, disliked) && (c.mentions(Product, productCode, Author) && c.hintsAtText() ||
		c.mentions(Product, productCode, Author, trait) && !c.isPlainlyProse())
}

// isBusinesses reports whether a column holds the business's own words. A bare "response" or "answer" does only
// beside another text, since in a survey it is the customer's.
func (c *chooser) isBusinesses(words *column) bool {
	switch {
	case words.isQuestion():
		return !words.isAnswer && words.namesReply() && words.soundsLikeReplies()
	case words.namesReply(), words.soundsLikeReplies() && (len(c.m.texts) > 0 || !words.namesText()):
		return true
	case words.has(business): // Unless it is "advice to management", a "store review" or "private feedback".
		party := stems[business].FindString(strings.ToLower(words.name))
		isAddressed := len(words.words) > 2 && !words.endsInText() && words.mentions(Text)
		alike := 0 // As "staff comment" is to "room comment" and "food comment".
		for _, other := range c.columns {
			if other.endsInText() && words.endsInText() && other.meanings == nil && !other.has(business, Reply) {
				alike++
			}
		}
		return !isAddressed && alike < 2 && !words.mentionsReview() && party != "public" && party != "private"
	}
	return words.has(answer) && len(c.m.texts) > 0 && !words.mentions(Author) &&
		!strings.ContainsAny(words.name, "0123456789") && (len(words.words) == 1 || words.endsInText() ||
		words.object() != c.m.texts[0].object())
}

// swapWithTitle takes a "summary" for the text if it is the only prose, and a "review" of a few choices for its title.
func (c *chooser) swapWithTitle(others []*column) {
	m := &c.m
	if m.title == nil || c.isFlagged(Title) || !m.title.isPlainlyProse() || m.title.repeatsChoices() {
		return
	}
	switch {
	case len(m.texts)+len(others) == 0:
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
				len(column.values) > 1 && !isOwn(column, Text) && !column.mentionsReview() && column.soundsLikeReplies()
		case column.mentions(liked, disliked):
			return column.repeatsChoices() && !stops && anyFresh
		}
		return anyFresh && !column.isQuestion() && column.soundsLikeReplies() ||
			(ofProduct(column) || column.repeatsChoices()) && (!stops || anyFresh)
	})
}

// besideTheRating keeps, where nothing is called the text and the rating is in an object that also has prose, only
// that prose. In a help desk's export, it is the remark on the help and not the request for it.
func (c *chooser) besideTheRating(columns []*column) []*column {
	if c.stars.object() == "" || c.stars.isAnswer ||
		slices.ContainsFunc(columns, func(column *column) bool { return column.surely(Text) || column.isQuestion() }) {
		return columns
	}
	beside := func(column *column) bool { return strings.HasPrefix(column.name, c.stars.object()) }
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
	isOriginal := func(c *column) bool { return slices.Contains(c.words, "original") && other.mentions(Text) }
	switch {
	case len(m.texts) == 0:
		// With neither a rating nor a date, a "description" is more likely a catalogue's.
		if other.hasRole(Text) && !other.namesText() && c.stars == nil &&
			!slices.ContainsFunc(c.columns, (*column).holdsSpeltDates) {
			return true
		}
		c.addText(other)
	case other.isAskedFor(), other.fillsGapsOf(m.texts...) && (other.namesText() || other.isPlainlyProse() ||
		other.hasRole(Text) || other.object() != "" && other.object() == m.texts[0].object()):
		c.addText(other)
	case m.translation == nil && !other.copies(m.texts...) && (other.isTranslation() || isOriginal(m.texts[0])):
		m.translation = other
	case other.copies(slices.Concat(m.texts, []*column{m.title})...), other.isTranslation(), isOriginal(other):
		if alone == 0 {
			return true
		}
		m.spareTexts = append(m.spareTexts, other)
	case m.texts[0].copies(other): // It is only the start of the other.
		m.spareTexts, m.texts[0] = append(m.spareTexts, m.texts[0]), other
	case c.belongsToAnotherThing(other):
		c.note("%q has a date or a link of its own, so it is no part of the review. "+
			"If it is, add it to the --text-column", other.title())
		return true
	case m.title == nil && !c.isFlagged(Title) && (other.endsIn(Title) || other.surely(Text) && other.holdsHeadings()):
		m.title = other
	case other.surely(Text) && m.texts[0].surely(Text): // A "comment" beside a "review" may be anybody's.
		return false
	case other.namesText() && (other.isPlainlyProse() || other.endsInText() || other.isQuestion() ||
		other.mentions(liked, disliked)):
		c.addText(other)
	default:
		return false
	}
	c.take(other)
	return true
}

func (c *column) holdsHeadings() bool {
	const headingBytes = 50
	return c.size() <= headingBytes*len(c.values) && !c.mostly(endsInStop)
}

func (c *column) holdsSpeltDates() bool { return c.mostly(isSpeltDate) || c.hasRole(Time) }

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

// longest returns the column with the most words that nothing shows to be something else than the text, or nil.
func (c *chooser) longest(fits func(*column) bool) (found *column) {
	for _, column := range c.columns {
		if (column.hasRole(Text) || column.meanings == nil) && (found == nil || column.size() > found.size()) &&
			column.holdsWords() && !column.has(business, Reply, answer) && fits(column) {
			found = column
		}
	}
	return found
}
