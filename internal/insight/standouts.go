package insight

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"opine/internal/insight/stats"
)

const (
	// standoutRatio is how many times as frequent a complaint must be on one side, to stand out.
	standoutRatio = 2
	// maxStandoutSubjects bounds how many subjects are tested. Those with the most complaints are kept.
	maxStandoutSubjects = 3000
)

// Standout is a subject with far more complaints on one side of a comparison.
type Standout struct {
	stats.Target
	Side   string      `json:"side"`
	Here   stats.Share `json:"here"`
	Others stats.Share `json:"others" doc:"The product's earlier versions, or else all other sides"`
	New    bool        `json:"new" doc:"The others have at most an eighth of its share"`
	P      float64     `json:"p" doc:"Fisher's exact test on one side, times the number of tests"`
}

// Standouts is what sets the sides of a comparison apart.
type Standouts struct {
	Versions  bool       `json:"versions" doc:"The sides are versions. Each is then tested against the earlier ones of its product"`
	Products  int        `json:"products" doc:"How many have reviews on some side"`
	Standouts []Standout `json:"standouts" doc:"At most 50. Those of the latest version first, or else the surest"`
}

// sideCounts counts reviews by side.
type sideCounts map[string]uint64

// Standouts tests problems on every side, and not only on those that Compare shows. If no problem stands out, it
// tests the filter's own subjects.
func (r Reader) Standouts(ctx context.Context, f Filter, sides Sides) (Standouts, error) {
	s := Standouts{Standouts: []Standout{}}
	q, _, err := r.sideBySide(ctx, f, sides)
	if err != nil {
		return s, err
	}
	volumes, all := map[string]sideCounts{}, sideCounts{}
	var product, side string
	var reviews uint64
	err = q.by(ByAspect).with("limit", maxTargets).each(ctx, "side_volumes", []any{&product, &side, &reviews}, func() {
		if volumes[product] == nil {
			volumes[product] = sideCounts{}
		}
		volumes[product][side], all[side] = reviews, all[side]+reviews
	})
	names := slices.SortedFunc(maps.Keys(all), func(a, b string) int {
		return cmp.Or(cmp.Compare(all[b], all[a]), cmp.Compare(a, b))
	})
	names = names[:min(len(names), maxValues)]
	s.Products, s.Versions = len(volumes), sides.Across == "attribute" && areVersions(sides.Key, names)
	if err != nil || len(names) < 2 {
		return s, err
	}
	if s.Versions {
		names = slices.DeleteFunc(names, func(name string) bool { return !isVersion(name) })
		slices.SortFunc(names, compareVersions)
	} else {
		volumes = map[string]sideCounts{"": all}
	}

	byProblem, err := q.by(ByProblem).withProblems(ctx)
	if err == nil && len(byProblem.problems.Problems) > 0 {
		s.Standouts, err = byProblem.standouts(ctx, names, volumes, s.Versions)
	}
	if err == nil && len(s.Standouts) == 0 && q.By != ByProblem {
		s.Standouts, err = q.standouts(ctx, names, volumes, s.Versions)
	}
	slices.SortFunc(s.Standouts, func(a, b Standout) int {
		later := 0
		if s.Versions {
			later = compareVersions(b.Side, a.Side)
		}
		return cmp.Or(later, cmp.Compare(a.P, b.P), cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Side, b.Side))
	})
	s.Standouts = s.Standouts[:min(len(s.Standouts), maxRises)]
	return s, err
}

// standouts takes the sides in order, and the volumes by product.
func (q query) standouts(
	ctx context.Context, sides []string, volumes map[string]sideCounts, versions bool,
) ([]Standout, error) {
	var candidates [][]Standout
	var keys []uint64
	tests, target := 0, stats.Target{By: string(q.By)}
	var key uint64
	var names []string
	var counts []uint64
	q.hasSums = false // They have no products.
	err := q.withoutHidden().with("sides", sides).with("by_product", versions).with("limit", maxStandoutSubjects).
		each(ctx, "side_complaints", []any{&key, &target.Product, &names, &counts}, func() {
			complaints := sideCounts{}
			for i, name := range names {
				complaints[name] = counts[i]
			}
			tested, ahead := aheadOfOthers(target, sides, complaints, volumes[target.Product], versions)
			tests, candidates, keys = tests+tested, append(candidates, ahead), append(keys, key)
		})
	if err != nil {
		return nil, err
	}
	found := []Standout{}
	var foundKeys []uint64
	for i, ofSubject := range candidates {
		for _, s := range ofSubject {
			if s.P *= float64(tests); s.P < changesAlpha/2 { // Half, since two groupings may be tried.
				found, foundKeys = append(found, s), append(foundKeys, keys[i])
				if versions { // The later versions only go on having it.
					break
				}
			}
		}
	}
	subjects, err := q.names(ctx, foundKeys)
	for i, key := range foundKeys {
		found[i].Subject = subjects[key]
	}
	return found, err
}

// aheadOfOthers returns how many sides have others to be tested against, and those with far more complaints.
func aheadOfOthers(
	target stats.Target, sides []string, complaints, volumes sideCounts, versions bool,
) (tested int, ahead []Standout) {
	var all, earlier stats.Share
	for _, side := range sides {
		all = all.With(stats.Share{Reviews: complaints[side], Of: volumes[side]})
	}
	for _, side := range sides {
		here := stats.Share{Reviews: complaints[side], Of: volumes[side]}
		c := stats.Complaints{Now: here, Before: all.Without(here)}
		if versions {
			c.Before, earlier = earlier, earlier.With(here)
		}
		if c.Now.Of > 0 && c.Before.Of > 0 {
			tested++
		}
		if c.Ratio() >= standoutRatio {
			ahead = append(ahead, Standout{target, side, c.Now, c.Before, c.Ratio() >= newRatio, c.P()})
		}
	}
	for i := len(ahead) - 1; versions && i > 0; i-- {
		if ahead[i].P < changesAlpha {
			ahead[i] = firstWith(ahead[:i+1])
		}
	}
	return tested, ahead
}

// firstWith takes versions that are ahead, and returns the one at which the rise of the last most likely began, with
// the last one's P. An earlier version may have had too few reviews to prove it.
func firstWith(ahead []Standout) Standout {
	last := ahead[len(ahead)-1]
	all := last.Others.With(last.Here)
	since := func(s Standout) float64 { return stats.Complaints{Now: all.Without(s.Others), Before: s.Others}.P() }
	first := slices.MinFunc(ahead, func(a, b Standout) int { return cmp.Compare(since(a), since(b)) })
	first.P = last.P
	return first
}
