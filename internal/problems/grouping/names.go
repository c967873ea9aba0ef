package grouping

import "math"

// betterBy is how much a name must beat the one in use. Names then settle, and do not change with each review.
const betterBy = 0.02

// Label is one customer's words, which may name a group.
type Label struct {
	Words string
	// Topic and ReviewID say whose they are.
	Topic, ReviewID string
	// Style is how well they read, as something to add to a cosine.
	Style float32
	// Vector is that of the finding's wording.
	Vector []float32
}

// merit is how well the label stands for some findings, whose vectors have this sum or mean.
func (l Label) merit(findings []float32) float64 {
	if l.Words == "" {
		return math.Inf(-1)
	}
	return Cosine(l.Vector, findings) + float64(l.Style)
}

// Offer gives a group a label, if that is better than the one it has. A wording that several customers repeat is
// unlikely to be a slip, and so counts for more.
func (s *State) Offer(g *Group, l Label, repeats int) {
	l.Style += 0.02 * float32(math.Log2(float64(min(repeats, 4))))
	margin := betterBy
	if s.changes.Labels[g.ID] != nil {
		margin = 0 // Nobody has seen the present one.
	}
	if l.merit(g.Sum) > g.Label.merit(g.Sum)+margin {
		s.SetLabel(g, l)
	}
}

// SetLabel replaces a group's label. The zero value takes it away.
func (s *State) SetLabel(g *Group, l Label) {
	g.Label, s.changes.Labels[g.ID], s.changes.Problems[g.Problem] = l, g, s.Problems[g.Problem]
}

// Rename names each problem that has changed, by the label nearest its centre. Larger groups count for more.
func (s *State) Rename() {
	for _, p := range s.changes.Problems {
		best, inUse := math.Inf(-1), p.NamedBy
		if len(p.groups) > 0 {
			p.NamedBy = 0
		}
		for _, g := range p.groups {
			merit := g.Label.merit(p.direction) + 0.15*float64(g.Size)/float64(p.Size)
			if g.Category != p.Category {
				merit -= 0.05
			}
			if g.ID == inUse {
				merit += betterBy
			}
			if merit > best {
				best, p.NamedBy = merit, g.ID
			}
		}
	}
}
