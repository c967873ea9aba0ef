package stats

import (
	"cmp"
	"math"
	"slices"
)

// sizeable is how many ratings a group needs in each period to say how ratings moved in general.
const sizeable = 10

// Group is the ratings, in two periods, of reviews that share a value such as an app's version.
type Group struct {
	// Name is empty for the group of all that are not named.
	Name        string
	Now, Before Ratings
}

func (g *Group) add(other Group) {
	g.Now.Add(other.Now)
	g.Before.Add(other.Before)
}

// GroupPart is what a group accounts for.
type GroupPart struct {
	Group
	Estimate
}

// Change returns that of the mean rating. Both periods must have ratings.
func (g Group) Change() Estimate {
	variance := func(r Ratings) float64 { return r.around(r.Mean()) / r.Count / max(1, r.Count-1) }
	return estimate(g.Now.Mean()-g.Before.Mean(), variance(g.Now)+variance(g.Before),
		max(1, min(g.Now.Count, g.Before.Count)-1), 1)
}

// Split divides the change in the mean rating among groups that together hold every rating of two
// periods. A group's part comes from growing or shrinking while rated unlike the rest, and from
// moving more than groups typically did. That typical move is in no part, and so unexplained.
//
// The named groups with the largest parts are kept, up to a number. The rest share one part.
func Split(groups []Group, kept int) (all Group, parts []GroupPart) {
	var unexplained float64
	var moves []float64
	for _, g := range groups {
		all.add(g)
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
	part := func(g Group) (stars, variance float64) {
		now, nowVariance := lift(g.Now, all.Now.Count, all.Before.Mean()+unexplained)
		before, beforeVariance := lift(g.Before, all.Before.Count, all.Before.Mean())
		return now - before, nowVariance + beforeVariance
	}
	size := func(g Group) float64 {
		stars, _ := part(g)
		return math.Abs(stars)
	}
	var shown []Group
	var rest Group
	for _, g := range slices.SortedFunc(slices.Values(groups), func(a, b Group) int {
		return cmp.Or(cmp.Compare(size(b), size(a)), cmp.Compare(a.Name, b.Name))
	}) {
		if g.Name != "" && len(shown) < kept {
			shown = append(shown, g)
		} else {
			rest.add(g)
		}
	}
	if rest != (Group{}) {
		shown = append(shown, rest)
	}
	for _, g := range shown {
		// The largest of many parts is large by chance, so the intervals allow for every group.
		stars, variance := part(g)
		parts = append(parts,
			GroupPart{g, estimate(stars, variance, max(1, all.Now.Count+all.Before.Count-2), len(groups))})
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
