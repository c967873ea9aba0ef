// Package grouping finds the complaints, or the requests, that mean the same. It knows nothing of storage.
//
// It works in two steps. A finding joins the nearest group of its category, or starts one, and stays there. Groups
// are narrow: "item never received" and "did not show up" are two. Then groups that point the same way are linked
// into a problem, also across categories, since the model often puts one problem into two.
//
// A group keeps only the sum of its vectors, so adding a finding costs the same however many came before.
package grouping

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/gonum"
)

const (
	// MostGroups bounds the memory, at about 5 KB a group, and the time that one finding takes.
	MostGroups = 12_000
	// usualLikeness is the mean cosine within most groups. It stands in for that of a group too small to tell.
	usualLikeness = 0.6
	// A group that is more alike than mostLikeness repeats a few wordings, which says little of its spread.
	mostLikeness = 0.76
	// A group is linked anew each time that it has grown by this factor.
	growthBeforeRelinking = 1.25
)

// Group is findings of one category in much the same words.
type Group struct {
	ID       uint64
	Problem  string
	Request  bool
	Category string
	// Sum is that of its findings' vectors, and Size their number. Vague counts those that are [Point.Vague].
	Sum         []float32
	Size, Vague uint32
	// LinkedAt is its size when it was last linked, and JoinedAt the [State.Added] when it last grew.
	LinkedAt uint32
	JoinedAt uint64
	// Label is its best words for a name.
	Label Label
}

// Problem is the groups that mean the same. One of requests is called a problem too.
type Problem struct {
	ID      string
	Request bool
	// Category is that of most of its findings.
	Category string
	// NamedBy is the id of the group whose label is its name. It is 0 while no group has one.
	NamedBy     uint64
	Size, Vague uint32

	groups []*Group
	// direction is the mean of its groups' directions, each weighted by its size.
	direction []float32
}

// Centre returns a vector of length 1.
func (p *Problem) Centre() []float32 { return unit(p.direction) }

// Groups returns the problem's groups, the largest first.
func (p *Problem) Groups() []*Group { return p.groups }

// State is all that is kept of the findings so far.
type State struct {
	// Added counts the findings that were ever added.
	Added    uint64
	Groups   map[uint64]*Group
	Problems map[string]*Problem
	// Pinned holds the problems that users have edited. They are never merged into another.
	Pinned map[string]bool

	same    float64
	most    int
	seed    string
	shelves map[shelf][]*Group
	changes Changes
}

// shelf holds the groups that one finding may join.
type shelf struct {
	request  bool
	category string
}

// Changes is what must be stored after some calls on a State.
type Changes struct {
	// Groups and Problems hold what is new or different, and Labels the groups with another label.
	Groups, Labels map[uint64]*Group
	Problems       map[string]*Problem
	// Merged has the largest group of each problem that went into another.
	Merged map[string]uint64
	// Retired holds the groups that were forgotten to make room. Their findings stay in their problems.
	Retired map[uint64]*Group
}

// New returns an empty state. same is the mean cosine from which a finding belongs to a group. States with
// different seeds give different ids.
func New(same float64, seed string) *State {
	s := &State{
		Groups: map[uint64]*Group{}, Problems: map[string]*Problem{},
		same: same, most: MostGroups, seed: seed, shelves: map[shelf][]*Group{},
	}
	s.TakeChanges()
	return s
}

// Restore puts stored groups back. namedBy has each problem's [Problem.NamedBy].
func (s *State) Restore(groups []*Group, namedBy map[string]uint64) {
	for _, g := range groups {
		s.shelve(g)
		s.Added = max(s.Added, g.JoinedAt)
		if s.Problems[g.Problem] == nil {
			s.Problems[g.Problem] = &Problem{ID: g.Problem, Request: g.Request, NamedBy: namedBy[g.Problem]}
		}
		s.Problems[g.Problem].groups = append(s.Problems[g.Problem].groups, g)
	}
	for _, p := range s.Problems {
		p.sum()
	}
}

// TakeChanges returns what has changed since its last call.
func (s *State) TakeChanges() Changes {
	taken := s.changes
	s.changes = Changes{
		Groups: map[uint64]*Group{}, Labels: map[uint64]*Group{}, Retired: map[uint64]*Group{},
		Problems: map[string]*Problem{}, Merged: map[string]uint64{},
	}
	return taken
}

// Add puts each point into a group, which it returns, and brings the problems and their names up to date.
func (s *State) Add(points []Point) []*Group {
	joined := make([]*Group, len(points))
	touched := map[uint64]*Group{}
	repeats := map[string]int{}
	for _, p := range points {
		repeats[p.Wording]++
	}
	// Common wordings go first, so that groups form around them and not around oddities.
	order := make([]int, len(points))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return repeats[points[b].Wording] - repeats[points[a].Wording] })
	for _, i := range order {
		joined[i] = s.join(points[i])
		touched[joined[i].ID] = joined[i]
	}
	for i, p := range points {
		s.Offer(joined[i], p.Label, repeats[p.Wording])
	}
	s.link(byID(touched))
	s.retire()
	s.Rename()
	return joined
}

func (s *State) join(p Point) *Group {
	var nearest *Group
	best := s.same
	for _, g := range s.shelves[shelf{p.Request, p.Category}] {
		if likeness := dot(p.Vector, g.Sum) / float64(g.Size); likeness >= best {
			nearest, best = g, likeness
		}
	}
	if nearest == nil {
		nearest = &Group{
			ID: s.newID(p.Topic, p.ReviewID, p.Wording), Request: p.Request, Category: p.Category,
			Sum: make([]float32, len(p.Vector)),
		}
		s.shelve(nearest)
		s.found(nearest)
	}
	addScaled(nearest.Sum, p.Vector, 1)
	s.Added++
	nearest.Size, nearest.JoinedAt = nearest.Size+1, s.Added
	if p.Vague {
		nearest.Vague++
	}
	s.changes.Groups[nearest.ID] = nearest
	return nearest
}

// newID depends on nothing but the findings so far, so two processes that add the same ones agree.
func (s *State) newID(of ...any) uint64 {
	hash := sha256.Sum256(fmt.Appendln(nil, s.seed, s.Added, of))
	return binary.BigEndian.Uint64(hash[:])
}

func (s *State) shelve(g *Group) {
	at := shelf{g.Request, g.Category}
	s.Groups[g.ID], s.shelves[at] = g, append(s.shelves[at], g)
}

// found makes a group a problem of its own.
func (s *State) found(g *Group) *Problem {
	p := &Problem{ID: fmt.Sprintf("%012x", s.newID(g.ID, g.Problem)>>16), Request: g.Request, groups: []*Group{g}}
	g.Problem, s.Problems[p.ID] = p.ID, p
	s.changes.Groups[g.ID], s.changes.Problems[p.ID] = g, p
	return p
}

// retire forgets groups beyond MostGroups: small ones, in small problems, that have not grown for long.
func (s *State) retire() {
	if len(s.Groups) <= s.most {
		return
	}
	worth := func(g *Group) float64 {
		return (float64(g.Size) + float64(s.Problems[g.Problem].Size)/10) / float64(s.Added-g.JoinedAt+uint64(s.most))
	}
	groups := byID(s.Groups)
	slices.SortStableFunc(groups, func(a, b *Group) int { return cmp.Compare(worth(a), worth(b)) })
	for _, g := range groups[:len(groups)-s.most] {
		s.Retire(g)
	}
}

// Retire forgets a group, which then takes no more findings.
func (s *State) Retire(g *Group) {
	isIt := func(other *Group) bool { return other == g }
	at, p := shelf{g.Request, g.Category}, s.Problems[g.Problem]
	s.shelves[at], p.groups = slices.DeleteFunc(s.shelves[at], isIt), slices.DeleteFunc(p.groups, isIt)
	delete(s.Groups, g.ID)
	s.changes.Groups[g.ID], s.changes.Retired[g.ID], s.changes.Problems[p.ID] = g, g, p
	if len(p.groups) == 0 {
		delete(s.Problems, p.ID)
		return
	}
	p.sum()
}

// spread is what a group's sum is divided by, so that the dot product of two groups' means is 1 where they hold the
// same kind of wording, however loose that is.
func (g *Group) spread() float64 {
	const priorWeight = 2
	n, likeness := float64(g.Size), 0.0
	if n > 1 {
		likeness = min((dot(g.Sum, g.Sum)-n)/(n*(n-1)), mostLikeness)
	}
	return math.Sqrt((likeness*(n-1) + usualLikeness*priorWeight) / (n - 1 + priorWeight))
}

// sum works out all that a problem takes from its groups.
func (p *Problem) sum() {
	slices.SortFunc(p.groups, func(a, b *Group) int {
		return cmp.Or(cmp.Compare(b.Size, a.Size), cmp.Compare(a.ID, b.ID))
	})
	p.Size, p.Vague = 0, 0
	sizes := map[string]uint32{}
	for _, g := range p.groups {
		p.Size, p.Vague = p.Size+g.Size, p.Vague+g.Vague
		sizes[g.Category] += g.Size
	}
	p.direction = make([]float32, len(p.groups[0].Sum))
	for _, g := range p.groups {
		addScaled(p.direction, g.Sum, 1/g.spread()/float64(p.Size))
		if sizes[g.Category] > sizes[p.Category] {
			p.Category = g.Category
		}
	}
}

func byID[ID cmp.Ordered, T any](things map[ID]T) []T {
	sorted := make([]T, 0, len(things))
	for _, id := range slices.Sorted(maps.Keys(things)) {
		sorted = append(sorted, things[id])
	}
	return sorted
}

func dot(a, b []float32) float64 { return float64(gonum.Implementation{}.Sdot(len(a), a, 1, b, 1)) }

func addScaled(sum, v []float32, by float64) {
	gonum.Implementation{}.Saxpy(len(v), float32(by), v, 1, sum, 1)
}

// Cosine is that of the angle between two vectors.
func Cosine(a, b []float32) float64 { return dot(a, b) / math.Sqrt(dot(a, a)*dot(b, b)) }

func unit(v []float32) []float32 {
	scaled := make([]float32, len(v))
	addScaled(scaled, v, 1/math.Sqrt(dot(v, v)))
	return scaled
}
