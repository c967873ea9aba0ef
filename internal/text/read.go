package text

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Revision numbers the rules of Read and of aspects' names. Raise it with any change to what they give.
// No earlier rules are kept: `opine status` says that a replay would bring older rows in line.
const Revision = 2

// How Google marks a review that it has translated.
const (
	translationMark = "(Translated by Google)"
	originalMark    = "(Original)"
)

const ownTranslationMark = "\n\n(Translation)\n"

// WithTranslation returns a body that Read scores from the translation if the model lacks the original's language.
func WithTranslation(original, translation string) string {
	switch {
	case strings.TrimSpace(original) == "":
		return translation
	case strings.Contains(original, translation) || strings.Contains(original, translationMark):
		return original
	}
	return original + ownTranslationMark + translation
}

// Split is a review that is cleaned and split into sentences, ready for a model.
type Split struct {
	// Text is what compose returns.
	Text string
	// Unsupported says that the review is in none of the model's languages. It has no sentences then.
	Unsupported bool
	// Language is the tag of the language of most of it, or empty if that cannot be told.
	Language  string
	Sentences []Span
	// Languages has each sentence's, which differs from the review's only where that is plain.
	Languages []string
	// Foreign marks the sentences that the model cannot read, in a review that it can.
	Foreign []bool
}

// Read cleans and splits a review. Of a translation and its original it takes the first that is
// in the model's languages, so that nothing is counted twice. A model that reads the original gets that.
func Read(title, body string, languages Languages) Split {
	title, body = WithoutFurniture(title, body)
	r := Split{Text: compose(title, body)}
	common, versions := Span{0, len(r.Text)}, []Span(nil)
	if strings.Contains(r.Text, translationMark) {
		common, versions = findVersions(r.Text, len(compose(title, "")))
		if len(versions) > 0 && languages.surelyReads(r.Text[versions[1].Start:versions[1].End]) {
			slices.Reverse(versions)
		}
	} else if at := strings.LastIndex(r.Text, ownTranslationMark); at >= 0 {
		start := min(at, len(compose(title, "")))
		common, versions = Span{0, start}, []Span{{start, at}, {at + len(ownTranslationMark), len(r.Text)}}
	}
	var choices [][]Span
	for _, version := range versions {
		if strings.TrimFunc(r.Text[version.Start:version.End], blank) != "" {
			choices = append(choices, []Span{common, version})
		}
	}
	if len(choices) == 0 {
		choices = append(choices, []Span{common})
	}
	for _, parts := range choices {
		language := languages.of(r.Text, parts)
		sentences := sentencesIn(r.Text, parts[0], language)
		for _, part := range parts[1:] {
			sentences = append(sentences, sentencesIn(r.Text, part, language)...)
		}
		if foreign, ok := languages.check(r.Text, sentences); ok {
			r.Language, r.Sentences, r.Foreign = language, sentences, foreign
			r.Languages = languages.ofEach(r.Text, sentences, language)
			return r
		}
	}
	r.Unsupported, r.Language = true, identify(r.Text, choices[0])
	if slices.Contains(languages.tags, r.Language) {
		r.Language = ""
	}
	return r
}

// findVersions parts s, whose body starts at the given offset, into what comes before the two
// versions of a review, and the translation and its original. Google writes them in either order:
//
//	(Translated by Google) TRANSLATION (Original) ORIGINAL
//	ORIGINAL (Translated by Google) TRANSLATION
func findVersions(s string, body int) (common Span, versions []Span) {
	before, after, found := strings.Cut(s[body:], translationMark)
	if !found {
		return Span{0, len(s)}, nil
	}
	mark, start := body+len(before), len(s)-len(after)
	// Within a line "(Original)" may be a flavour, unless the original has yet to come.
	end := strings.Index(after, "\n"+originalMark)
	if end >= 0 {
		end++
	} else if strings.TrimFunc(before, blank) == "" {
		end = strings.LastIndex(after, originalMark)
	}
	if end < 0 {
		return Span{0, body}, []Span{{start, len(s)}, {body, mark}}
	}
	return Span{0, mark}, []Span{{start, start + end}, {start + end + len(originalMark), len(s)}}
}

func sentencesIn(s string, part Span, language string) []Span {
	sentences := Sentences(s[part.Start:part.End], language)
	for i := range sentences {
		sentences[i].Start += part.Start
		sentences[i].End += part.Start
	}
	return sentences
}

// Spaced returns s with spaces for all that Words takes for a blank, and every offset unchanged.
// A tokenizer drops control characters and zero-width spaces, and so joins the words around them.
func Spaced(s string) string {
	var spaced []byte
	for i, r := range s {
		if (r < ' ' || r > '~') && blank(r) {
			if spaced == nil {
				spaced = []byte(s)
			}
			copy(spaced[i:], "    "[:utf8.RuneLen(r)])
		}
	}
	if spaced == nil {
		return s
	}
	return string(spaced)
}
