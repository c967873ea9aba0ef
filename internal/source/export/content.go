package export

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"opine/internal/source/field"
)

// This file says what a column's values are like, by themselves and beside another column's.

// sentences returns the values that read like a person's own words.
func (c *column) sentences() []string {
	return slices.DeleteFunc(slices.Clone(c.values), func(value string) bool { return !field.IsProse(value) })
}

// holdsSentences reports whether a fair share of the different values do. Many reviews are only a word or two.
func (c *column) holdsSentences() bool {
	return len(c.values) > 0 && distinct(c.sentences())*4 >= distinct(c.values) && !c.holdsDates() && !c.holdsRatings()
}

// isPlainlyProse is stricter: it is false for short phrases, such as "Deluxe room with a view", unless there are many
// and hardly two are alike.
func (c *column) isPlainlyProse() bool {
	const sentenceWords, many = 8, 8
	sentences, whole := c.sentences(), 0
	for _, s := range sentences {
		if endsInStop(s) || len(strings.Fields(s)) >= sentenceWords {
			whole++
		}
	}
	different := distinct(mapped(sentences, withoutDigits))
	return c.holdsSentences() && (whole*2 >= len(sentences) || different >= many && different*10 >= len(sentences)*9)
}

func endsInStop(value string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(value, "</p>"))
	return unicode.Is(unicode.Sentence_Terminal, last)
}

// repeatsChoices reports whether the values are picked from a list, one or several at a time, or follow a pattern
// such as "3 people found this helpful". A "No" from most people does not make the others' sentences choices.
func (c *column) repeatsChoices() bool {
	const enoughToTell = 5
	var parts, long []string
	for _, value := range c.values {
		for part := range strings.FieldsFuncSeq(withoutDigits(value), func(r rune) bool {
			return r == ',' || r == ';' || r == '\n'
		}) {
			if parts = append(parts, strings.TrimSpace(part)); len(strings.Fields(part)) >= 3 || field.IsProse(part) {
				long = append(long, strings.TrimSpace(part))
			}
		}
	}
	switch {
	case len(long) >= enoughToTell:
		return singles(long)*6 <= len(long)
	case len(c.values) >= enoughToTell && singles(parts) == 0:
		return true
	}
	return len(long) > 1 && singles(long)*4 <= len(long) && !slices.ContainsFunc(c.values, endsInStop) &&
		!c.surely(Text)
}

// singles counts the values that occur once.
func singles(values []string) (n int) {
	counts := map[string]int{}
	for _, value := range values {
		counts[value]++
	}
	for _, count := range counts {
		if count == 1 {
			n++
		}
	}
	return n
}

func withoutDigits(value string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, value)
}

func mapped(values []string, change func(string) string) []string {
	changed := make([]string, len(values))
	for i, value := range values {
		changed[i] = change(value)
	}
	return changed
}

// repliesStart matches how a business starts or words an answer, and a customer seldom a review.
var repliesStart = regexp.MustCompile(`(?i)^(<p>)?(dear|hi|hello|thanks?|many thanks|sorry|we('re| are) (so |very )?` +
	`(sorry|glad)|we apologi|vielen dank|merci|gracias)\b|thank(s| you)( \w+){0,2} for (your|the) (feedback|review)`)

func (c *column) soundsLikeReplies() bool { return c.mostly(repliesStart.MatchString) }

// follows reports whether the column has one value on all the rows that share a value of another, and how many rows
// bear that out. With no other column, that is one value on all rows.
func (c *column) follows(other *column) (always bool, rows int) {
	first, others := map[string]string{}, 0
	for i, cell := range c.cells {
		group := ""
		if other != nil {
			group = other.cells[i]
		}
		if field.Blank(cell) || other != nil && field.Blank(group) {
			continue
		}
		switch earlier, seen := first[group]; {
		case !seen:
			first[group] = cell
		case earlier != cell:
			first[group] = cell
			others++
		default:
			rows++
		}
	}
	const rowsPerException = 20 // An average may move while a file is collected.
	if others*rowsPerException > rows {
		return false, 0
	}
	return true, rows
}

// beside counts the rows in which the column has a value: together with one of the others, and alone.
func (c *column) beside(others ...*column) (together, alone int) {
	for i, cell := range c.cells {
		switch {
		case field.Blank(cell):
		case slices.ContainsFunc(others, func(other *column) bool { return !field.Blank(other.cells[i]) }):
			together++
		default:
			alone++
		}
	}
	return together, alone
}

// fillsGapsOf reports whether the column has values only where the others have none.
func (c *column) fillsGapsOf(others ...*column) bool {
	together, alone := c.beside(others...)
	return alone > 0 && together == 0
}

// copies reports whether the column mostly says nothing that the others do not, as a cleaned or a shortened text does.
func (c *column) copies(others ...*column) bool {
	const stemBytes = 4
	stems := func(text string) []string {
		words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
		return mapped(words, func(word string) string { return word[:min(len(word), stemBytes)] })
	}
	compared, copied := 0, 0
	for i, cell := range c.cells {
		known := map[string]bool{}
		for _, other := range others {
			if other != nil && !field.Blank(other.cells[i]) {
				for _, stem := range stems(other.cells[i]) {
					known[stem] = true
				}
			}
		}
		if own := stems(cell); len(known) > 0 && len(own) > 0 && !field.Blank(cell) {
			compared++
			if all := len(own); len(slices.DeleteFunc(own, func(stem string) bool { return known[stem] }))*4 <= all {
				copied++
			}
		}
	}
	return copied > 0 && copied*10 >= compared*7
}

func (c *column) size() int { return len(strings.Join(c.values, "")) }

// hasFractions reports whether any rating is not whole, as an average seldom is.
func (c *column) hasFractions() bool {
	return slices.ContainsFunc(c.values, func(value string) bool {
		rating, _ := field.Scale{Max: 100}.Parse(value) // What is no rating is 0.
		return rating.Value != float64(int(rating.Value))
	})
}

func (c *column) holdsLinks() bool {
	return c.mostly(func(value string) bool { return strings.HasPrefix(value, "http") })
}

var listItem = regexp.MustCompile(`^\s*(?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)")\s*(,|$)`)

// unlisted returns the items of a cell that is written as a list, like ['Good tea'], a line each.
// Any other cell stays as it is.
func unlisted(cell string) string {
	if !strings.HasPrefix(cell, "[") || !strings.HasSuffix(cell, "]") {
		return cell
	}
	var items []string
	for rest := cell[1 : len(cell)-1]; rest != ""; {
		match := listItem.FindStringSubmatch(rest)
		if match == nil {
			return cell
		}
		items, rest = append(items, unescaped.Replace(match[1]+match[2])), rest[len(match[0]):]
	}
	return strings.TrimSpace(strings.Join(items, "\n"))
}

var unescaped = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\n`, "\n", `\r`, "", `\t`, " ", `\xa0`, " ")
