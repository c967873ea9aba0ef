package text

import (
	"strings"
	"unicode"
)

// abbreviated reports whether the full stop at word stop belongs to the word before it,
// in the sentence that starts at word first.
func (p *passage) abbreviated(first, stop int) bool {
	before, next := stop-1, stop+1
	switch {
	case !p.glued(before):
		return false
	case unicode.IsDigit(p.initial(before)):
		return p.numbersAnItem(first, before) || p.language == "de" && p.isOrdinal(before)
	case p.language != "" && p.isSpacedAbbreviation(stop):
		return true
	case p.isLetter(before):
		return p.endsInitial(stop)
	case p.language != "":
		return p.abbreviatedAbroad(stop)
	}
	word := p.word(before)
	switch strings.ToLower(word) {
	case "mr", "mrs", "prof", "vs", "approx", "incl", "esp", "ie", "eg", "viz":
		return true
	case "ps", "pps", "nb":
		return before == first
	case "ph":
		return p.word(next) == "D"
	case "dr", "ms", "st", "mt":
		return !p.opens(next)
	case "etc", "inc", "ltd", "co", "corp", "bros", "jr", "sr", "ave", "rd", "blvd", "hwy", "bldg", "apt", "dept",
		"min", "mins", "hr", "hrs", "sec", "yr", "yrs", "oz", "lb", "lbs", "ft", "sq", "tbsp", "tsp", "qty", "rs",
		"gen", "ver", "vol", "avg", "misc", "appt", "asst", "mgr", "govt", "def", "diff", "reg", "ref", "ext",
		"jan", "feb", "apr", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec",
		"mon", "tue", "tues", "wed", "thu", "thur", "thurs", "fri":
		return !p.capitalAfter(before, next)
	case "sat", "sun", "mar":
		return unicode.IsUpper(initial(word)) && !p.capitalAfter(before, next)
	case "no":
		return unicode.IsDigit(p.initial(next))
	}
	return false
}

// numbersAnItem reports whether word i is a list's number, as in "2. Fast" or "Cons: 1. Slow".
func (p *passage) numbersAnItem(first, i int) bool {
	number := p.word(i)
	return i == first && len(number) <= 2 && unicode.IsDigit(rune(number[len(number)-1])) ||
		number == "1" && p.word(i-1) == ":"
}

// endsInitial is abbreviated for a full stop after a single letter.
func (p *passage) endsInitial(stop int) bool {
	letter, next := stop-1, stop+1
	if p.glued(letter-1) && p.isAny(letter-1, "'’`/-&") { // "Joe's.", "A/C."
		return false
	}
	if p.glued(stop) && p.isLetter(next) && (p.word(next) != "I" || p.word(next+1) == ".") {
		return true
	}
	if p.word(letter-1) == "." && p.glued(letter-2) && (p.isLetter(letter-2) || p.word(letter-2) == "Ph") {
		switch strings.ToLower(p.word(letter-2) + p.word(letter)) {
		case "ps", "nb", "ie", "eg":
			return true
		case "am", "pm":
			return !p.capitalAfter(letter-3, next)
		}
		return !p.opens(next)
	}
	return unicode.IsUpper(p.initial(letter)) && p.word(letter) != "I" && !p.opens(next)
}

// opens reports whether word i starts a sentence even where a name could stand.
func (p *passage) opens(i int) bool {
	if p.language != "" {
		return p.isOpener(i) || p.isAny(i, "¿¡")
	}
	switch p.word(i) {
	case "A", "An", "And", "As", "At", "In", "On", "For", "So", "No", "Not", "All", "Very", "Great", "Good", "Nice":
		return p.word(i+1) != "."
	}
	return p.isOpener(i)
}

// isOpener is the function of that name, in the passage's language.
func (p *passage) isOpener(i int) bool {
	if p.language == "" {
		return isOpener(p.word(i))
	}
	return grammars[p.language].openers[p.word(i)]
}

// leadsIn is isLeadIn, in the passage's language.
func (p *passage) leadsIn(i int) bool {
	if p.language == "" {
		return isLeadIn(p.word(i))
	}
	g := grammars[p.language]
	return g.articles[p.word(i)] || g.links[p.word(i)]
}

// isOpener reports whether word is one that takes a capital to start a sentence, and is
// seldom part of a name.
func isOpener(word string) bool {
	switch word {
	case "I", "It", "Its", "We", "You", "He", "She", "They", "The", "This", "That", "These", "There", "My", "Our",
		"But", "If", "When", "After", "Also", "However", "Overall", "Pros", "Cons":
		return true
	}
	return false
}

// isLeadIn reports whether word needs another after it, so that no sentence ends with it.
func isLeadIn(word string) bool {
	switch word {
	case "a", "an", "the", "my", "our", "your", "their", "and", "or", "but", "because", "very",
		"of", "to", "for", "with", "from", "at":
		return true
	}
	return false
}

// isSuffix reports whether word ends the name of a site or a file, as in "Amazon.COM".
func isSuffix(word string) bool {
	switch strings.ToLower(word) {
	case "com", "net", "org", "edu", "gov", "info", "biz", "io", "co", "ai", "tv", "fm", "ly",
		"ca", "uk", "au", "nz", "eu", "de", "fr", "es", "nl", "jp", "cn",
		"js", "php", "htm", "html", "exe", "dll", "apk", "zip", "rar", "iso", "txt", "csv", "doc", "docx", "xls",
		"xlsx",
		"pdf", "jpg", "jpeg", "png", "gif", "mp3", "mp4", "m4a", "wav", "wma", "flac", "avi", "mkv", "mov":
		return true
	}
	return word == "in" // With a capital it starts a sentence.
}
