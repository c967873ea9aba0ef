package detect

import (
	"fmt"
	"hash/fnv"
	"slices"
	"time"
)

// Episode is some days whose counts show a burst, a quirk or copying. Its reviews may yet prove innocent.
type Episode struct {
	// From and To are its first and last day.
	From, To int
	// Days are those whose reviews [Episode.Groups] needs.
	Days []int
	// Fingerprint stays the same for as long as its groups do, so that they need not be worked out again.
	Fingerprint uint64

	calendar calendar
	span     stretch
	bursts   []burst
	quirks   []shared
	copies   []shared
}

// Episodes returns those of one product's days, which must be in order. An episode is right if the days
// reach [Reach] beyond it on both sides, or to the ends of the product's history.
func Episodes(days []Day) (episodes []Episode) {
	c := newCalendar(days)
	var copies []shared
	dated := len(days) > 0 && IsDated(days[0].Day)
	for _, b := range slices.Concat(c.bursts(top), c.bursts(low)) {
		if dated && !c.mayBeOutage(b) {
			episodes = append(episodes, Episode{span: b.stretch, bursts: []burst{b}})
		}
	}
	for _, s := range c.sharedTraits() {
		if s.trait.kind().family() == copying {
			copies = append(copies, s)
		} else if dated || s.trait.kind().odd() {
			episodes = append(episodes, Episode{span: s.stretch, quirks: []shared{s}})
		}
	}
	episodes = c.withCopies(joinOverlapping(episodes), copies)
	for i := range episodes {
		episodes[i].finish(c)
	}
	return episodes
}

func joinOverlapping(episodes []Episode) (joined []Episode) {
	slices.SortStableFunc(episodes, func(a, b Episode) int { return a.span.from - b.span.from })
	for _, e := range episodes {
		if len(joined) == 0 || !joined[len(joined)-1].span.overlaps(e.span) {
			joined = append(joined, e)
			continue
		}
		last := &joined[len(joined)-1]
		last.span.to = max(last.span.to, e.span.to)
		last.bursts, last.quirks = append(last.bursts, e.bursts...), append(last.quirks, e.quirks...)
	}
	return joined
}

// withCopies adds each sign of copying to the episode that it overlaps, or else to one for the quarter in which it
// begins. It joins no episodes, since on a busy product that could chain all of its history into one.
func (c calendar) withCopies(episodes []Episode, copies []shared) []Episode {
	byQuarter, others := map[int]int{}, len(episodes)
	for _, s := range copies {
		at := slices.IndexFunc(episodes[:others], func(e Episode) bool { return e.span.overlaps(s.stretch) })
		if at < 0 {
			year, month, _ := Date(c.days[s.from].Day).Date()
			quarter := 4*year + int(month-1)/3
			if _, has := byQuarter[quarter]; !has {
				byQuarter[quarter], episodes = len(episodes), append(episodes, Episode{span: s.stretch})
			}
			at = byQuarter[quarter]
		}
		episodes[at].copies = append(episodes[at].copies, s)
	}
	return episodes
}

// finish works out which days to read, and the fingerprint.
func (e *Episode) finish(c calendar) {
	e.calendar = c
	hash := fnv.New64a()
	wanted := map[int]bool{}
	want := func(s stretch) {
		e.span = stretch{min(e.span.from, s.from), max(e.span.to, s.to)}
		for i := s.from; i < s.to; i++ {
			wanted[i] = true
		}
		fmt.Fprintln(hash, c.days[s.from].Day, c.days[s.to-1].Day)
	}
	for _, b := range e.bursts {
		want(b.stretch)
		fmt.Fprintln(hash, c.describe(b), b.isFlood(), b.bringsFours())
	}
	for _, s := range e.quirks {
		want(s.stretch)
		fmt.Fprintln(hash, s.trait, s.describeRarity())
		if s.tone == low {
			fmt.Fprintln(hash, c.usuallyLow(s.stretch))
		}
	}
	for _, s := range e.copies {
		want(c.padded(s.stretch))
		fmt.Fprintln(hash, s.trait)
		if s.with[low] > 0 {
			fmt.Fprintln(hash, c.usuallyLow(s.stretch))
		}
	}
	for i := e.span.from; i < e.span.to; i++ {
		if wanted[i] {
			e.Days = append(e.Days, c.days[i].Day)
			fmt.Fprintln(hash, c.days[i].Checksum)
		}
	}
	e.From, e.To, e.Fingerprint = c.days[e.span.from].Day, c.days[e.span.to-1].Day, hash.Sum64()
}

// padded widens a stretch of copies by a quarter at each end. Only some of the copies share any one key,
// and the others may have come a little earlier or later.
func (c calendar) padded(s stretch) stretch {
	margin := 1 + c.length(s)/4
	first, last := c.days[s.from].Day-margin, c.days[s.to-1].Day+margin
	for s.from > 0 && c.days[s.from-1].Day >= first {
		s.from--
	}
	for s.to < len(c.days) && c.days[s.to].Day <= last {
		s.to++
	}
	return s
}

func (c calendar) holds(s stretch, r Review) bool {
	return c.days[s.from].Day <= r.Day && r.Day <= c.days[s.to-1].Day
}

// Undated plus the day of its arrival is the day of a review that has none. Search such reviews apart from the rest.
// They make no burst, since a whole file arrives at once.
const Undated = -1_000_000

// IsDated reports whether a day is a review's own.
func IsDated(day int) bool { return day > Undated/2 }

// Date returns the start of a day that counts from 1970.
func Date(day int) time.Time { return time.Unix(int64(day)*24*3600, 0).UTC() }

// DayOf is the reverse of [Date].
func DayOf(date time.Time) int { return int(date.Unix() / (24 * 3600)) }
