package export

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// This file says what the words within a header suggest, where the header as a whole is no known name.

var camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

// wordsOf splits a header such as "owner_replyText" into plain words.
func wordsOf(header string) []string {
	const most = 60
	words := strings.FieldsFunc(camelHump.ReplaceAllString(header, "$1 $2"), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsMark(r)
	})
	var split []string
	for _, word := range words[:min(len(words), most)] {
		split = append(split, unglued(plain(word))...)
	}
	return split
}

// unglued splits a word such as "replycontent", which a database has robbed of its capitals. What follows the
// business or its reply may be anything, and otherwise both parts must be known.
func unglued(word string) []string {
	const shortest, longest = 4, 40
	for at := len(word) - 2; at >= shortest && len(word) <= longest && lookUp(word) == nil; at-- {
		start, rest := word[:at], word[at:]
		isParty := namesBusiness.FindString(start) == start
		isReply := at > shortest && slices.ContainsFunc(lookUp(start), func(m meaning) bool { return m.role == Reply })
		if isReply || (isParty || lookUp(start) != nil) && (lookUp(rest) != nil || isParty && len(unglued(rest)) > 1) {
			return append([]string{start}, unglued(rest)...)
		}
	}
	return []string{word}
}

// mention is a known name among the words of a header.
type mention struct {
	meaning
	// words is how many it takes, and last is set if they end the header.
	words int
	last  bool
}

// mentionsIn looks up every run of up to three words, also with their plurals made singular.
func mentionsIn(words []string) (found []mention) {
	singular := mapped(words, func(word string) string { return strings.TrimSuffix(word, "s") })
	for from := range words {
		for to := from + 1; to <= min(from+3, len(words)); to++ {
			for _, run := range [][]string{words[from:to], singular[from:to]} {
				for _, m := range lookUp(strings.Join(run, "")) {
					found = append(found, mention{m, to - from, to == len(words)})
				}
			}
		}
	}
	return found
}

func (c *column) mentionsSuch(fits func(mention) bool) bool {
	return slices.ContainsFunc(c.mentioned, fits)
}

// mentions reports whether the header has a name of the role in it, other than a doubtful one.
func (c *column) mentions(roles ...Role) bool {
	return c.mentionsSuch(func(m mention) bool { return slices.Contains(roles, m.role) && !m.doubtful })
}

func (c *column) mentionsWord(words ...string) bool {
	return slices.ContainsFunc(c.words, func(word string) bool { return slices.Contains(words, word) })
}

func (c *column) endsIn(words ...string) bool {
	return len(c.words) > 0 && slices.Contains(words, c.words[len(c.words)-1])
}

// mentionsOwner reports whether the header gives its value to the author, as "reviewer_company" does.
func (c *column) mentionsOwner() bool {
	bare := lookUp("name")[0] // A name may be anything's, and so may those that are listed after it.
	shown := lookUp("displayname")[0]
	return c.mentionsSuch(func(m mention) bool {
		return m.role == Author && m.rank < bare.rank && m.meaning != shown
	})
}

func (c *column) mentionsReview() bool { return c.mentionsWord("review", "reviews") }

func (c *column) hasRole(role Role) bool {
	_, has := c.meaning(role)
	return has
}

// surely reports whether the whole header is a name of the role that has no other meaning.
func (c *column) surely(role Role) bool { return c.hasRole(role) && sure(role)(c) }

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
	return asksForWords.MatchString(c.wording()) && len(strings.Fields(c.wording())) >= 4 || c.isAnswer
}

// namesText reports whether the header says that its words are the customer's: it asks for them, names a text or
// one half of it, or names a rating, of which they are then the reason.
func (c *column) namesText() bool {
	return c.mentions(Text, liked, disliked) || c.isQuestion() || asksForWords.MatchString(c.wording()) ||
		len(strings.Fields(c.wording())) >= 5 || c.mentions(Rating) && c.holdsSentences()
}

// hintsAtText reports whether the header has any name for a text in it, even one such as "description".
func (c *column) hintsAtText() bool {
	return c.mentionsSuch(func(m mention) bool { return m.role == Text })
}

func (c *column) isTranslation() bool { return !c.isQuestion() && c.mentions(translation) }

// endsInText reports whether the header's last words name a text or one half of it.
func (c *column) endsInText() bool {
	return c.mentionsSuch(func(m mention) bool {
		return m.last && !m.doubtful && (m.role == Text || m.role == liked || m.role == disliked)
	})
}

// isAboutSomethingElse reports whether the header gives the words to the product or the author, as
// "product_description" and "user_bio" do, or asks for something that is no opinion.
func (c *column) isAboutSomethingElse() bool {
	asks := c.isQuestion() || len(strings.Fields(c.wording())) >= 5
	switch {
	case c.endsInText():
		return false
	case asksOtherwise.MatchString(strings.ReplaceAll(c.wording(), "_", " ")):
		return !asks || !c.isPlainlyProse()
	case asks:
		return false
	}
	return c.mentionsWord("title", "headline", "bio", "location") || c.mentions(Product, productCode, Author) &&
		(c.mentionsWord("description", "desc", "details", "about", "profile") && !c.mentionsReview() ||
			!c.isPlainlyProse() && !c.mentions(Text, liked, disliked))
}

// namesReply reports whether the header can only be that of a business's answer, or of something about one.
func (c *column) namesReply() bool {
	party := namesBusiness.MatchString(strings.ToLower(c.name))
	return c.mentions(Reply) || party && c.mentionsSuch(func(m mention) bool { return m.role == Reply })
}

// isBusinesses reports whether a column holds the business's own words. A bare "response" or "answer" does only
// beside another text, since in a survey it is the customer's.
func (c *chooser) isBusinesses(column *column) bool {
	name := strings.ToLower(column.name)
	party := namesBusiness.FindStringIndex(name)
	answers := column.mentionsSuch(func(m mention) bool { return m.role == Reply })
	switch {
	case column.isQuestion():
		return !column.isAnswer && column.namesReply() && column.soundsLikeReplies()
	case column.namesReply(), column.soundsLikeReplies() && (len(c.m.texts) > 0 || answers):
		return true
	case party != nil: // Unless it is "advice to management" or a "store review".
		before := wordsOf(name[:party[0]])
		addressed := slices.ContainsFunc(before, func(word string) bool {
			return word == "to" || word == "for" || word == "on" || word == "about"
		})
		alike := 0 // As "staff comment" is to "room comment" and "food comment".
		for _, other := range c.columns {
			if other.endsInText() && other.isReviews() && other.endsIn(column.words[len(column.words)-1]) {
				alike++
			}
		}
		return !addressed && alike < 2 && !column.mentionsReview() && !column.mentionsWord("public", "private")
	}
	return answers && len(c.m.texts) > 0 && !column.mentions(Author) && !strings.ContainsAny(name, "0123456789") &&
		!column.mentionsWord("open", "free", "answers")
}

// siblingOf returns a test of whether a column has a role by what is left of its name after the words that it
// starts with like the text, as "details.headline" beside "details.comments" has.
func (c *chooser) siblingOf(role Role) func(*column) bool {
	text := c.m.texts[0].words
	return func(column *column) bool {
		for shared := 1; shared < min(len(text), len(column.words)) && text[shared-1] == column.words[shared-1]; shared++ {
			if slices.ContainsFunc(lookUp(strings.Join(column.words[shared:], "")), func(m meaning) bool {
				return m.role == role && !m.doubtful
			}) {
				return !column.isAnswer
			}
		}
		return false
	}
}
