package stats

import (
	"math"
	"slices"
)

// sizeable is how many ratings a group needs in each period to say how ratings moved in general.
const sizeable = 10

// Group is the ratings, in two periods, of reviews that share a value such as an app's version.
type Group struct{ Now, Before Ratings }

// Change returns that of the mean rating. Both periods must have ratings.
func (g Group) Change() Estimate {
	variance := func(r Ratings) float64 { return r.around(r.Mean()) / r.Count / max(1, r.Count-1) }
	return estimate(g.Now.Mean()-g.Before.Mean(), variance(g.Now)+variance(g.Before),
		max(1, min(g.Now.Count, g.Before.Count)-1))
}

// Split divides the change in the mean rating among groups that together hold every rating of two
// periods. A group's part comes from growing or shrinking while rated unlike the rest, and from
// moving more than groups typically did. That typical move is in no part, and so unexplained.
func Split(groups []Group) (all Group, parts []Estimate) {
	var unexplained float64
	var moves []float64
	for _, g := range groups {
		all.Now.Add(g.Now)
		all.Before.Add(g.Before)
		if min(g.Now.Count, g.Before.Count) >= sizeable {
			moves = append(moves, g.Now.Mean()-g.Before.Mean())
		}
	}
	slices.Sort(moves)
	if n := len(moves); n > 0 {
		// The median move. Of two middle values, whatever between them is nearest to zero.
		unexplained = min(max(0, moves[(n-1)/2]), moves[n/2])
	} else if !slices.ContainsFunc(groups, func(g Group) bool { return g.turnedOver(all) }) {
		unexplained = all.Now.Mean() - all.Before.Mean()
	}
	for _, g := range groups {
		now, nowVariance := lift(g.Now, all.Now.Count, all.Before.Mean()+unexplained)
		before, beforeVariance := lift(g.Before, all.Before.Count, all.Before.Mean())
		parts = append(parts,
			estimate(now-before, nowVariance+beforeVariance, max(1, all.Now.Count+all.Before.Count-2)))
	}
	return all, parts
}

// turnedOver reports whether the group has largely come or gone, as a new version does.
func (g Group) turnedOver(all Group) bool {
	return math.Abs(g.Now.Count/all.Now.Count-g.Before.Count/all.Before.Count) > 0.25
}

// lift returns how far some ratings raise the mean of all above a level, and the variance of that.
func lift(r Ratings, all, level float64) (stars, variance float64) {
	stars = (r.Sum - level*r.Count) / all
	return stars, (r.around(level)/all - stars*stars) / all
}
