package eval

import (
	"slices"

	"opine/schemas"
)

type span struct{ start, end int }

func (s span) meets(other span) bool { return s.start < other.end && other.start < s.end }

// triplet is what must agree between a label and a result. An overall opinion has no aspect.
type triplet struct {
	aspect, opinion span
	sentiment       schemas.Sentiment
}

func key(f schemas.Finding) triplet {
	return triplet{span{f.Aspect.Start, f.Aspect.End}, span{f.Phrase.Start, f.Phrase.End}, f.Sentiment}
}

// isTriplet takes a label without a kind for an opinion.
func isTriplet(f schemas.Finding) bool {
	return f.HasAspect() && (f.Kind == schemas.Opinion || f.Kind == "")
}

func whole(t triplet) triplet { return t }

func pair(t triplet) triplet { return triplet{aspect: t.aspect, opinion: t.opinion} }

func (t triplet) in(s schemas.Sentence) bool {
	return s.Start <= t.opinion.start && t.opinion.start < s.End
}

func triplets(findings []schemas.Finding) (all []triplet) {
	for _, f := range findings {
		if isTriplet(f) && !slices.Contains(all, key(f)) {
			all = append(all, key(f))
		}
	}
	return all
}

func overall(result schemas.Result) (all []triplet) {
	for _, f := range findings(result) {
		if !f.HasAspect() {
			all = append(all, key(f))
		}
	}
	return all
}

func within(s schemas.Sentence, all []triplet) []triplet {
	return slices.DeleteFunc(slices.Clone(all), func(t triplet) bool { return !t.in(s) })
}

// Match holds the counts and shares of one measure.
type Match struct {
	Labelled  int     `json:"labelled"`
	Found     int     `json:"found"`
	Right     int     `json:"right"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
}

func (m *Match) add(labelled, found, right int) {
	m.Labelled, m.Found, m.Right = m.Labelled+labelled, m.Found+found, m.Right+right
	m.Precision, m.Recall = percent(m.Right, m.Found), percent(m.Right, m.Labelled)
	m.F1 = percent(2*m.Right, m.Found+m.Labelled)
}

func (m *Match) addFound(right bool) {
	if right {
		m.add(0, 1, 1)
	} else {
		m.add(0, 1, 0)
	}
}

// addExact compares the distinct parts that part takes from each triplet.
func (m *Match) addExact(want, got []triplet, part func(triplet) triplet) {
	parts := func(all []triplet) map[triplet]bool {
		set := map[triplet]bool{}
		for _, t := range all {
			set[part(t)] = true
		}
		return set
	}
	addSets(m, parts(want), parts(got))
}

func addSets[T comparable](m *Match, wanted, found map[T]bool) {
	right := 0
	for t := range found {
		if wanted[t] {
			right++
		}
	}
	m.add(len(wanted), len(found), right)
}

// addOverlapping pairs triplets one to one whose opinions overlap and whose rest is equal.
// Taking spans in the order of their ends pairs as many as can be.
func (m *Match) addOverlapping(want, got []triplet) {
	byEnd := func(a, b triplet) int { return a.opinion.end - b.opinion.end }
	free := slices.SortedFunc(slices.Values(want), byEnd)
	for _, t := range slices.SortedFunc(slices.Values(got), byEnd) {
		if i := slices.IndexFunc(free, func(w triplet) bool {
			return w.aspect == t.aspect && w.sentiment == t.sentiment && w.opinion.meets(t.opinion)
		}); i >= 0 {
			free = slices.Delete(free, i, i+1)
		}
	}
	m.add(len(want), len(got), len(want)-len(free))
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }
