package detect

import (
	"math"
	"slices"
)

// What a burst must show. Each limit is far from what real products do by themselves.
const (
	fewestInBurst = 15
	// Its reviews of one tone are timesUsual as many as usual, so at least two in three are extra.
	timesUsual = 3
	// That is beyond chance by this log-likelihood ratio.
	leastRush = 20
	// Most of the extra ones add to the volume. If they only take the place of others, opinion has turned.
	leastAdded = 0.6
	// The odds of their tone are leastOdds times the usual, and the surprise of that is leastUnlike.
	leastOdds, leastUnlike = 4, 16
	// The days before, or those after, show what is usual if they span fewestDays.
	fewestDays = 14
	// The nearest days count by themselves too, since what is usual may have changed only lately.
	near = 28
	// If this share of low ratings tells what went wrong, something did.
	outageShare = 0.2
	// At least this share of a burst of praise has no specific complaint.
	leastUnmixed = 0.7
)

// burst is a stretch with far more ratings of one tone than usual.
type burst struct {
	stretch
	tone tone
	// rated counts its ratings, and usual those of the days around it.
	rated, usual Tones
	// expected is how many of its tone would be usual, and rush the log-likelihood ratio of there being more.
	expected, rush float64
}

// bursts finds them by Kulldorff's scan statistic, the strongest first. Each is then left out of what is usual,
// so that it hides no other.
func (c calendar) bursts(t tone) (found []burst) {
	for {
		var best burst
		for from, first := range c.days {
			for to := from + 1; first.Rated[t] > 0 && to <= len(c.days); to++ {
				s := stretch{from, to}
				if c.length(s) > longest || slices.ContainsFunc(found, func(b burst) bool { return b.overlaps(s) }) {
					break
				}
				if s.sum(c.rated)[t] < fewestInBurst || c.days[to-1].Rated[t] == 0 {
					continue
				}
				if b, is := c.judge(s, t, found); is && b.rush > best.rush {
					best = b
				}
			}
		}
		if best.rush == 0 {
			return found
		}
		found = append(found, best)
	}
}

// judge compares a stretch with the days before it and with those after. It must stand out from both, since
// a lasting change, such as an app that begins to ask for ratings, is no burst.
func (c calendar) judge(s stretch, t tone, known []burst) (_ burst, is bool) {
	b := burst{stretch: s, tone: t, rated: s.sum(c.rated)}
	k, n, length := b.rated[t], b.rated.all(), float64(c.length(s))
	// Days without reviews count, but not those before the product's first review or after its last.
	all := c.widened(s)
	observed := []int{c.days[s.from].Day - c.days[all.from].Day, c.days[all.to-1].LastDay - c.days[s.to-1].LastDay}
	var expectedOfAll float64
	for _, by := range []int{around, near} {
		if float64(k) < timesUsual*b.expected {
			return b, false
		}
		wide := c.widenedBy(s, by)
		for i, side := range []stretch{{wide.from, s.from}, {s.to, wide.to}} {
			rated, days := side.sum(c.rated), min(by, observed[i])
			for _, other := range known {
				if both := (stretch{max(other.from, side.from), min(other.to, side.to)}); both.from < both.to {
					rated, days = rated.minus(both.sum(c.rated)), days-c.length(both)
				}
			}
			if by == around {
				b.usual = b.usual.plus(rated)
			}
			if days >= fewestDays {
				b.expected = max(b.expected, (float64(rated[t])+0.5)*length/float64(days))
			}
			if days >= fewestDays && by == around {
				expectedOfAll = max(expectedOfAll, float64(rated.all())*length/float64(days))
			}
		}
	}
	extra := float64(k) - b.expected
	if b.expected == 0 || float64(k) < timesUsual*b.expected || float64(n)-expectedOfAll < leastAdded*extra {
		return b, false
	}
	odds := func(k, n int) float64 { return (float64(k) + 0.5) / (float64(n-k) + 0.5) }
	k0, n0 := b.usual[t], b.usual.all()
	b.rush = float64(k)*math.Log(float64(k)/b.expected) - extra
	return b, b.rush >= leastRush && odds(k, n) >= leastOdds*odds(k0, n0) && surprise(k, n, k0, n0) >= leastUnlike
}

// isFlood reports whether a burst of praise is so far beyond the usual that hardly any of it is the product's own.
func (b burst) isFlood() bool { return b.tone == top && float64(b.rated[top]) >= 10*b.expected }

// bringsFours reports whether the middling ratings in a burst of praise are mostly extra too.
func (b burst) bringsFours() bool {
	expected := b.expected * float64(b.usual[middling]+1) / float64(b.usual[top]+1)
	return float64(b.rated[middling]) >= timesUsual*expected
}

// usuallyLow returns about how many low-rated reviews a stretch would have, going by the days around it.
func (c calendar) usuallyLow(s stretch) int {
	wide := c.widened(s)
	others := wide.sum(c.reviews)[low] - s.sum(c.reviews)[low]
	return roughly(share(others*c.length(s), max(fewestDays, c.length(wide)-c.length(s))))
}

// mayBeOutage reports whether a burst of low ratings tells of a problem, or might: the model must have read most
// of it to rule that out.
func (c calendar) mayBeOutage(b burst) bool {
	var read, specific int
	for _, d := range c.days[b.from:b.to] {
		read, specific = read+d.Read, specific+d.Specific
	}
	// The usual low ratings are among them, and may all be specific.
	extra := float64(b.rated[low]) - b.expected
	wide := c.widened(b.stretch)
	var usuallyRead, usuallySpecific int
	for _, d := range slices.Concat(c.days[wide.from:b.from], c.days[b.to:wide.to]) {
		usuallyRead, usuallySpecific = usuallyRead+d.Read, usuallySpecific+d.Specific
	}
	extraSpecific := float64(specific) - b.expected*share(usuallySpecific, usuallyRead)
	return b.tone == low && (2*read < b.rated[low] || extraSpecific >= outageShare*extra)
}
