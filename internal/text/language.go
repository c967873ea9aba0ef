package text

import (
	"fmt"
	"slices"
	"unicode"

	"github.com/RadhiFadlillah/whatlanggo"
	"golang.org/x/text/language"
)

const (
	// Trigrams misjudge fewer words than this, and lists whose items are shorter than a phrase.
	minGuessedWords = 8
	minPhraseWords  = 5
	maxGuessedBytes = 2 << 10
)

// canonical spells a language one way: Mandarin is "zh", and Hebrew "he" and not "iw".
const canonical = language.Macro | language.Deprecated

// Languages tells text in a model's languages from other text. In doubt, text is the model's,
// since a review that is turned away is lost to every figure. It is safe for concurrent use.
//
// Telltale words decide. A statistical detector takes short English and names of dishes for
// other languages, so one is asked only about prose that has hardly any of the model's words.
type Languages struct {
	clues clues
	own   map[whatlanggo.Lang]bool
	tags  []string // Without regions: "pt", and not "pt-BR".
}

// NewLanguages returns the rules for a model of the languages with these tags, such as "en" or
// "pt-BR". With none, every text is the model's.
func NewLanguages(tags []string) (Languages, error) {
	if len(tags) == 0 {
		return Languages{}, nil
	}
	l := Languages{own: map[whatlanggo.Lang]bool{}}
	var codes []string
	var scripts []*unicode.RangeTable
	for _, name := range tags {
		tag, err := canonical.Parse(name)
		if err != nil {
			return Languages{}, fmt.Errorf("%q is no language tag, such as en or pt-BR", name)
		}
		base, _ := tag.Base()
		script, _ := tag.Script()
		codes = append(codes, base.String())
		scripts = append(scripts, letters(script)...)
	}
	for lang := range whatlanggo.Langs {
		if slices.Contains(codes, code(lang)) {
			l.own[lang] = true
		}
	}
	l.tags, l.clues = slices.Compact(slices.Sorted(slices.Values(codes))), readClues(codes, scripts)
	return l, nil
}

// letters returns the letters of a script, other than Latin ones. For a script that it does not
// know it returns all, so that no review is turned away for its letters.
func letters(script language.Script) []*unicode.RangeTable {
	known, ok := map[string][]*unicode.RangeTable{
		"Latn": nil, "Cyrl": {unicode.Cyrillic}, "Grek": {unicode.Greek}, "Arab": {unicode.Arabic},
		"Hebr": {unicode.Hebrew}, "Deva": {unicode.Devanagari}, "Thai": {unicode.Thai},
		"Hans": {unicode.Han}, "Hant": {unicode.Han}, "Kore": {unicode.Hangul, unicode.Han},
		"Jpan": {unicode.Han, unicode.Hiragana, unicode.Katakana},
	}[script.String()]
	if !ok {
		return []*unicode.RangeTable{unicode.Letter}
	}
	return known
}

// code returns the tag that a manifest would give a language of the detector's.
func code(lang whatlanggo.Lang) string {
	base, _ := canonical.Make(lang.Iso6393()).Base()
	return base.String()
}

// check reports whether the given sentences of s, taken together, are in the model's languages.
// If so, foreign marks any one that is plainly not, as in a review written in two languages.
func (l Languages) check(s string, sentences []Span) (foreign []bool, ok bool) {
	foreign = make([]bool, len(sentences))
	if l.own == nil {
		return foreign, true
	}
	var all tally
	for i, sentence := range sentences {
		t := l.clues.count(s[sentence.Start:sentence.End])
		foreign[i] = t.foreign.sure >= 2 && t.outvoted()
		all.add(t)
	}
	switch {
	case all.outvoted():
		// The model's language may be one without a list of words.
		guess := whatlanggo.Detect(sample(s, sentences))
		return foreign, l.own[guess.Lang] && guess.IsReliable()
	case all.words >= minGuessedWords && all.phrase >= minPhraseWords && all.own.sure*15 < all.words:
		return foreign, !l.guessedForeign(sample(s, sentences))
	}
	return foreign, true
}

// guessedForeign reports whether another language fits s far better than each of the model's.
// Which other one it is does not matter, and is much harder to tell.
func (l Languages) guessedForeign(s string) bool {
	best := whatlanggo.DetectLang(s)
	if best < 0 || l.own[best] || len(l.own) == 0 {
		return false
	}
	rivals := map[whatlanggo.Lang]bool{best: true}
	for lang := range l.own {
		rivals[lang] = true
	}
	guess := whatlanggo.DetectWithOptions(s, whatlanggo.Options{Whitelist: rivals})
	return guess.Lang == best && guess.IsReliable()
}

// sample returns the start of the sentences, since more of them would tell the detector no more.
func sample(s string, sentences []Span) string {
	var joined []byte
	for _, sentence := range sentences {
		joined = append(append(joined, s[sentence.Start:sentence.End]...), ' ')
	}
	return string(joined[:min(len(joined), maxGuessedBytes)])
}
