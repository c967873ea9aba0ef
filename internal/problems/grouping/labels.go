package grouping

import (
	"slices"
	"strings"
	"unicode"

	"opine/schemas"
)

// newLabel takes a finding's words as they stand in their sentence, such as "room was small".
func (v *vocabulary) newLabel(r Review, f schemas.Finding, namesThing, vague bool) Label {
	words, style := f.Phrase.Text, 0.2*(f.Confidence-0.9)
	if f.HasAspect() && (namesThing || len(v.wordsOf(words)) == 1) {
		between := ""
		if from, to := min(f.Aspect.End, f.Phrase.End), max(f.Aspect.Start, f.Phrase.Start); from < to {
			between = string(r.Text[from:to])
		}
		words = string(r.Text[min(f.Aspect.Start, f.Phrase.Start):max(f.Aspect.End, f.Phrase.End)])
		if slices.ContainsFunc(
			v.wordsOf(between),
			func(word string) bool { return !v.links[word] && !v.intensifiers[word] },
		) {
			style -= 0.15
		}
		if len(v.wordsOf(between)) > 4 {
			words, style = f.Wording(), style-0.15
		}
	}
	words = strings.Join(strings.Fields(words), " ")
	style += v.styleOf(words)
	if !namesThing {
		style -= 0.04
	}
	// Words that merely mention the thing lie near a group's centre too, so those that say what is wrong go first.
	switch {
	case vague:
		style -= 0.03
	case f.Kind == schemas.Opinion, v.negations.hasAny(v.wordsOf(words)):
		style += 0.04
	}
	// A name is for all products.
	if name := v.wordsOf(
		r.Product,
	); len(name) > 0 && !v.fillers[name[0]] &&
		slices.Contains(v.wordsOf(words), name[0]) {
		style -= 0.08
	}
	return Label{Words: v.lowerCase(words), Topic: r.Topic, ReviewID: r.ID, Style: float32(style)}
}

// styleOf marks down what a stranger would find hard to read as a name, or what is true of one customer only.
func (v *vocabulary) styleOf(text string) (style float64) {
	words := v.wordsOf(text)
	if len(words) == 0 {
		return -1
	}
	count := func(list wordSet) (n float64) {
		for _, word := range words {
			if list[word] {
				n++
			}
		}
		return n
	}
	switch n := float64(len(words)) - count(v.pronouns) - count(v.intensifiers); {
	case n <= 1:
		style -= 0.2
	case n == 2:
		style -= 0.04
	case n > 5:
		style -= 0.04 * (n - 5)
	}
	style -= 0.07*count(v.pronouns) + 0.05*count(v.intensifiers)
	if v.language == "en" { // Others say "non è mai arrivato".
		style -= 0.15 * max(0, count(v.negations)-1)
	}
	if v.danglers[words[len(words)-1]] {
		style -= 0.15
	}
	if count(v.numbers) > 0 || strings.ContainsFunc(text, unicode.IsDigit) {
		style -= 0.12
	}
	if strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" '’-", r)
	}) {
		style -= 0.1
	}
	if v.language != "de" && slices.ContainsFunc(strings.Fields(text)[1:], startsUpper) {
		style -= 0.04 // It may be someone's name.
	}
	return style
}

// lowerCase leaves "I" and short abbreviations such as "TV" as they are, unless all is in capitals.
// German nouns keep their capitals too.
func (v *vocabulary) lowerCase(text string) string {
	words, shouted := strings.Fields(text), text == strings.ToUpper(text)
	for i, word := range words {
		lower := strings.ToLower(word)
		abbreviated := len(word) <= 3 && word == strings.ToUpper(word) && !v.fillers[lower] && !v.judgements[lower] &&
			!v.negations[lower]
		noun := v.language == "de" && word != strings.ToUpper(word) && (i > 0 || !v.isNoNoun(lower))
		if (word != "I" || v.language != "en") && (shouted || !abbreviated && !noun) {
			words[i] = lower
		}
	}
	return strings.Join(words, " ")
}

func (v *vocabulary) isNoNoun(word string) bool {
	return v.fillers[word] || v.negations[word] || v.pronouns[word] || v.intensifiers[word]
}
