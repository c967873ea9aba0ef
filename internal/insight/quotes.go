package insight

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Quote is one whole sentence of a review.
type Quote struct {
	Text    string   `json:"text"`
	Phrase  Range    `json:"phrase" doc:"The words that make the point, within the quote"`
	Topic   string   `json:"topic"`
	ID      string   `json:"id"`
	Product string   `json:"product"`
	Stars   *float64 `json:"stars"`
	Date    string   `json:"date" doc:"A day, a month, or empty"`

	// words are those of the sentence, and point those of the finding, as stems.
	words, point []string
	merit        float64
}

var (
	// personal matches what may identify someone: an address, a link, or a long number.
	personal = regexp.MustCompile(`\S@\S|https?:|www\.|\d[\d -]{5,}\d`)
	// unfit matches words that nobody would forward to a colleague, in any language. "Retard" is French for a delay.
	unfit = regexp.MustCompile(`(?i)\b(fuck|f\*|shit|bullshit|bitch|asshole|cunt|wtf|retarded|damn|crap|piss|` +
		`schei(ß|ss)|arsch|verarsch|merd[ae]|putain|connard|mierda|putas?\b|joder|cazz|stronz|kut\b|klote|porra\b|` +
		`caralho|bosta\b)`)
	// continues matches the start of a sentence that leans on the one before.
	continues = regexp.MustCompile(
		`(?i)^((and|but|so|or|also|then|plus|because|which|however|besides|additionally|if|` +
			`this|that|these|those|he|she|second(ly)?|again|\d)\b|` +
			`(und|aber|oder|auch|dann|außerdem|zudem|et|mais|ou|donc|puis|ensuite|de plus|y|pero|además|luego|también|` +
			`e|ma|però|poi|inoltre|quindi|maar|dus|ook|daarna|mas|porém|também|além disso)[ ,])`,
	)
)

// readability is 0 for a sentence that reads well alone, and lower for each thing that stands in the way.
func readability(sentence string) (score float64) {
	// Below eight words a sentence rarely says more than the problem's name.
	words := float64(len(strings.Fields(sentence)))
	score = -0.15*max(0, 8-words) - 0.06*max(0, words-20)
	letters := []rune(sentence)
	for _, fault := range []struct {
		found bool
		cost  float64
	}{
		{personal.MatchString(sentence), 5},
		{unfit.MatchString(sentence), 2},
		{sentence == strings.ToUpper(sentence) && sentence != strings.ToLower(sentence), 0.8},
		{continues.MatchString(sentence), 0.4},
		{!unicode.IsUpper(letters[0]) && !strings.ContainsRune("¿¡", letters[0]), 0.3},
		{!strings.ContainsRune(".!?", letters[len(letters)-1]), 0.2},
		{strings.Count(sentence, "(") != strings.Count(sentence, ")") || strings.Count(sentence, `"`)%2 == 1, 0.4},
		{strings.Contains(sentence, "..") || strings.Contains(sentence, "!!") || strings.Contains(sentence, "??"), 0.2},
	} {
		if fault.found {
			score -= fault.cost
		}
	}
	return score
}

// bestQuotes chooses up to so many, each from another review. They are typical of the candidates and fit the name,
// if there is one, and are otherwise as unlike each other as can be.
func bestQuotes(candidates []Quote, name string, most int) []Quote {
	chosen, gist, usual := []Quote{}, stems(name), map[string]float64{}
	for _, q := range candidates {
		for _, word := range slices.Compact(slices.Sorted(slices.Values(q.point))) {
			usual[word] += 1 / float64(len(candidates))
		}
	}
	for i, q := range candidates {
		candidates[i].merit += 0.6*shareIn(gist, q.point) + 0.4*shareIn(gist, q.words)
		for _, word := range q.point {
			candidates[i].merit += usual[word] / float64(len(q.point))
		}
	}
	for len(chosen) < most && len(candidates) > 0 {
		best := slices.MaxFunc(candidates, func(a, b Quote) int {
			return cmp.Or(cmp.Compare(math.Round(a.merit*1e6), math.Round(b.merit*1e6)), cmp.Compare(a.ID, b.ID))
		})
		chosen = append(chosen, best)
		candidates = slices.DeleteFunc(candidates, func(q Quote) bool {
			return q.Topic == best.Topic && q.ID == best.ID || slices.Equal(q.words, best.words)
		})
		for i, q := range candidates {
			candidates[i].merit -= shareIn(q.words, best.words)
		}
	}
	return chosen
}

// stems returns the start of each word in lower case, so that "refund" matches "refunded".
func stems(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	for i, word := range words {
		letters := []rune(strings.TrimSuffix(word, "s"))
		words[i] = string(letters[:min(len(letters), 5)])
	}
	return words
}

// shareIn returns the share of some words that are among others.
func shareIn(words, others []string) float64 {
	found := 0.0
	for _, word := range words {
		if slices.Contains(others, word) {
			found++
		}
	}
	return found / float64(max(1, len(words)))
}
