package export

import (
	"cmp"
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"opine/internal/source"
	"opine/internal/source/field"
	"opine/schemas"
)

// This file reads what happened to a review after it was written: the business's answer and readers' votes.
// It also reads where it can be seen. None of these plays a part in an id.

func (c *chooser) chooseFacts() {
	m := &c.m
	m.replies, m.replyTime, m.page = c.flagged[Reply], cmp.Or(c.flagged[ReplyTime]...), m.link
	if m.own { // A message says these itself.
		m.votes = cmp.Or(c.flagged[Votes]...)
		c.take(c.free(c.holdsReplies)...)
		return
	}
	if !c.isFlagged(Reply) {
		m.replies = c.free(c.holdsReplies)
		if filled := c.free(c.holdsReplies, func(column *column) bool { return column.values != nil }); filled != nil {
			m.replies = filled
		}
	}
	if !c.isFlagged(Reply) || m.replies != nil {
		m.replyTime = c.choose(ReplyTime, c.weighReplyTime)
	}
	c.take(m.replies...)
	m.votes = c.choose(Votes, weighVotes)
	if !c.isFlagged(Link) && (m.page == nil || !m.page.holdsLinks()) {
		m.page = cmp.Or(append(c.free((*column).holdsLinks, c.leadsToReview), m.page)...)
		c.take(m.page)
	}
}

// holdsReplies reports whether a column has the business's answers, or a yes or a no for them.
func (c *chooser) holdsReplies(column *column) bool {
	if column.isParents() || len(column.words) == 0 {
		return false
	}
	last := column.words[len(column.words)-1]
	endsInReply := stems[Reply].MatchString(last) || stems[answer].MatchString(last)
	switch {
	case len(column.values) == 0:
		return (endsInReply || column.endsInText()) &&
			(column.namesReply() || column.has(answer) && len(column.words) == 1)
	case column.mostly(isYesOrNo): // "Can reply" says nothing of whether anyone did.
		return endsInReply && (column.has(business) || strings.HasSuffix(last, "ed") ||
			column.has(Reply) && len(column.words) == 1 || column.words[0] == "has") &&
			!slices.ContainsFunc(column.values, func(value string) bool { return !isYesOrNo(value) })
	case column.namesReply() && column.mostly(isObject):
		return true
	}
	return column.holdsWords() && !column.holdsDates() && c.isBusinesses(column) && (column.soundsLikeReplies() ||
		column.has(Reply, answer) && (endsInReply || column.endsInText() || column.holdsSentences()))
}

// isObject holds for a reply that a scraper wrote into one cell with all its fields.
func isObject(value string) bool { return strings.HasPrefix(value, "{") && value != "{}" }

// dateIn returns the first quoted value of an object that is a date, or "".
func dateIn(object string) string {
	values := strings.FieldsFunc(object, func(r rune) bool { return r == '"' || r == '\'' })
	if at := slices.IndexFunc(values, isSpeltDate); at >= 0 {
		return values[at]
	}
	return ""
}

func isYesOrNo(value string) bool {
	_, known := yesOrNo(value)
	return known
}

func yesOrNo(value string) (yes, known bool) {
	switch value = strings.ToLower(value); value {
	case "yes", "y", "no", "n":
		return value[0] == 'y', true
	}
	yes, err := strconv.ParseBool(value)
	return yes, err == nil
}

// weighReplyTime takes a date that is called a reply's, or that is there only when replies are: on just their rows,
// or under a name like theirs and unlike the text's.
func (c *chooser) weighReplyTime(date *column) evidence {
	m := &c.m
	isDate := date.has(Time) || date.mentions(Time, Updated) || date.mostly(isSpeltDate) ||
		date.holdsDates() && !date.has(figure)
	switch {
	case slices.Contains(m.replies, date) && date.mostly(isObject):
		return weak
	case date.isParents() || date.isQuestion() || !date.holdsDates() && len(date.values) > 0 || !isDate:
		return refuted
	case !date.namesReply() && !slices.ContainsFunc(m.replies, func(answers *column) bool {
		both, alone := date.beside(answers)
		isInStep := both >= 3 && both == len(answers.values) && both < len(answers.cells)
		return alone == 0 && (isInStep || date.has(answer) || slices.ContainsFunc(date.words, func(word string) bool {
			return slices.Contains(answers.words, word) && !slices.Contains(m.texts[0].words, word)
		}))
	}):
		return refuted
	case len(date.values) == 0 || date.holdsRelativeDates() || date.mentions(Updated):
		return weak
	}
	return fitting
}

var denials = strings.Fields("not no down nicht pas non niet nao")

// weighVotes refutes votes against the review, and a "vote" or "likes" for something else.
func weighVotes(c *column) evidence {
	switch {
	case c.isParents() || c.isQuestion() || !c.holdsVotes() ||
		slices.ContainsFunc(c.words, func(word string) bool { return slices.Contains(denials, word) }):
		return refuted
	case c.mostly(func(value string) bool { return strings.Contains(value, " helpful") && len(value) < 50 }):
		return telling
	case slices.ContainsFunc(c.mentioned, func(m mention) bool {
		return m.role == Votes && (m.to == len(c.words) || m.words() > 1) &&
			(!m.doubtful || m.words() == len(c.words) || c.mentionsReview())
	}):
		return fitting
	}
	return refuted
}

func (c *column) holdsVotes() bool {
	return c.mostly(func(value string) bool {
		_, ok := countVotes(value)
		return ok
	})
}

var startsWithCount = regexp.MustCompile(
	`(?i)^(?:\[|helpful \()?(?:(\d{1,3}(?:[,.]\d{3})+|\d+)(?:\.0)?|(\d+(?:\.\d)?)k|(one))(?:$|\s|\)|, |/)`,
)

// countVotes reads 12, "1,234", "1.2K", "12 people found this helpful", and "[2, 3]" for two out of three.
func countVotes(spelt string) (votes int, ok bool) {
	match := startsWithCount.FindStringSubmatch(spelt)
	switch {
	case match == nil:
		return 0, false
	case match[3] != "":
		return 1, true
	case match[2] != "":
		thousands, _ := strconv.ParseFloat(match[2], 64) // It is digits.
		return int(min(thousands*1000, math.MaxInt32)), true
	}
	n, err := strconv.ParseInt(strings.NewReplacer(",", "", ".", "").Replace(match[1]), 10, 32)
	return int(n), err == nil
}

// leadsToReview reports whether links are each one review's: they have its id in them, it or they say so, or each
// review has its own, which leads to nothing else that reviews have.
func (c *chooser) leadsToReview(links *column) bool {
	values, reviews := links.spread(c.m.texts[0])
	if values*50 < reviews*49 || links.isParents() || links.has(business, Reply) || links.mentions(Author, trait) {
		return false
	}
	const tellingID = 5
	withID := 0
	for i := 0; c.m.id != nil && i < len(links.cells); i++ {
		if id := c.m.id.cells[i]; len(id) >= tellingID && strings.Contains(links.cells[i], id) {
			withID++
		}
	}
	return links.mentionsReview() && links.object() == c.m.texts[0].object() ||
		len(links.values)*10 >= len(links.cells)*9 &&
			(withID*2 > len(links.values) && links.object() == c.m.id.object() ||
				links.object() == "" && links.mostly(func(link string) bool {
					return strings.Contains(link, "/review") || reviews >= 3 && !links.mentions(Product, productCode) &&
						!productPage.MatchString(link) && !otherPage.MatchString(link)
				}))
}

// otherPage matches a link to a person or a picture.
var otherPage = regexp.MustCompile(
	`(?i)profile|/(u|users?|members?|people|contrib)/|/@|avatar|photo|image|img|\.(jpe?g|png|gif|webp|mp4)\b`)

// readFacts notes of an answer only that there is one. Its words go no further.
func (f *File) readFacts(row *Row) {
	m, cells := &f.mapping, row.cells
	if m.page != nil {
		row.Link = source.WebLink(m.page.of(cells))
	}
	if spelt := m.votes.of(cells); !field.Blank(spelt) {
		votes, ok := countVotes(spelt)
		if row.HelpfulVotes = votes; !ok && f.options.Columns[Votes] != nil {
			row.Unknown = append(row.Unknown, unreadable(m.votes, spelt, errors.New("votes must be a whole number")))
		}
	}
	if m.replies == nil && m.replyTime == nil {
		return
	}
	when, _, _ := strings.Cut(m.replyTime.of(cells), "\n") // Of several answers, the first counts.
	if isObject(when) {
		when = dateIn(when)
	}
	dates := f.habitsOf(m.source.of(cells)).dates
	if order, _ := f.replyDates.Order(); dates.Order == "" {
		dates.Order = order
	}
	date, err := dates.Parse(when)
	dated := err == nil && date.Precision != schemas.Undated && date.At.Unix() > 0
	if dated {
		row.RepliedAt = date.Time
		if f.daysOnly && date.At.Equal(date.At.Truncate(24*time.Hour)) && date.Precision == schemas.Instant {
			row.RepliedAt.Precision = schemas.Day
		}
	} else if errors.Is(err, field.ErrAmbiguous) || errors.Is(err, field.ErrNoDate) {
		row.Unknown = append(row.Unknown, unreadable(m.replyTime, when, err))
	}
	row.Replied = new(dated || errors.Is(err, field.ErrAmbiguous) || errors.Is(err, field.ErrRelative) ||
		slices.ContainsFunc(m.replies, func(c *column) bool {
			cell := unlisted(c.of(cells))
			yes, known := yesOrNo(cell)
			return yes || !known && !field.Blank(cell) && cell != "{}"
		}))
}
