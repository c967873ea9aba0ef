package source

import (
	"cmp"
	"fmt"
	"slices"

	"opine/internal/source/field"
)

const (
	// fewestSigns that agree show how a topic is written. One odd record never does.
	fewestSigns = 2
	// fewestWeakSigns are needed where they only show that something is unreadable, or are of one source among others.
	fewestWeakSigns = 10
	// strayShare says that up to one review in so many may be odd.
	strayShare = 10
)

// Verdict is what some reviews of a topic show together: whether its mapping misreads their ratings or dates.
type Verdict struct {
	reviews      int
	rating, time faults
	scales       map[scaleKey]*scaleCount
	ordered      int
	proves       map[field.Order]int
	passedOver   map[string]int
}

// faults counts the reviews that have a field, and those in which it cannot be read.
type faults struct{ of, failed int }

// scaleKey names the ratings that are taken to have one scale: of one source, or of all.
type scaleKey struct {
	scale  float64
	source string
	all    bool
}

// scaleCount counts ratings, and those past their scale that would fit one of 10 or of 100.
type scaleCount struct{ of, toTen, toHundred int }

// Judge counts each review once, however often it was sent.
func Judge(clues []Clue) Verdict {
	v := Verdict{scales: map[scaleKey]*scaleCount{}, proves: map[field.Order]int{}, passedOver: map[string]int{}}
	seen := map[string]bool{}
	for _, c := range clues {
		if seen[c.id] {
			continue
		}
		seen[c.id] = true
		v.reviews++
		v.rating.add(c.rating)
		v.time.add(c.time)
		v.passedOver[c.passedOver]++
		v.addRating(c)
		v.ordered += min(len(c.fits), 1)
		if len(c.fits) == 1 {
			v.proves[c.fits[0]]++
		}
	}
	return v
}

func (f *faults) add(r reading) {
	if r.path != "" {
		f.of++
	}
	if r.fault != "" {
		f.failed++
	}
}

func (c Clue) scaleKeys() []scaleKey {
	return []scaleKey{{scale: c.scale, all: true}, {scale: c.scale, source: c.source}}
}

func (v Verdict) addRating(c Clue) {
	if c.value == 0 {
		return
	}
	for _, key := range c.scaleKeys() {
		count := cmp.Or(v.scales[key], &scaleCount{})
		v.scales[key] = count
		count.of++
		switch {
		case c.value <= c.scale:
		case c.value <= 10:
			count.toTen++
		case c.value <= 100:
			count.toHundred++
		}
	}
}

// Against says why a review would be misread and which flag settles that, or is "" if it would not be.
// It quotes no value, since a date can be part of a customer's sentence.
func (v Verdict) Against(c Clue) string {
	return cmp.Or(v.againstScale(c), v.againstOrder(c), v.againstTimestamp(c),
		v.rating.against("rating", c.rating), v.time.against("time", c.time))
}

func (v Verdict) againstScale(c Clue) string {
	for _, key := range c.scaleKeys() {
		count, fewest, whose := v.scales[key], fewestSigns, ""
		if !key.all {
			fewest, whose = fewestWeakSigns, fmt.Sprintf(" from the source %.40q", c.source)
		}
		var likely int
		switch {
		case count == nil:
			continue
		case count.toHundred >= fewest && count.toHundred*2 > count.of:
			likely = 100
		case count.toTen >= fewest && count.toTen*strayShare > count.of:
			likely = 10
		default:
			continue
		}
		return fmt.Sprintf("%d of %d ratings%s at %q are above %g. Say what they are out of, as in "+
			"--map rating_max=%d, or where that is: --map rating_max=PATH",
			count.toTen+count.toHundred, count.of, whose, c.rating.path, c.scale, likely)
	}
	return ""
}

func (v Verdict) againstOrder(c Clue) string {
	isHabit := func(dates int) bool { return dates >= fewestSigns && dates*strayShare > v.time.of }
	dayFirst, monthFirst := v.proves[field.DayFirst], v.proves[field.MonthFirst]
	contrary := map[field.Order]int{field.DayFirst: monthFirst, field.MonthFirst: dayFirst}[c.readAs]
	switch {
	case len(c.fits) == 0, len(c.fits) == 1 && slices.Contains(c.fits, c.readAs):
		return ""
	case c.readAs == "" && isHabit(v.ordered), isHabit(contrary):
		return fmt.Sprintf("the dates at %q need their order: %d can only have the day first, and %d the month. "+
			"Give it with --date-order dmy or --date-order mdy", c.time.path, dayFirst, monthFirst)
	}
	return ""
}

func (v Verdict) againstTimestamp(c Clue) string {
	if n := v.passedOver[c.passedOver]; c.passedOver != "" && n >= fewestSigns && n*strayShare > v.reviews {
		return fmt.Sprintf("%d of %d reviews would get their record's timestamp, but have an older date at %.80q. "+
			"If that is when they were written, give it as --map time=PATH, and if not, say --map time=",
			n, v.reviews, c.passedOver)
	}
	return ""
}

func (f faults) against(name string, r reading) string {
	if r.fault == "" || f.failed < fewestWeakSigns || (f.of-f.failed)*strayShare > f.of {
		return ""
	}
	return fmt.Sprintf("%d of %d reviews would lose their %s (%s). Name another field with --map %[3]s=PATH, "+
		"or none with --map %[3]s=", f.failed, f.of, name, r.fault)
}
