package detect

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Trait is a hash of something that reviews can share, such as their last character. Its top bits are its kind.
// No trait is suspect in itself: which ones are rare for a product is learnt from its reviews.
type Trait uint32

type kind uint32

// The kinds of trait. Days are stored with these numbers.
const (
	// An odd sign is one that prose does not begin or end with, unlike a full stop, a bracket or an emoji.
	endsOddly kind = iota
	beginsOddly
	endsInSign
	hasSign
	hasStyle
	beginsWithWords
	endsInWords
	hasWord
	// Texts that are nearly the same are likely to share one of these.
	shortCopy
	longCopy
)

type family int

const (
	form family = iota
	wording
	copying
)

func (k kind) family() family {
	switch {
	case k <= hasStyle:
		return form
	case k <= hasWord:
		return wording
	}
	return copying
}

func (k kind) odd() bool { return k <= beginsOddly }

const kindShift = 28

func (t Trait) kind() kind { return kind(t >> kindShift) }

func newTrait(k kind, hash uint64) Trait {
	return Trait(uint32(k)<<kindShift | uint32(hash>>(64-kindShift)))
}

const (
	// wordsKept is how many of a review's first words of shortestWord letters or more are traits.
	wordsKept, shortestWord = 12, 4
	// phraseWords is the length of an opening or a sign-off.
	phraseWords = 3
	// Strangers often write the same in under fewestCopied different words, and never in longCopied.
	fewestCopied, longCopied = 8, 16
	// A text gets copyKeys traits, each from the lowest hashes of its pairs of words in hashesPerKey orders.
	// This is Broder's MinHash, in bands.
	copyKeys, hashesPerKey = 4, 3
)

// Writing is all that is kept of a text.
type Writing struct {
	// Traits are in order.
	Traits []Trait
	// Words counts its different words.
	Words int
}

// WritingOf reduces a text.
func WritingOf(text string) Writing {
	traits, words := traitsOf(text)
	return Writing{Traits: slices.Sorted(maps.Keys(traits)), Words: words}
}

func (w Writing) has(t Trait) bool {
	_, found := slices.BinarySearch(w.Traits, t)
	return found
}

// likeness is the share of two texts' first long words that both have, which is Jaccard's index. Texts that share
// several keys are alike throughout, however they begin.
func (w Writing) likeness(other Writing) float64 {
	const fewestCompared = 4
	var shared, either, keys int
	for _, t := range w.Traits {
		switch both := other.has(t); {
		case t.kind() == hasWord && both:
			shared++
		case t.kind() == hasWord:
			either++
		case t.kind().family() == copying && both:
			keys++
		}
	}
	for _, t := range other.Traits {
		if t.kind() == hasWord {
			either++
		}
	}
	if 2*keys > copyKeys {
		return 1
	}
	return share(shared, max(either, fewestCompared))
}

// traitsOf returns a text's traits, each as the text spells it, and how many different words it has.
func traitsOf(text string) (traits map[Trait]string, different int) {
	traits = map[Trait]string{}
	add := func(k kind, spelt string) { traits[newTrait(k, hashOf(spelt))] = spelt }
	text = strings.TrimSpace(text)
	words := wordsOf(text)
	addSigns(text, add)
	addStyles(text, add)
	if len(words) > phraseWords {
		add(beginsWithWords, strings.Join(words[:phraseWords], " "))
		add(endsInWords, strings.Join(words[len(words)-phraseWords:], " "))
	}
	if last := len(words) - 1; last > 0 && utf8.RuneCountInString(words[last]) < shortestWord {
		add(endsInWords, words[last])
	}
	before := len(traits)
	for i := 0; i < len(words) && len(traits)-before < wordsKept; i++ {
		if utf8.RuneCountInString(words[i]) >= shortestWord {
			add(hasWord, words[i])
		} else if i > 0 && strings.ContainsFunc(words[i-1], isUnspaced) && strings.ContainsFunc(words[i], isUnspaced) {
			add(hasWord, words[i-1]+words[i])
		}
	}
	different = len(slices.Compact(slices.Sorted(slices.Values(words))))
	for _, key := range copyKeysOf(words, different) {
		traits[key] = ""
	}
	return traits, different
}

func addSigns(text string, add func(kind, string)) {
	first, _ := utf8.DecodeRuneInString(text)
	last, size := utf8.DecodeLastRuneInString(text)
	previous, _ := utf8.DecodeLastRuneInString(text[:len(text)-size])
	switch {
	case text == "" || inWord(first):
	case isOdd(first):
		add(beginsOddly, string(first))
	default:
		add(hasStyle, "begin with “"+string(first)+"”")
	}
	switch {
	case unicode.IsDigit(last):
		add(hasStyle, "end in a number")
	case text == "" || inWord(last):
	case isOdd(last) && !unicode.IsDigit(previous): // After a number it is a unit.
		add(endsOddly, string(last))
	case previous == last || unicode.IsSpace(previous):
		add(endsInSign, string([]rune{previous, last}))
		fallthrough
	default:
		add(endsInSign, string(last))
	}
	for _, r := range text {
		if !inWord(r) && !unicode.IsSpace(r) && !isProse(r) {
			add(hasSign, string(r))
		}
	}
}

func addStyles(text string, add func(kind, string)) {
	const fewestWords = 4
	if spaces := strings.Count(text, " "); spaces > 0 && spaces == 2*strings.Count(text, "  ") {
		add(hasStyle, "have two spaces between all words")
	}
	words := slices.DeleteFunc(strings.Fields(text), func(word string) bool {
		first, _ := utf8.DecodeRuneInString(word)
		return !unicode.IsUpper(first) && !unicode.IsLower(first)
	})
	switch {
	case len(words) < fewestWords:
	case !strings.ContainsFunc(text, unicode.IsLower):
		add(hasStyle, "are all in capitals")
	case !slices.ContainsFunc(words, func(word string) bool { return unicode.IsLower([]rune(word)[0]) }):
		add(hasStyle, "begin every word with a capital")
	}
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// isProse reports whether a sign is ordinary punctuation, in any script.
func isProse(r rune) bool {
	return r == '…' || r == '¡' || r == '¿' ||
		unicode.In(r, unicode.Terminal_Punctuation, unicode.Quotation_Mark, unicode.Ps, unicode.Pe, unicode.Pd)
}

func isOdd(r rune) bool {
	const emojiFrom = 0x2190
	isEmoji := r >= emojiFrom && unicode.In(r, unicode.So, unicode.Sk)
	return !inWord(r) && !isProse(r) && !isEmoji && !unicode.Is(unicode.Sc, r)
}

// wordsOf returns a text's words in lower case. In a script without spaces, each character stands for one.
func wordsOf(text string) (words []string) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !inWord(r) }) {
		if strings.ContainsFunc(word, isUnspaced) {
			words = append(words, strings.Split(word, "")...)
		} else if first, _ := utf8.DecodeRuneInString(word); !unicode.IsMark(first) { // An emoji's modifier is none.
			words = append(words, word)
		}
	}
	return words
}

func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func copyKeysOf(words []string, different int) (keys []Trait) {
	if different < fewestCopied {
		return nil
	}
	k := shortCopy
	if different >= longCopied {
		k = longCopy
	}
	lowest := slices.Repeat([]uint64{math.MaxUint64}, copyKeys*hashesPerKey)
	for i := range len(words) - 1 {
		pair := scramble(hashOf(words[i])) + hashOf(words[i+1])
		for order := range lowest {
			lowest[order] = min(lowest[order], scramble(pair+uint64(order)))
		}
	}
	for band := range slices.Chunk(lowest, hashesPerKey) {
		var key uint64
		for _, hash := range band {
			key = scramble(key + hash)
		}
		keys = append(keys, newTrait(k, key))
	}
	return keys
}

// hashOf is FNV-1a, scrambled. Hashes are stored, so it must be the same in every process.
func hashOf(s string) uint64 {
	hash := uint64(14695981039346656037)
	for i := range len(s) {
		hash = (hash ^ uint64(s[i])) * 1099511628211
	}
	return scramble(hash)
}

// scramble is the last step of SplitMix64, by which every bit of a number moves every other.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// describe says what reviews with the trait do, as in `end in "*"`.
func (t Trait) describe(spelt string) string {
	shown := "“" + spelt + "”"
	if last, _ := utf8.DecodeLastRuneInString(spelt); !unicode.IsGraphic(last) {
		shown = fmt.Sprintf("the invisible character %U", last)
	}
	switch t.kind() {
	case endsOddly, endsInSign, endsInWords:
		return "end in " + shown
	case beginsOddly, beginsWithWords:
		return "begin with " + shown
	case hasStyle:
		return spelt
	case hasWord:
		return "have the word " + shown
	}
	return "have " + shown
}
