package export

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// This file says what a header hints at, by the words in names.go.

// hint is how strongly a header suggests a role.
type hint int

const (
	elsewhere hint = -1 // It gives the values to something else, as "order date" does.
	unnamed   hint = 0
	worded    hint = 1 // It has a word for the role, as "food rating" has.
	named     hint = 3 // It is a name of the role, or has one of several words in it.
)

// toldApartFrom has the roles that a column can have without being named so, and for each what a header must then
// not speak of.
var toldApartFrom = map[Role][]Role{
	Rating:  {figure, business, Reply, answer},
	Time:    {otherEvent, business, Reply, Author},
	Product: {trait, Reply, Author},
	Votes:   {Reply, Author},
}

// hintAt also returns a rank, which is lowest for the best of the headers that hint as strongly.
func (c *column) hintAt(role Role) (_ hint, rank int) {
	if m, ok := c.meaning(role); ok {
		return named, m.rank
	}
	if role == ReplyTime { // Its header is compared with that of the replies instead.
		return named, 0
	}
	others, open := toldApartFrom[role]
	if !open || len(c.meanings) > 0 && role != Product && role != Votes {
		return elsewhere, 0
	}
	const belowWholeNames = 10 * ownRank
	found, best := unnamed, mention{}
	for _, m := range c.mentioned {
		if m.role == role && (found == unnamed || m.words() > best.words()) {
			found, best = worded, m
		}
	}
	if !c.isQuestion() && slices.ContainsFunc(others, func(other Role) bool { return c.speaksOf(other, best) }) {
		return elsewhere, 0
	}
	switch {
	case best.words() > 1, (found == worded || c.has(role)) && c.mentionsReview():
		return named, belowWholeNames + best.rank%ownRank
	case found == worded && stems[role] == nil:
		return worded, best.rank
	case found == worded && !best.doubtful, c.has(role):
		return worded, 0
	case role == Product && c.isLabel():
		return unnamed, -1
	}
	return unnamed, 0
}

// speaksOf reports whether the header speaks of something, other than in the words of a mention.
func (c *column) speaksOf(thing Role, but mention) bool {
	return c.has(thing) || slices.ContainsFunc(c.mentioned, func(m mention) bool {
		return m.role == thing && !m.doubtful && (m.to <= but.from || m.from >= but.to) &&
			(thing != Author || !c.isLabel() || m.to < len(c.words)) // Anything has a name.
	})
}

var camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

// mention is a known name among the words of a header.
type mention struct {
	meaning
	from, to int
}

func (m mention) words() int { return m.to - m.from }

// readHeader splits a header such as "owner_replyText" into plain words, and looks up every run of up to three,
// also with their plurals made singular.
func (c *column) readHeader() {
	const most = 60
	words := strings.FieldsFunc(camelHump.ReplaceAllString(c.name+" "+c.label, "$1 $2"), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsMark(r)
	})
	c.words = mapped(words[:min(len(words), most)], plain)
	singular := mapped(c.words, func(word string) string { return strings.TrimSuffix(word, "s") })
	for from := range c.words {
		for to := from + 1; to <= min(from+3, len(c.words)); to++ {
			for _, run := range [][]string{c.words[from:to], singular[from:to]} {
				for _, m := range wordMeanings[strings.Join(run, "")] {
					c.mentioned = append(c.mentioned, mention{m, from, to})
				}
			}
		}
	}
}

// has reports whether the header has a stem of any of these.
func (c *column) has(things ...Role) bool {
	return slices.ContainsFunc(things, func(thing Role) bool {
		if _, known := c.stems[thing]; !known {
			header := c.wording()
			if thing == business || thing == Reply || thing == answer { // A survey calls every answer a response.
				header = strings.ToLower(c.name)
			}
			c.stems[thing] = stems[thing] != nil && stems[thing].MatchString(header)
		}
		return c.stems[thing]
	})
}

// mentions reports whether the header has a name of any of these in it, other than a doubtful one.
func (c *column) mentions(roles ...Role) bool {
	return slices.ContainsFunc(
		c.mentioned,
		func(m mention) bool { return slices.Contains(roles, m.role) && !m.doubtful },
	)
}

// endsIn is like mentions, for the header's last words.
func (c *column) endsIn(roles ...Role) bool {
	return slices.ContainsFunc(c.mentioned, func(m mention) bool {
		return slices.Contains(roles, m.role) && !m.doubtful && m.to == len(c.words)
	})
}

func (c *column) mentionsReview() bool {
	return slices.ContainsFunc(c.words, func(word string) bool { return strings.TrimSuffix(word, "s") == "review" })
}

// isLabel reports whether the header calls its values the names of something.
func (c *column) isLabel() bool {
	return len(c.words) > 0 && slices.Contains([]string{"name", "title"}, c.words[len(c.words)-1])
}

func (c *column) hasRole(role Role) bool {
	_, has := c.meaning(role)
	return has
}

// surely reports whether the whole header is a name of any of the roles, and has no other meaning.
func (c *column) surely(roles ...Role) bool {
	return slices.ContainsFunc(
		c.meanings,
		func(m meaning) bool { return slices.Contains(roles, m.role) && !m.doubtful },
	)
}

// object returns the path of the object that a nested field is in, with its dot, or "".
func (c *column) object() string {
	if c == nil {
		return ""
	}
	path := remark.ReplaceAllString(c.name, "")
	if strings.Contains(path, " ") {
		return ""
	}
	return path[:strings.LastIndexAny(path, "./")+1]
}

func (c *column) isParents() bool { return strings.HasPrefix(c.name, "parent.") }

// isQuestion reports whether the header is what a survey asked, or has that after the path to its answer.
func (c *column) isQuestion() bool {
	return c.has(openQuestion) && len(strings.Fields(c.wording())) >= 4 || c.isAnswer
}

// namesReply reports whether the header can only be that of a business's answer, or of something about one.
func (c *column) namesReply() bool { return c.has(Reply) || c.has(business) && c.has(answer) }

// nameLike names a column by what is left of its header after the words that it starts with like the text, as
// "details.headline" beside "details.comments" is a title. In one object with the text, it beats any outside.
func (c *column) nameLike(text *column) {
	shared := len(text.words) - 1
	if c.meanings != nil || c.isAnswer || shared < 1 || len(c.words) <= shared ||
		!slices.Equal(c.words[:shared], text.words[:shared]) {
		return
	}
	for _, m := range wordMeanings[strings.Join(c.words[shared:], "")] {
		if (m.role == Title || m.role == Time) && !m.doubtful {
			if m.rank += ownRank; c.object() != "" {
				m.rank -= 3 * ownRank
			}
			c.meanings = append(c.meanings, m)
		}
	}
}
