// Package urgency reads in a review's words how soon it needs an answer. What its stars, votes and age add is in
// the query that ranks reviews, ../sql/answer_first.sql.
package urgency

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"opine/schemas"
)

// Reason is what makes a review urgent.
type Reason string

// The reasons, the gravest first.
const (
	Safety  Reason = "safety"
	Legal   Reason = "legal"
	Money   Reason = "money"
	Leaving Reason = "leaving"

	// repaid is no reason, but a sign that the money has come back.
	repaid Reason = "repaid"
)

// Sign is a reason, with the customer's words that show it.
type Sign struct {
	Reason Reason
	Words  string
	Points float64
}

// Points adds up some signs. For comparison, one star gives 2.
func Points(signs []Sign) (points float64) {
	for _, s := range signs {
		points += s.Points
	}
	return points
}

// Signs returns the strongest sign of each reason, from the model's findings and from known phrases.
// stars is 0 for an unrated review.
func Signs(text string, stars float64, sentences []schemas.Sentence) (signs []Sign) {
	var findings []schemas.Finding
	for _, s := range sentences {
		findings = append(findings, s.Findings()...)
	}
	complains := slices.ContainsFunc(findings, func(f schemas.Finding) bool { return f.Sentiment == schemas.Negative })
	praises := slices.ContainsFunc(findings, func(f schemas.Finding) bool { return f.Sentiment == schemas.Positive })
	if !complains && (stars > 3 || praises && (stars == 0 || stars > 2)) {
		return nil
	}
	characters := []rune(text)
	words := wordsOf(characters)
	inWords, inFindings := cuesIn(characters, words), signsOf(findings)
	isRepaid := slices.ContainsFunc(inWords, func(s Sign) bool { return s.Reason == repaid })
	isOfStory := slices.ContainsFunc(findings, func(f schemas.Finding) bool { return f.Category == "content" })
	for _, reason := range []Reason{Safety, Legal, Money, Leaving} {
		worded, found := strongest(inWords, reason), strongest(inFindings, reason)
		sign := strongest([]Sign{worded, found}, reason)
		if sign.Points == 0 {
			continue
		}
		sign.Points += min(worded.Points, found.Points) / 4 // Two witnesses are surer than one.
		if reason == Money && worded.Points > 0 {
			sign.Points += forAmount(largestAmount(characters, words))
		}
		// The harm has blown over, or may have befallen a character in a story.
		if reason == Money && isRepaid || stars >= 4 && reason != Legal || reason == Safety && isOfStory {
			sign.Points /= 2
		}
		signs = append(signs, sign)
	}
	return signs
}

func strongest(signs []Sign, reason Reason) (best Sign) {
	for _, s := range signs {
		if s.Reason == reason && s.Points > best.Points {
			best = s
		}
	}
	return best
}

// signsOf reads the model's findings, which catch what no list of phrases does.
func signsOf(findings []schemas.Finding) (signs []Sign) {
	for _, f := range findings {
		sign := Sign{Words: f.Wording()}
		switch {
		case f.Sentiment != schemas.Negative:
			continue
		case f.Category == "safety":
			sign.Reason, sign.Points = Safety, 4*f.Confidence
		case f.Kind != schemas.Fact:
			continue
		case f.Category == "refunds":
			sign.Reason, sign.Points = Money, 2.5*f.Confidence
		case f.Category == "billing":
			sign.Reason, sign.Points = Money, 1.5*f.Confidence
		case f.Category == "loyalty":
			sign.Reason, sign.Points = Leaving, 0.75*f.Confidence
		}
		signs = append(signs, sign)
	}
	return signs
}

// forAmount gives half a point for 10 of any currency, one for 100, and one and a half for 1,000 or more.
func forAmount(amount float64) float64 { return min(1.5, math.Log10(max(1, amount))/2) }

// largestAmount returns the largest number that stands beside a currency's sign or name.
func largestAmount(text []rune, words []word) (largest float64) {
	currencies := strings.Fields("$ dollar dollars bucks usd cad euro euros eur pounds gbp rs rupees inr")
	for i, w := range words {
		beside := words[max(0, i-1):min(len(words), i+2)]
		amount, err := strconv.ParseUint(w.plain, 10, 32)
		if err != nil ||
			!slices.ContainsFunc(beside, func(w word) bool { return slices.Contains(currencies, w.plain) }) {
			continue
		}
		// In 1,200 a comma ends the word. Cents have two digits.
		if i+1 < len(words) && len(words[i+1].plain) == 3 && words[i+1].start == w.end+1 && text[w.end] != ' ' {
			amount *= 1000
		}
		largest = max(largest, float64(amount))
	}
	return largest
}
