package detect

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"opine/internal/source/field"
	"opine/internal/testenv"
	"opine/schemas"
)

// summarise returns the days of some reviews, in order.
func summarise(reviews []Review) (days []Day) {
	byDay := map[int]*Summary{}
	for _, r := range reviews {
		if byDay[r.Day] == nil {
			byDay[r.Day] = &Summary{}
		}
		byDay[r.Day].Add(r)
	}
	for _, summary := range byDay {
		days = append(days, summary.Day())
	}
	slices.SortFunc(days, func(a, b Day) int { return a.Day - b.Day })
	return days
}

// writings spares reducing a product's texts again for each plant.
var writings = map[string]Writing{}

func groupsOf(all []written) (groups []Group) {
	var reviews []Review
	texts := map[string]string{}
	for _, w := range all {
		if _, known := writings[w.Text]; !known {
			writings[w.Text] = WritingOf(w.Text)
		}
		texts[w.ID], reviews = w.Text, append(reviews, Review{
			ID: w.ID, Day: w.Day, LastDay: w.LastDay, Stars: w.Stars, Writing: writings[w.Text],
			Read: w.Read, Complains: w.Complains, Specific: w.Specific,
		})
	}
	for _, e := range Episodes(summarise(reviews)) {
		wanted := slices.DeleteFunc(
			slices.Clone(reviews),
			func(r Review) bool { return !slices.Contains(e.Days, r.Day) },
		)
		groups = append(groups, e.Groups(wanted, func(r Review) string { return texts[r.ID] })...)
	}
	return groups
}

// flagged counts the suspect reviews that pass a test, and those that do not.
func flagged(reviews []written, test func(written) bool) (passing, others int) {
	suspect := map[string]bool{}
	for _, g := range groupsOf(reviews) {
		for _, r := range g.Reviews {
			suspect[r.ID] = true
		}
	}
	for _, r := range reviews {
		if suspect[r.ID] && test(r) {
			passing++
		}
	}
	return passing, len(suspect) - passing
}

const firstDay = 20000

// steady returns a product's reviews from one day until another. A share of them has five stars.
func steady(seed uint64, from, to int, perDay, fiveStars float64) (reviews []written) {
	rng := rand.New(rand.NewPCG(seed, 1))
	for at := float64(from); ; {
		if at += rng.ExpFloat64() / perDay; at >= float64(to) {
			return reviews
		}
		r := written{ID: fmt.Sprint(seed, " ", at), Day: firstDay + int(at), Stars: 5, Text: praise(rng), Read: true}
		if rng.Float64() >= fiveStars {
			r.Stars, r.Complains, r.Specific = float64(1+rng.IntN(4)), true, rng.IntN(4) > 0
			r.Text = oneOf(rng, "The|My|Their", "box|price|screen|delivery|menu", "was|seems", "late|poor|odd|wrong")
		}
		r.Text += oneOf(rng, ".|.|!|||| :)")
		reviews = append(reviews, r)
	}
}

// expectPlants requires that four in five of a campaign are flagged, and few others. Of an outage it requires none.
// The plants that are named as hidden need not be found.
func expectPlants(t *testing.T, host string, reviews []written, day int, hidden ...string) {
	t.Helper()
	_, without := flagged(reviews, func(written) bool { return false })
	for _, p := range plants() {
		planted, others := flagged(
			p.into(reviews, day),
			func(r written) bool { return strings.HasPrefix(r.ID, "planted") },
		)
		others -= without
		t.Logf("%s, %s: %d of %d, and %d others", host, p.name, planted, p.count, others)
		missed := 5*planted < 4*p.count && !slices.Contains(hidden, p.name)
		if p.suspect && (missed || 2*others > planted) || !p.suspect && planted+others > 0 {
			t.Errorf("%s, %s: %d of %d are flagged, and %d others", host, p.name, planted, p.count, others)
		}
	}
}

func TestCampaignsAreFlaggedAndOutagesAreNot(t *testing.T) {
	expectPlants(t, "amid a year", steady(1, 0, 365, 4, 0.55), firstDay+150)
	expectPlants(t, "at the start of a poor product", steady(2, 0, 300, 0.6, 0.1), firstDay)
	expectPlants(t, "as the last thing", steady(3, 0, 200, 2, 0.5), firstDay+170)
}

func TestAQuirkOfAnyFormIsLearntFromARunOfTwoMonths(t *testing.T) {
	product := steady(1, 0, 365, 4, 0.55)
	for _, form := range []string{"%s 7%d", ".%s", "- %s", "%s xq", "%s;", `"%s"`, "%s#.", "%s  "} {
		run := plant{days: 60, count: 110, write: func(rng *rand.Rand) written {
			text := strings.NewReplacer("%s", praise(rng), "%d", fmt.Sprint(rng.IntN(9000))).Replace(form)
			if strings.HasSuffix(form, "  ") {
				text = strings.Join(strings.Fields(text), "  ")
			}
			return written{Stars: 5, Text: text, Read: true}
		}}
		found, others := flagged(run.into(product, firstDay+110),
			func(r written) bool { return strings.HasPrefix(r.ID, "planted") })
		if 5*found < 4*run.count || others > 0 {
			t.Errorf("%q: %d of %d are flagged, and %d others", form, found, run.count, others)
		}
	}
}

func TestWhatProductsDoByThemselvesIsNotFlagged(t *testing.T) {
	cutShort := steady(9, 100, 130, 20, 0.6)
	for i := range cutShort {
		cutShort[i].Text += " >"
	}
	histories := map[string][]written{
		"the rating falls":          slices.Concat(steady(1, 0, 60, 5, 0.9), steady(2, 60, 300, 5, 0.1)),
		"the rating recovers":       slices.Concat(steady(1, 0, 200, 5, 0.1), steady(2, 200, 250, 5, 0.9)),
		"a sale brings many buyers": slices.Concat(steady(1, 0, 300, 3, 0.6), steady(2, 100, 104, 100, 0.6)),
		"it begins to ask for ratings": slices.Concat(
			steady(1, 0, 300, 2, 0.3), steady(2, 100, 300, 20, 0.95)),
		"an export ends every text in a sign": slices.Concat(steady(1, 0, 100, 20, 0.6), cutShort),
	}
	for seed := range uint64(20) {
		histories[fmt.Sprint("steady ", seed)] = steady(seed, 0, 365, 0.5+float64(seed), 0.3+0.03*float64(seed))
	}
	for name, reviews := range histories {
		for _, g := range groupsOf(reviews) {
			t.Errorf("%s: %s", name, g.Reason)
		}
	}
}

func TestAReasonSaysWhatAReaderCanCheck(t *testing.T) {
	campaign := plant{days: 2, count: 100, write: func(rng *rand.Rand) written {
		return written{Stars: 5, Text: praise(rng) + "|"}
	}}
	groups := groupsOf(campaign.into(steady(1, 0, 200, 4, 0.5), firstDay+100))
	const want = "100 reviews end in “|”, which no review does in the months around. All give five stars. " +
		"101 reviews gave five stars in the 2 days from 12 January 2025, where about 4 would be usual."
	if len(groups) != 1 || !strings.HasPrefix(groups[0].Reason, want) {
		t.Errorf("%d groups, the first: %s", len(groups), groups[0].Reason)
	}
}

// publicReviews returns the dated reviews of a file of the public data, by source and product.
// No model runs here, so a low rating of a dozen words counts as specific.
func publicReviews(t *testing.T, file string) map[string][]written {
	type line struct {
		Source, Product, Text string
		Rating, Date          any
	}
	spell := func(value any) string {
		if number, is := value.(float64); is {
			return strconv.FormatFloat(number, 'f', -1, 64)
		}
		return fmt.Sprint(value)
	}
	byProduct := map[string][]written{}
	for i, l := range testenv.JSONLines[line](t, filepath.Join(testenv.Data(t), "reviews", file)) {
		date, err := field.Dates{Order: field.MonthFirst}.Parse(spell(l.Date))
		if err != nil || date.At.IsZero() {
			continue
		}
		r := written{ID: fmt.Sprint(i), Day: DayOf(date.At), Text: l.Text, Read: true}
		if date.Precision == schemas.Month {
			r.LastDay = DayOf(date.At.AddDate(0, 1, -1))
		}
		if r.Stars, _ = strconv.ParseFloat(spell(l.Rating), 64); l.Source == "booking-boston" {
			r.Stars /= 2
		}
		r.Complains = r.Stars < 3
		r.Specific = r.Complains && len(strings.Fields(r.Text)) >= 12
		byProduct[l.Source+"/"+l.Product] = append(byProduct[l.Source+"/"+l.Product], r)
	}
	return byProduct
}

func TestTheRunInAChatAppIsFlaggedAndItsOtherDaysAreLeft(t *testing.T) {
	reviews := publicReviews(t, "burst.jsonl.gz")["/chat app"]
	marked := func(r written) bool { return strings.HasSuffix(strings.TrimSpace(r.Text), "*") }
	days := map[int]bool{}
	var run, onOtherDays int
	for _, r := range reviews {
		if marked(r) {
			run, days[r.Day] = run+1, true
		}
	}
	for _, r := range reviews {
		if !days[r.Day] {
			onOtherDays++
		}
	}
	found, _ := flagged(reviews, marked)
	_, others := flagged(reviews, func(r written) bool { return days[r.Day] })
	t.Logf("flagged %d of the run's %d, and %d of the %d on other days", found, run, others, onOtherDays)
	if run != 521 || 5*found < 4*run || 20*others > onOtherDays {
		t.Fail()
	}
}

func TestAmongRealReviewsCampaignsAreFlaggedAndLittleElse(t *testing.T) {
	products := publicReviews(t, "reviews.jsonl.gz")
	var all, suspect int
	for _, name := range slices.Sorted(maps.Keys(products)) {
		all += len(products[name])
		for _, g := range groupsOf(products[name]) {
			suspect += len(g.Reviews)
			t.Logf("%s: %s", name, g.Reason)
		}
	}
	if t.Logf("flagged %d of %d", suspect, all); 100*suspect > all {
		t.Fail()
	}
	for name, hidden := range map[string][]string{
		"apps-games/winked": nil, "yelp-vegas/ZkGDCVKSdf8m76cnnalL-A": nil,
		// Nearly all of its own ratings are one star.
		"trustpilot-walmart/walmart.ca": {"a flood of insults"},
		// It has many five-star reviews of its own each day, and hardly any others.
		"amazon2014-sdcard/B007WTAJTO": {"two months of praise for another business", "two months of mixed praise"},
	} {
		reviews := products[name]
		slices.SortFunc(reviews, func(a, b written) int { return a.Day - b.Day })
		day := reviews[len(reviews)/2].Day
		expectPlants(t, name, slices.DeleteFunc(reviews, func(r written) bool {
			return r.Day < day-longest || r.Day > day+longest
		}), day, hidden...)
	}
}
