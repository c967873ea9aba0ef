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
	m.replies, m.replyTime, m.votes = c.flagged[Reply], cmp.Or(c.flagged[ReplyTime]...), cmp.Or(c.flagged[Votes]...)
	m.page = m.link
	if m.own { // A message says these itself.
		for _, answers := range c.free(c.holdsReplies) {
			c.taken[answers] = true
		}
		return
	}
	if !c.isFlagged(Reply) {
		m.replies = c.free(c.holdsReplies)
		if filled := c.free(c.holdsReplies, func(column *column) bool { return column.values != nil }); filled != nil {
			m.replies = filled
		}
	}
	if !c.isFlagged(ReplyTime) && (!c.isFlagged(Reply) || m.replies != nil) {
		m.replyTime = c.chooseReplyTime()
	}
	if !c.isFlagged(Votes) {
		m.votes = c.chooseVotes()
	}
	if !c.isFlagged(Link) && (m.page == nil || !m.page.holdsLinks()) {
		m.page = cmp.Or(c.first((*column).holdsLinks, c.leadsToReview), m.page)
	}
	for _, column := range slices.Concat(m.replies, []*column{m.replyTime, m.votes, m.page}) {
		c.taken[column] = true
	}
}

// holdsReplies reports whether a column has the business's answers, or a yes or a no for them.
func (c *chooser) holdsReplies(column *column) bool {
	endsInReply := column.endsInReply() || column.endsInText()
	switch {
	case column.isParents():
		return false
	case len(column.values) == 0:
		return endsInReply && (column.namesReply() || column.is("response"))
	case column.mostly(isYesOrNo):
		return column.endsInReply() && (len(column.words) == 1 || column.mentionsWord("has", "is", "was") ||
			!column.isReviews() && namesBusiness.MatchString(column.wording())) && !column.is("response", "answer") &&
			!slices.ContainsFunc(column.values, func(value string) bool { return !isYesOrNo(value) })
	case column.namesReply() && column.mostly(isObject):
		return true
	}
	return column.holdsWords() && !column.holdsDates() && c.isBusinesses(column) &&
		(column.soundsLikeReplies() || column.mentionsSuch(func(m mention) bool { return m.role == Reply }) &&
			(endsInReply || column.holdsSentences()))
}

func (c *column) endsInReply() bool {
	return c.mentionsSuch(func(m mention) bool { return m.last && m.role == Reply })
}

// isObject holds for a reply that a scraper wrote into one cell with all its fields.
func isObject(value string) bool { return strings.HasPrefix(value, "{") && value != "{}" }

var isoTime = regexp.MustCompile(`\d{4}-\d\d-\d\d[T ]\d\d:[\d:.]+(Z|[+-]\d\d:?\d\d)?`)

func isYesOrNo(value string) bool {
	_, known := yesOrNo(value)
	return known
}

func yesOrNo(value string) (yes, known bool) {
	value = strings.ToLower(value)
	yes, err := strconv.ParseBool(value)
	return yes || value == "yes" ||
			value == "y", err == nil || value == "yes" || value == "y" || value == "no" ||
			value == "n"
}

// chooseReplyTime takes a date that is called a reply's, or that is named like the column of replies and unlike the text.
func (c *chooser) chooseReplyTime() *column {
	m := &c.m
	found := c.free(func(date *column) bool {
		if slices.Contains(m.replies, date) {
			return date.mostly(isObject)
		}
		if date.isParents() || date.isQuestion() || !date.holdsDates() && len(date.values) > 0 {
			return false
		}
		if !date.mentionsSuch(func(m mention) bool { return m.role == Time || m.role == Updated }) &&
			(len(date.values) == 0 || !date.mostly(hasYear) || date.mentionsWord("id")) {
			return false
		}
		return date.namesReply() || slices.ContainsFunc(m.replies, func(answers *column) bool {
			_, alone := date.beside(answers)
			return alone == 0 && slices.ContainsFunc(date.words, func(word string) bool {
				return slices.Contains(answers.words, word) && !slices.Contains(m.texts[0].words, word)
			}) || alone == 0 && date.mentionsSuch(func(m mention) bool { return m.role == Reply })
		})
	})
	slices.SortStableFunc(found, func(a, b *column) int {
		return cmp.Or(
			firstIf(a.holdsDates(), b.holdsDates()),
			firstIf(!a.holdsRelativeDates(), !b.holdsRelativeDates()),
			firstIf(!a.mentions(Updated), !b.mentions(Updated)),
		)
	})
	return cmp.Or(found...)
}

// chooseVotes takes the best name for helpful votes, unless the votes are against the review or for its author.
func (c *chooser) chooseVotes() *column {
	var best *column
	bestRank := math.MaxInt
	for _, column := range c.free() {
		rank := math.MaxInt
		for _, m := range column.mentioned {
			if m.role == Votes && (m.last || m.words > 1) &&
				(!m.doubtful || len(column.words) == 1 || column.mentionsWord("review", "number", "num")) {
				rank = min(rank, m.rank%ownRank)
			}
		}
		if column.mostly(func(value string) bool { return strings.Contains(value, " helpful") && len(value) < 50 }) {
			rank = 0
		}
		if rank < bestRank && !column.isParents() && !column.isQuestion() && !column.mentionsOwner() &&
			!column.namesReply() && !column.mentionsWord("not", "no", "down") &&
			column.holdsVotes() {
			best, bestRank = column, rank
		}
	}
	return best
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

// leadsToReview reports whether links are each one review's: they have its id in them, or are called its link.
func (c *chooser) leadsToReview(links *column) bool {
	if values, reviews := links.spread(
		c.m.texts[0],
	); values*50 < reviews*49 || !links.isReviews() ||
		links.mentionsOwner() {
		return false
	}
	const tellingID = 5
	withID := 0
	for i := 0; c.m.id != nil && i < len(links.cells); i++ {
		if id := c.m.id.cells[i]; len(id) >= tellingID && strings.Contains(links.cells[i], id) {
			withID++
		}
	}
	name := strings.Join(links.words, " ")
	return strings.HasSuffix(name, "review url") || strings.HasSuffix(name, "review link") ||
		strings.HasSuffix(name, "to review") || c.siblingOf(Link)(links) ||
		len(links.values) == len(links.cells) && links.object() == "" && !links.mentionsWord("image", "photo", "picture") &&
			links.mostly(func(link string) bool { return strings.Contains(link, "/review") }) ||
		withID*2 > len(links.values) && len(links.values)*10 >= len(links.cells)*9 && links.object() == c.m.id.object()
}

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
		when = isoTime.FindString(when)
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
