package detect

import (
	"maps"
	"slices"
	"sort"
)

// What a quirk must show.
const (
	fewestWithQuirk = 10
	// At most this share of the reviews around has it, and it is timesCommoner within its stretch.
	rare, timesCommoner = 0.02, 10
	// Thousands of traits are tried on each stretch, so the surprise of that must be great.
	leastGathered = 40
	// A trait that anyone might use, such as a word, must go with top ratings to this share and surprise.
	// Real news, such as a new feature or a holiday, is also spoken of by those who give fewer stars.
	mostlyTop, leastTopSurprise = 0.95, 16
	// Many people are in the habit of an ordinary sign or style, so it must mark this share of a stretch's praise.
	leastInHabit = 0.4
	// An odd sign needs no rare days if it marks this share of one tone, and the other to this surprise less.
	leastMarked, leastOneSided = 0.05, 30
	// A key that fewestKeyed reviews share is worth reading them for.
	fewestKeyed = 4
)

// shared is a stretch in which many reviews have a trait.
type shared struct {
	stretch
	trait Trait
	tone  tone
	// with counts the stretch's reviews that have it, and elsewhere those of the days around, out of elsewhereOf.
	with                   Tones
	elsewhere, elsewhereOf int
	strength               float64
}

// sightings has the days on which a trait was seen, as indexes into a calendar, with running totals.
type sightings struct {
	days   []int
	totals []Tones
}

func (s *sightings) within(part stretch) Tones {
	return stretch{sort.SearchInts(s.days, part.from), sort.SearchInts(s.days, part.to)}.sum(s.totals)
}

// sharedTraits returns the stretches in which a trait is a quirk, or may come from copying.
func (c calendar) sharedTraits() (found []shared) {
	reviews := map[Trait]int{}
	for _, d := range c.days {
		for _, count := range d.Traits {
			reviews[count.Trait] += count.Reviews.all()
		}
	}
	seen := map[Trait]*sightings{}
	for i, d := range c.days {
		for _, count := range d.Traits {
			if reviews[count.Trait] < count.Trait.fewest() {
				continue
			}
			s := seen[count.Trait]
			if s == nil {
				s = &sightings{totals: []Tones{{}}}
				seen[count.Trait] = s
			}
			s.days, s.totals = append(s.days, i), append(s.totals, s.totals[len(s.days)].plus(count.Reviews))
		}
	}
	for _, trait := range slices.Sorted(maps.Keys(seen)) {
		found = append(found, c.stretchesOf(trait, seen[trait])...)
	}
	return found
}

// fewest is how many reviews must share a trait for it to deserve a look.
func (t Trait) fewest() int {
	if t.kind().family() == copying {
		return fewestKeyed
	}
	return fewestWithQuirk
}

// stretchesOf returns the strongest stretch of a trait, then the strongest beside that, and so on.
func (c calendar) stretchesOf(trait Trait, seen *sightings) (found []shared) {
	var candidates []shared
	for i, from := range seen.days {
		if c.isCommonBefore(from, trait, seen) {
			continue
		}
		for j := i; j < len(seen.days); j++ {
			s := shared{
				stretch: stretch{from, seen.days[j] + 1},
				trait:   trait,
				with:    stretch{i, j + 1}.sum(seen.totals),
			}
			if c.length(s.stretch) > longest {
				break
			}
			if s.with.all() >= trait.fewest() {
				if c.weigh(&s, seen); s.strength > 0 {
					candidates = append(candidates, s)
				}
			}
		}
	}
	sort.SliceStable(candidates, func(i, j int) bool { return candidates[i].strength > candidates[j].strength })
	for _, s := range candidates {
		if !slices.ContainsFunc(found, func(other shared) bool { return other.overlaps(s.stretch) }) {
			found = append(found, s)
		}
	}
	return found
}

// isCommonBefore rules out most words at once: they are too common before a day for any stretch to begin on it.
func (c calendar) isCommonBefore(from int, trait Trait, seen *sightings) bool {
	if trait.kind().odd() || trait.kind() == longCopy {
		return false
	}
	before := stretch{c.widened(stretch{from, from + 1}).from, from}
	with := seen.within(before)[top]
	return with >= fewestWithQuirk && share(with, before.sum(c.reviews)[top]) > 2*rare
}

// weigh sets a stretch's strength, or leaves it at 0 if the trait shows nothing there.
func (c calendar) weigh(s *shared, seen *sightings) {
	wide, all := c.widened(s.stretch), s.sum(c.reviews)
	elsewhere, allElsewhere := seen.within(wide).minus(s.with), wide.sum(c.reviews).minus(all)
	if s.with[low] > s.with[top] {
		s.tone = low
	}
	s.elsewhere, s.elsewhereOf = elsewhere.all(), allElsewhere.all()
	gathered := func(k, n, k0, n0 int) float64 {
		if share(k0, n0) > rare || share(k, n) < timesCommoner*share(k0, n0) {
			return 0
		}
		return surprise(k, n, k0, n0)
	}
	own, other := s.tone, s.tone.opposite()
	switch kind := s.trait.kind(); {
	case kind == longCopy:
		s.strength = float64(s.with.all())
	case kind == shortCopy:
		// On a busy product strangers write alike every day, so the copies must stand out. With no other days,
		// as for undated reviews, they must be a good part of all.
		if gathered(s.with.all(), all.all(), s.elsewhere, s.elsewhereOf) >= leastUnlike/2 ||
			s.elsewhereOf == 0 && share(s.with.all(), all.all()) >= rare {
			s.strength = float64(s.with.all())
		}
	case kind.odd():
		// What an export adds to its texts, it adds whatever their rating.
		if 3*share(s.with[other], all[other]) > share(s.with[own], all[own]) {
			return
		}
		inTime := gathered(s.with.all(), all.all(), s.elsewhere, s.elsewhereOf)
		inTone := surprise(s.with[own], all[own], s.with.all()-s.with[own], all.all()-all[own])
		if inTime >= leastGathered || inTone >= leastOneSided && share(s.with[own], all[own]) >= leastMarked {
			// The best stretch is the one with all of them, and then the tightest.
			s.strength = float64(s.with.all()) + inTime + inTone
		}
	default:
		// Only praise is judged by its words. Those who suffer one fault have good reason to share theirs.
		unlisted := 0
		if kind.family() == wording { // A busy day may have had it, and left it out.
			unlisted = (c.unlisted[wide.to] - c.unlisted[s.to] + c.unlisted[s.from] - c.unlisted[wide.from]) / 4
		}
		if (kind == endsInSign || kind == hasStyle) && share(s.with[top], all[top]) < leastInHabit {
			return
		}
		inTime := gathered(s.with[top], all[top], elsewhere[top]+unlisted, allElsewhere[top])
		if inTime >= leastGathered && share(s.with[top], s.with.all()) >= mostlyTop &&
			surprise(s.with[top], s.with.all(), allElsewhere[top], allElsewhere.all()) >= leastTopSurprise {
			s.strength = inTime
		}
	}
}
