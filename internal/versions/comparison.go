package versions

import (
	"cmp"
	"hash/crc32"
	"maps"
	"slices"

	"opine/internal/store"
	"opine/schemas"
)

// keptExamples is how many examples of each change a Comparison holds.
const keptExamples = 100

// What can happen to a sentence's triplets, from A to B.
const (
	flipped = "flipped"
	lost    = "lost"
	gained  = "gained"
	changed = "changed"
)

// Comparison is what two models make of the same reviews. Call Finish before reading it.
type Comparison struct {
	A       Side `json:"a"`
	B       Side `json:"b"`
	Reviews int  `json:"reviews"`
	// LeftOut counts the reviews of A that B lacks, or has in another state.
	LeftOut int `json:"left_out"`
	// Triplets are alike if their words are. A flipped one has the same words and another sentiment.
	Kept    int            `json:"kept"`
	Gained  int            `json:"gained"`
	Lost    int            `json:"lost"`
	Flipped int            `json:"flipped"`
	Aspects []AspectChange `json:"aspects"`
	// Categories has the most changed first. It is empty where neither model has categories.
	Categories []CategoryChange `json:"categories"`
	// Stars has all rated reviews first, and then the products in which most reviews stop agreeing with their stars.
	Stars []StarsChange `json:"stars"`
	// StarsFall says where B clearly fits the stars worse, which blocks its promotion. It is empty otherwise.
	StarsFall string    `json:"stars_fall"`
	Examples  []Example `json:"examples"`
	Estimate  *Estimate `json:"estimate,omitempty"`
	// Eval is nil unless there was a gate.
	Eval *GateResult `json:"eval,omitempty"`

	aspects    map[string]*AspectChange
	categories map[string]*CategoryChange
	examples   map[string][]Example
	stars      starsCheck
}

// Side is one model's totals.
type Side struct {
	// ID is empty for a model that is no version.
	ID    string `json:"id,omitempty"`
	Model string `json:"model"`
	// Opinions, Facts and Requests count the findings of each kind, with or without an aspect.
	Opinions int `json:"opinions"`
	Facts    int `json:"facts"`
	Requests int `json:"requests"`
	// Complaints are the negative findings.
	Complaints              int `json:"complaints"`
	Triplets                int `json:"triplets"`
	OverallOpinions         int `json:"overall_opinions"`
	ReviewsWithoutTriplet   int `json:"reviews_without_triplet"`
	Sentences               int `json:"sentences"`
	SentencesWithoutTriplet int `json:"sentences_without_triplet"`
}

// AspectChange is an aspect's mentions, and its positive less its negative ones.
type AspectChange struct {
	Aspect    string `json:"aspect"`
	MentionsA int    `json:"mentions_a"`
	MentionsB int    `json:"mentions_b"`
	NetA      int    `json:"net_a"`
	NetB      int    `json:"net_b"`
}

func (m AspectChange) distance() int { return max(m.NetA-m.NetB, m.NetB-m.NetA) }

// CategoryChange is how many complaints each model puts in a category.
type CategoryChange struct {
	Category    string `json:"category"`
	ComplaintsA int    `json:"complaints_a"`
	ComplaintsB int    `json:"complaints_b"`
}

func (c CategoryChange) distance() int {
	return max(c.ComplaintsA-c.ComplaintsB, c.ComplaintsB-c.ComplaintsA)
}

// Example is a sentence on which the models differ.
type Example struct {
	// Change is flipped, lost, gained, or changed where triplets were both lost and gained. It was released
	// under the key "kind".
	Change   string            `json:"kind"`
	ID       string            `json:"id"`
	Sentence string            `json:"sentence"`
	A        []schemas.Triplet `json:"a"`
	B        []schemas.Triplet `json:"b"`

	hash uint32
}

// Estimate is how long a whole replay would take on this machine.
type Estimate struct {
	Reviews uint64  `json:"reviews"`
	Seconds float64 `json:"seconds"`
}

func newComparison(a, b store.Version) *Comparison {
	return &Comparison{
		A: Side{ID: a.ID, Model: a.Model}, B: Side{ID: b.ID, Model: b.Model},
		aspects: map[string]*AspectChange{}, categories: map[string]*CategoryChange{}, examples: map[string][]Example{},
		stars: starsCheck{},
	}
}

func (c *Comparison) add(a, b schemas.Result) {
	c.Reviews++
	before, after := c.A.add(a), c.B.add(b)
	counts := countChanges(before, after)
	c.Flipped, c.Lost, c.Gained = c.Flipped+counts[flipped], c.Lost+counts[lost], c.Gained+counts[gained]
	c.Kept += len(before) - counts[flipped] - counts[lost]
	for _, t := range before {
		aspect := c.aspect(t.Aspect.Name)
		aspect.MentionsA++
		aspect.NetA += sign(t.Sentiment)
	}
	for _, t := range after {
		aspect := c.aspect(t.Aspect.Name)
		aspect.MentionsB++
		aspect.NetB += sign(t.Sentiment)
	}
	for _, category := range complaintCategories(a) {
		c.category(category).ComplaintsA++
	}
	for _, category := range complaintCategories(b) {
		c.category(category).ComplaintsB++
	}
	if a.Rating != nil && a.Status == schemas.Scored && b.Status == schemas.Scored {
		c.stars.add(a.Product, *a.Rating*5/a.Scale(), verdictOf(a), verdictOf(b), 1)
	}
	if len(counts) > 0 {
		c.addExamples(a, b)
	}
}

// sign is 1 for praise, -1 for a complaint, and otherwise 0.
func sign(sentiment schemas.Sentiment) int {
	switch sentiment {
	case schemas.Positive:
		return 1
	case schemas.Negative:
		return -1
	default:
		return 0
	}
}

func (c *Comparison) aspect(name string) *AspectChange {
	if c.aspects[name] == nil {
		c.aspects[name] = &AspectChange{Aspect: name}
	}
	return c.aspects[name]
}

func (c *Comparison) category(name string) *CategoryChange {
	if c.categories[name] == nil {
		c.categories[name] = &CategoryChange{Category: name}
	}
	return c.categories[name]
}

// complaintCategories returns the category of each complaint that has one.
func complaintCategories(r schemas.Result) (categories []string) {
	for _, sentence := range r.Sentences {
		for _, f := range sentence.Findings() {
			if f.Sentiment == schemas.Negative && f.Category != "" {
				categories = append(categories, f.Category)
			}
		}
	}
	return categories
}

// add returns the result's triplets.
func (s *Side) add(r schemas.Result) (triplets []schemas.Triplet) {
	for _, sentence := range r.Sentences {
		triplets = append(triplets, sentence.Triplets...)
		s.OverallOpinions += len(sentence.Overall)
		for _, f := range sentence.Findings() {
			s.count(f)
		}
		s.Sentences++
		if len(sentence.Triplets) == 0 {
			s.SentencesWithoutTriplet++
		}
	}
	s.Triplets += len(triplets)
	if len(triplets) == 0 {
		s.ReviewsWithoutTriplet++
	}
	return triplets
}

func (s *Side) count(f schemas.Finding) {
	switch f.Kind {
	case schemas.Opinion:
		s.Opinions++
	case schemas.Fact:
		s.Facts++
	case schemas.Request:
		s.Requests++
	}
	if f.Sentiment == schemas.Negative {
		s.Complaints++
	}
}

// countChanges counts the flipped, lost and gained triplets. It goes by words, since other text rules give other
// offsets.
func countChanges(a, b []schemas.Triplet) map[string]int {
	// surplus says how many more times a has each aspect, phrase and sentiment than b has.
	surplus := map[[2]string]map[schemas.Sentiment]int{}
	add := func(triplets []schemas.Triplet, step int) {
		for _, t := range triplets {
			pair := [2]string{t.Aspect.Text, t.Opinion.Text}
			if surplus[pair] == nil {
				surplus[pair] = map[schemas.Sentiment]int{}
			}
			surplus[pair][t.Sentiment] += step
		}
	}
	add(a, 1)
	add(b, -1)
	counts := map[string]int{}
	for _, bySentiment := range surplus {
		var onlyA, onlyB int
		for _, n := range bySentiment {
			onlyA, onlyB = onlyA+max(n, 0), onlyB+max(-n, 0)
		}
		both := min(onlyA, onlyB)
		counts[flipped], counts[lost], counts[gained] = counts[flipped]+both,
			counts[lost]+onlyA-both, counts[gained]+onlyB-both
	}
	maps.DeleteFunc(counts, func(_ string, n int) bool { return n == 0 })
	return counts
}

// addExamples keeps the sentences with the lowest hashes: a fair draw, and the same one each time.
func (c *Comparison) addExamples(a, b schemas.Result) {
	after, text := map[string][]schemas.Triplet{}, []rune(b.Text)
	for _, s := range b.Sentences {
		after[string(text[s.Start:s.End])] = s.Triplets
	}
	text = []rune(a.Text)
	for _, s := range a.Sentences {
		e := Example{Change: changed, ID: a.ID, Sentence: string(text[s.Start:s.End]), A: s.Triplets}
		var same bool
		e.B, same = after[e.Sentence]
		counts := countChanges(e.A, e.B)
		if !same || len(counts) == 0 {
			continue
		}
		for change := range counts {
			if len(counts) == 1 || change == flipped {
				e.Change = change
			}
		}
		e.hash = crc32.ChecksumIEEE([]byte(e.Sentence))
		kept := c.examples[e.Change]
		at, known := slices.BinarySearchFunc(kept, e.hash, func(e Example, hash uint32) int {
			return cmp.Compare(e.hash, hash)
		})
		if !known {
			c.examples[e.Change] = slices.Insert(kept, at, e)[:min(len(kept)+1, keptExamples)]
		}
	}
}

// Finish picks the top aspects, categories and products that moved most, and up to that many examples,
// of each change in turn.
func (c *Comparison) Finish(top int) {
	c.Aspects, c.Examples = []AspectChange{}, []Example{}
	for _, m := range c.aspects {
		if m.distance() > 0 {
			c.Aspects = append(c.Aspects, *m)
		}
	}
	slices.SortFunc(c.Aspects, func(a, b AspectChange) int {
		return cmp.Or(b.distance()-a.distance(), cmp.Compare(a.Aspect, b.Aspect))
	})
	c.Categories = []CategoryChange{}
	for _, change := range c.categories {
		if change.distance() > 0 {
			c.Categories = append(c.Categories, *change)
		}
	}
	slices.SortFunc(c.Categories, func(a, b CategoryChange) int {
		return cmp.Or(b.distance()-a.distance(), cmp.Compare(a.Category, b.Category))
	})
	c.Categories = c.Categories[:min(top, len(c.Categories))]
	c.Stars, c.StarsFall = c.stars.changes(), c.stars.fall(c.B.Facts > 0 && c.A.Facts == 0)
	if len(c.Stars) > 0 {
		c.Stars = c.Stars[:1+min(top, len(c.Stars)-1)]
	}
	for i := range keptExamples {
		for _, change := range []string{flipped, lost, gained, changed} {
			if i < len(c.examples[change]) {
				c.Examples = append(c.Examples, c.examples[change][i])
			}
		}
	}
	c.Aspects, c.Examples = c.Aspects[:min(top, len(c.Aspects))], c.Examples[:min(top, len(c.Examples))]
}
