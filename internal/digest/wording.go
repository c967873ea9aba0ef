package digest

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"opine/internal/insight"
)

// scope says which reviews are covered: their days, and any filter.
func (w writer) scope() string {
	f, parts := w.filter, []string{"All reviews"}
	switch days := (insight.Period{From: cmp.Or(f.From, w.Extent.From), To: cmp.Or(f.To, w.Extent.To)}); {
	case days.From != "" && days.To != "":
		parts[0] = spellPeriod(days)
	case days.From != "":
		parts[0] = "From " + spellDay(string(days.From))
	case days.To != "":
		parts[0] = "Until " + spellDay(string(days.To))
	}
	for _, values := range [][]string{f.Products, f.Sources, f.Languages, f.Attributes} {
		if len(values) > 0 {
			parts = append(parts, strings.Join(values, ", "))
		}
	}
	for _, stars := range f.Stars {
		parts = append(parts, spellStars(float64(stars)))
	}
	if f.Confidence > 0 {
		parts = append(parts, fmt.Sprint("confidence from ", f.Confidence))
	}
	if f.Suspects != "" {
		parts = append(parts, suspectScopes[f.Suspects])
	}
	return strings.Join(parts, " · ")
}

var suspectScopes = map[string]string{
	"without": "without suspect reviews", "only": "only suspect reviews", "excluded": "only excluded reviews",
}

func (w writer) summary() []string {
	v := w.Volume
	if v.Reviews == 0 {
		return nil
	}
	size := reviews(v.Reviews)
	if v.Rated > 0 {
		size += fmt.Sprintf(", with a mean of %.2f stars", v.StarsSum/float64(v.Rated))
	}
	lines := []string{fmt.Sprintf("%s. %s have a complaint, and %s have praise.", size,
		percent(v.Complaining, v.Reviews), percent(v.Praising, v.Reviews))}
	if w.compares() {
		now, before := w.Now.Volume, w.Before.Volume
		line := fmt.Sprintf("Trends compare %s (%s) with %s (%s).",
			spellPeriod(w.Now.Period), reviews(now.Reviews), spellPeriod(w.Before.Period), reviews(before.Reviews))
		if now.Rated > 0 && before.Rated > 0 {
			line += fmt.Sprintf(" The mean went from %.2f to %.2f stars.",
				before.StarsSum/float64(before.Rated), now.StarsSum/float64(now.Rated))
		}
		lines = append(lines, line)
	}
	return lines
}

func (w writer) compares() bool {
	return w.Now != nil && w.Now.Volume.Reviews > 0 && w.Before.Volume.Reviews > 0
}

func (w writer) size(n uint64) string {
	return fmt.Sprintf("%s (%s)", reviews(n), percent(n, w.Volume.Reviews))
}

// facts are a problem's trend, its cost and its worst place, where each is known.
func (w writer) facts(p insight.Priority) (facts []string) {
	switch rise := p.Rise; {
	case rise != nil:
		where, earlier := "", "up from "+percent(rise.Before.Reviews, rise.Before.Of)
		if rise.Product != "" {
			where = " in " + rise.Product
		}
		if rise.Elsewhere != nil {
			earlier = "against " + percent(rise.Elsewhere.Reviews, rise.Elsewhere.Of) + " elsewhere"
		}
		facts = append(facts, fmt.Sprintf("Rising%s: %s of reviews (%s), %s.",
			where, percent(rise.Now.Reviews, rise.Now.Of), spellPeriod(rise.Periods.Now), earlier))
	case w.compares():
		facts = append(facts, fmt.Sprintf("%s: %s of reviews now, and %s before.",
			map[string]string{insight.Falling: "Falling", insight.Steady: "No clear change"}[p.Trend],
			percent(p.Now, w.Now.Volume.Reviews), percent(p.Before, w.Before.Volume.Reviews)))
	}
	if p.Cost != nil {
		cost := fmt.Sprintf("Costs %s in each review that has it", spellStars(-p.Cost.PerReview.Stars))
		if onMean := -p.Cost.OnMean.Stars; onMean >= 0.005 {
			cost += fmt.Sprintf(", and lowers the mean rating by %.2f", onMean)
		}
		facts = append(facts, cost+".")
	}
	if worst := p.Worst; worst != nil {
		facts = append(facts, fmt.Sprintf("Worst in %s: %s of its reviews, against %s elsewhere.", worst.Name,
			percent(worst.Here.Reviews, worst.Here.Of), percent(worst.Elsewhere.Reviews, worst.Elsewhere.Of)))
	}
	return facts
}

func reviews(n uint64) string {
	if n == 1 {
		return "1 review"
	}
	return message.NewPrinter(language.English).Sprintf("%d reviews", n)
}

// percent rounds as the dashboard does.
func percent(part, whole uint64) string {
	switch share := 100 * float64(part) / float64(max(1, whole)); {
	case part > 0 && share < 0.05:
		return "<0.1%"
	case part > 0 && share < 9.95:
		return fmt.Sprintf("%.1f%%", share)
	default:
		return fmt.Sprintf("%d%%", int(share+0.5))
	}
}

func spellStars(stars float64) string {
	number := strings.TrimSuffix(strconv.FormatFloat(stars, 'f', 1, 64), ".0")
	if number == "1" {
		return "1 star"
	}
	return number + " stars"
}

// spellDay takes a day, or a month such as 2026-03.
func spellDay(date string) string {
	if month, err := time.Parse("2006-01", date); err == nil {
		return month.Format("Jan 2006")
	}
	day, _ := time.Parse(time.DateOnly, date) // Package insight has checked it.
	return day.Format("2 Jan 2006")
}

func spellPeriod(p insight.Period) string {
	from, to := spellDay(string(p.From)), spellDay(string(p.To))
	switch {
	case from == to:
		return to
	case p.From[:4] == p.To[:4]:
		from = strings.TrimSuffix(from, " "+string(p.To[:4]))
	}
	return from + " to " + to
}

func capital(text string) string {
	letters := []rune(text)
	if len(letters) > 0 {
		letters[0] = unicode.ToUpper(letters[0])
	}
	return string(letters)
}
