package grouping

import "slices"

// How alike two problems must be to become one. 0 stands for the cosine at which a finding joins a group, and 1 for
// the same wording.
const (
	withinCategory = 0.15
	// Whatever goes wrong, the model may put it into one of the broad categories.
	withBroadCategory = 0.3
	// "The refund never came" is near "the parcel never came", and only the categories tell them apart.
	acrossCategories = 0.62
	// The vectors say more about a thing than about what is wrong with it, so "breakfast expensive" is near
	// "breakfast bland". Across categories of properties, only near copies are linked.
	acrossProperties = 0.85
)

var (
	broad      = set("faults quality effectiveness updates honesty safety packaging other")
	properties = set("price size noise cleanliness comfort food looks location atmosphere speed waiting")
)

const (
	// Two single findings are often alike by chance, so they need this much more. Two pairs need half as much.
	byChance = 0.2
	// A group leaves its problem only once it falls this far short, so that it does not go back and forth.
	slack = 0.05
	// From this size, a group's category is unlikely to be a slip of the model.
	trustedCategory = 8
)

// needed returns the likeness from which problems of two categories are one.
func (s *State) needed(a, b string) float64 {
	step := acrossCategories
	switch {
	case a == b:
		step = withinCategory
	case properties[a] || properties[b]:
		step = acrossProperties
	case broad[a] || broad[b]:
		step = withBroadCategory
	}
	return s.same + step*(1-s.same)
}

// link revises the problems of groups that have grown.
func (s *State) link(grown []*Group) {
	changed, due := map[string]*Problem{}, map[string]*Problem{}
	for _, g := range grown {
		changed[g.Problem] = s.Problems[g.Problem]
		if float64(g.Size) >= growthBeforeRelinking*float64(g.LinkedAt) {
			g.LinkedAt, due[g.Problem] = g.Size, s.Problems[g.Problem]
		}
	}
	for _, p := range changed {
		p.sum()
		s.changes.Problems[p.ID] = p
	}
	waiting := byID(due)
	for _, p := range byID(due) {
		waiting = append(waiting, s.shed(p)...)
	}
	all := byID(s.Problems)
	// From a problem, go to its nearest, and on to the nearest of that, until two are each other's nearest. Merging
	// such pairs gives the same as always merging the nearest pair of all, without comparing all pairs.
	for len(waiting) > 0 {
		p := waiting[len(waiting)-1]
		var partner *Problem
		if len(p.groups) > 0 {
			partner = s.nearest(p, all)
		}
		if partner == nil {
			waiting = waiting[:len(waiting)-1]
			continue
		}
		for next := s.nearest(partner, all); s.margin(partner, next) > s.margin(partner, p); {
			p, partner = partner, next
			next = s.nearest(partner, all)
		}
		waiting = append(waiting, s.merge(p, partner))
	}
}

// margin is how much more alike two problems are than they need to be.
func (s *State) margin(a, b *Problem) float64 {
	return dot(a.direction, b.direction) - s.needed(a.Category, b.Category) - byChance/float64(max(a.Size, b.Size))
}

// nearest returns the problem that p should be merged with first, or nil.
func (s *State) nearest(p *Problem, all []*Problem) (nearest *Problem) {
	best := 0.0
	for _, other := range all {
		if other == p || other.Request != p.Request || len(other.groups) == 0 {
			continue
		}
		// Most pairs fall short of the least that any two need.
		if dot(p.direction, other.direction) < s.same {
			continue
		}
		if margin := s.margin(p, other); margin > best {
			if _, smaller := bySize(p, other); !s.Pinned[smaller.ID] {
				nearest, best = other, margin
			}
		}
	}
	return nearest
}

func bySize(a, b *Problem) (larger, smaller *Problem) {
	if a.Size < b.Size || a.Size == b.Size && a.ID > b.ID {
		return b, a
	}
	return a, b
}

// merge returns the larger problem, which takes the other's groups.
func (s *State) merge(a, b *Problem) *Problem {
	larger, smaller := bySize(a, b)
	s.changes.Merged[smaller.ID] = smaller.groups[0].ID
	for _, g := range smaller.groups {
		g.Problem, s.changes.Groups[g.ID] = larger.ID, g
	}
	larger.groups, smaller.groups = append(larger.groups, smaller.groups...), nil
	larger.sum()
	delete(s.Problems, smaller.ID)
	delete(s.changes.Problems, smaller.ID)
	s.changes.Problems[larger.ID] = larger
	return larger
}

// shed makes problems of the groups that no longer fit the rest, as happens to some that were linked while they had
// a finding or two. The largest group always stays.
func (s *State) shed(p *Problem) (founded []*Problem) {
	var leaving []*Group
	for _, g := range p.groups[1:] {
		size, rest := float64(g.Size), float64(p.Size-g.Size)
		spread := g.spread()
		withAll := dot(g.Sum, p.direction) * float64(p.Size) / spread / size
		withItself := dot(g.Sum, g.Sum) / spread / spread / size
		needed := s.needed(p.Category, p.Category)
		if g.Size >= trustedCategory {
			needed = s.needed(g.Category, p.Category)
		}
		if (withAll-withItself)/rest < needed-slack {
			leaving = append(leaving, g)
		}
	}
	for _, g := range leaving {
		p.groups = slices.DeleteFunc(p.groups, func(other *Group) bool { return other == g })
		own := s.found(g)
		own.sum()
		founded = append(founded, own)
	}
	p.sum()
	return founded
}
