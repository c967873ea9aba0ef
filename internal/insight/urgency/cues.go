package urgency

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

//go:embed cues.txt
var cueFile string

// cue is a phrase of cues.txt. Each of its steps is the choices for one word, or nil for a gap.
type cue struct {
	reason Reason
	points float64
	steps  [][]string
}

const (
	longestGap = 4
	// keyLetters is how much of a word finds the cues that begin with it. No start of a word is shorter.
	keyLetters = 3
)

func keyOf(word string) string { return word[:min(len(word), keyLetters)] }

// cues has them by the start of their first word.
var cues = sync.OnceValue(func() map[string][]cue {
	byStart := map[string][]cue{}
	var heading cue
	for line := range strings.Lines(cueFile) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if _, err := fmt.Sscanf(line, "[%s %g]", &heading.reason, &heading.points); err == nil {
			continue
		}
		for phrase := range strings.SplitSeq(line, ",") {
			c := heading
			for step := range strings.FieldsSeq(phrase) {
				c.steps = append(
					c.steps,
					slices.DeleteFunc(strings.Split(step, "|"), func(s string) bool { return s == "~" }),
				)
			}
			for _, first := range c.steps[0] {
				byStart[keyOf(first)] = append(byStart[keyOf(first)], c)
			}
		}
	}
	return byStart
})

// word is one of a text's, as cues.txt would spell it, with its place in characters.
// The end of a sentence is an empty word.
type word struct {
	plain      string
	start, end int
}

func wordsOf(text []rune) (words []word) {
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '\'' || r == '’' }
	for at := 0; at < len(text); {
		w := word{start: at, end: at + 1}
		switch r := text[at]; {
		case inWord(r):
			for w.end < len(text) && inWord(text[w.end]) {
				w.end++
			}
			w.plain = strings.Map(func(r rune) rune {
				if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
					return -1
				}
				return unicode.ToLower(r)
			}, norm.NFD.String(string(text[at:w.end])))
			words = append(words, w)
		case unicode.Is(unicode.Sc, r):
			w.plain = "$"
			words = append(words, w)
		case strings.ContainsRune(".!?\n", r) && (w.end == len(text) || !unicode.IsDigit(text[w.end])):
			words = append(words, w)
		}
		at = w.end
	}
	return words
}

// match returns how many of the first words some steps take, or -1 if they do not fit.
func match(steps [][]string, words []word) int {
	if len(steps) == 0 {
		return 0
	}
	if len(steps[0]) == 0 {
		for gap := 0; gap <= longestGap && gap < len(words) && words[gap].plain != ""; gap++ {
			if n := match(steps[1:], words[gap:]); n >= 0 {
				return gap + n
			}
		}
		return -1
	}
	if len(words) == 0 || !slices.ContainsFunc(steps[0], func(choice string) bool {
		start, open := strings.CutSuffix(choice, "*")
		return words[0].plain == choice || open && strings.HasPrefix(words[0].plain, start)
	}) {
		return -1
	}
	if n := match(steps[1:], words[1:]); n >= 0 {
		return 1 + n
	}
	return -1
}

// isDenied reports whether the words before the last turn it round, as in "nobody was injured". They must be in its
// clause, unlike in "no refund, so legal action" and in "if not I will sue".
func isDenied(text []rune, words []word) bool {
	const reach = 2
	cue := len(words) - 1
	for i := cue - 1; i >= max(0, cue-reach); i-- {
		if words[i].plain == "" || strings.ContainsAny(string(text[words[i].end:words[i+1].start]), ",;:(–—") {
			return false
		}
		switch words[i].plain {
		case "no", "not", "never", "nobody", "without", "didnt", "dont", "doesnt", "wasnt", "werent", "isnt", "wont",
			"wouldnt", "havent", "hasnt", "hadnt",
			"nicht", "kein", "keine", "ohne", "pas", "aucun", "aucune", "sans", "sin", "non", "senza", "niet", "geen",
			"zonder", "nao", "sem":
			return i == 0 || words[i-1].plain != "if" && words[i-1].plain != "or"
		}
	}
	return false
}

// cuesIn returns a sign for each cue in a text.
func cuesIn(text []rune, words []word) (signs []Sign) {
	for i, w := range words {
		for _, c := range cues()[keyOf(w.plain)] {
			n := match(c.steps, words[i:])
			isIdiom := n > 0 && i+n < len(words) && words[i+n-1].plain == "sick" && words[i+n].plain == "of"
			// "Did not get my money back" is as bad as "want my money back".
			if n > 0 && !isIdiom && (c.reason == Money || !isDenied(text, words[:i+1])) {
				signs = append(signs, Sign{c.reason, string(text[w.start:words[i+n-1].end]), c.points})
			}
		}
	}
	return signs
}
