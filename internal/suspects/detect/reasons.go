package detect

import (
	"fmt"
	"math"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Figures about the days around a group are rounded, so that its reason seldom changes as reviews arrive.

func (c calendar) describe(b burst) string {
	rating := "five stars"
	if b.tone == low {
		rating = "one or two stars"
	}
	when := "on " + Date(c.days[b.from].Day).Format("2 January 2006")
	if days := c.length(b.stretch); days > 1 {
		when = fmt.Sprintf("in the %d days from %s", days, Date(c.days[b.from].Day).Format("2 January 2006"))
	}
	return fmt.Sprintf("%s reviews gave %s %s, where about %s would be usual. "+
		"That is %.0f%% of the ratings, against about %.0f%% in the months around.",
		number(b.rated[b.tone]), rating, when, number(roughly(b.expected)),
		100*share(b.rated[b.tone], b.rated.all()), 5*math.Round(20*share(b.usual[b.tone], b.usual.all())))
}

func (s shared) describeRarity() string {
	switch others := share(s.elsewhere, s.elsewhereOf); {
	case s.elsewhereOf == 0 || others > rare:
		return "which those with other ratings hardly do"
	case s.elsewhere == 0:
		return "which no review does in the months around"
	default:
		return fmt.Sprintf("which under %.0f%% do in the months around", math.Floor(100*others)+1)
	}
}

func describeRatings(members []*candidate) string {
	var byStars [6]int
	commonest := 0
	for _, c := range members {
		if byStars[c.stars()]++; byStars[c.stars()] > byStars[commonest] {
			commonest = c.stars()
		}
	}
	rating := [...]string{"no rating", "one star", "two stars", "three stars", "four stars", "five stars"}[commonest]
	if byStars[commonest] == len(members) {
		return "All give " + rating + "."
	}
	return number(byStars[commonest]) + " of them give " + rating + "."
}

// roughly rounds to one significant digit, and to at least 1.
func roughly(x float64) int {
	unit := math.Pow(10, math.Floor(math.Log10(max(1, x))))
	return int(max(1, math.Round(x/unit)) * unit)
}

func number(n int) string { return message.NewPrinter(language.English).Sprint(n) }
