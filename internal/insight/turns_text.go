package insight

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"opine/internal/insight/turning"
	"opine/internal/text"
)

// newRatio is how many times as frequent a complaint must have become, to be called new.
const newRatio = 8

// change says what changed and when, as precisely as the reviews tell.
func (p TurningPoint) change() string {
	const month = "January 2006"
	when := "around " + p.Day.time().Format("2 "+month)
	switch days := p.Likely.Days(); {
	case days > 200:
		when = fmt.Sprintf("between %s and %s", p.Likely.From.time().Format(month), p.Likely.To.time().Format(month))
	case days > 60 || p.stored.ByMonth:
		when = "around " + p.Day.time().Format(month)
	}
	if p.Of == turning.Stars {
		verb := "Rose"
		if p.Worse {
			verb = "Fell"
		}
		return fmt.Sprintf("%s from %.1f to %.1f stars %s", verb, p.Before, p.After, when)
	}
	verb := "fell"
	if p.Worse {
		verb = "rose"
	}
	what := cmp.Or(map[string]string{
		"overall": "Bad verdicts", "loyalty": "Talk of leaving", "other": "Other complaints",
	}[p.Of], "Complaints about "+strings.ToLower(text.CategoryLabel(p.Of)))
	return fmt.Sprintf("%s %s from %s to %s of reviews %s", what, verb, percent(p.Before), percent(p.After), when)
}

// caveat tells of suspect reviews, if their share changed by a tenth of all at the point.
func (p TurningPoint) caveat() string {
	near := p.stored.Near
	before, after := float64(near.SuspectBefore)/float64(near.Before), float64(near.SuspectAfter)/float64(near.After)
	if math.Abs(after-before) < 0.1 {
		return ""
	}
	return fmt.Sprintf("Suspect reviews may explain it: they are %s of those just before, and %s of those just after.",
		percent(before), percent(after))
}

func percent(share float64) string {
	if share > 0 && share < 0.0995 {
		return fmt.Sprintf("%.1f%%", 100*share)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// sentence puts the product before the change, and after it a clause such as: when the problem “no sound” began.
func (p TurningPoint) sentence() string {
	s := p.Change
	if p.Product != "" {
		s = p.Product + ": " + strings.ToLower(s[:1]) + s[1:]
	}
	var clauses []string
	for _, moved := range []string{"began", "grew", "faded"} {
		var names []string
		for _, problem := range p.Problems {
			if problem.Moved == moved {
				names = append(names, "“"+problem.Name+"”")
			}
		}
		switch last := len(names) - 1; {
		case last == 0:
			clauses = append(clauses, fmt.Sprintf("the problem %s %s", names[0], moved))
		case last > 0:
			clauses = append(clauses,
				fmt.Sprintf("the problems %s and %s %s", strings.Join(names[:last], ", "), names[last], moved))
		}
	}
	if len(clauses) > 0 {
		s += ", when " + strings.Join(clauses, ", and ")
	}
	return strings.TrimSpace(s + ". " + p.Caveat)
}
