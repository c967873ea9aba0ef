package insight

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/go-faster/city"

	"opine/internal/insight/catalogue"
	"opine/internal/text"
)

// Counting by a number is several times as quick as by a name, so each mention has a code. The view ranked_rows
// makes it, and says what a rank is.
//
//	Bits     Hold
//	8 to 63  The hash of the subject's name
//	7        1 for a finding that names no aspect, whose subject is its phrase
//	4 to 6   Nothing. A query puts the mention's part there: its periods, or its column in a comparison
//	2, 3     The rank
//	0, 1     The sentiment: 0 for neutral, 1 for positive, 2 for negative
//
// A subject's key is its mentions' code without the last seven bits.
const (
	overallBit   = 1 << 7
	positiveBits = 1
	negativeBits = 2
)

// mostTies is how many subjects past the end of a list are put in the order of their names, if they tie with its last.
const mostTies = 1000

func subjectKey(by Grouping, name string) uint64 {
	key := city.CH64([]byte(name)) << 8
	if by == ByOverall {
		key |= overallBit
	}
	return key
}

func (q query) keysOf(names []string) []uint64 {
	keys := make([]uint64, len(names))
	for i, name := range names {
		keys[i] = subjectKey(q.By, name)
	}
	return keys
}

// sentimentBits are those of all a problem's findings.
func sentimentBits(p *catalogue.Problem) uint64 {
	if p.Request {
		return 0
	}
	return negativeBits
}

// StoredCodes returns the SQL for the codes of the List. Problems have none, since users merge them.
func (q query) StoredCodes() string {
	if q.By == ByCategory {
		return "findings.category_code"
	}
	return q.List() + ".code"
}

// Codes returns the SQL for the code of each element of the List. It is 0 where the filter's confidence leaves one out.
func (q query) Codes() string {
	codes := q.StoredCodes()
	if q.By == ByProblem {
		codes = "arrayMap(g -> transform(g, CAST(@groups, 'Array(UInt64)'), CAST(@group_codes, 'Array(UInt64)'), " +
			"toUInt64(0)), findings.group)"
	}
	if q.Confidence > 0 {
		codes = fmt.Sprintf("arrayMap((x, c) -> x * (c >= @confidence), %s, %s.confidence)", codes, q.List())
	}
	if q.By == ByProblem {
		codes = fmt.Sprintf(
			"arrayMap((x, nth) -> (x + if(nth = 1, 12, 4)) * (x > 0), %[1]s, arrayEnumerateUniq(%[1]s))", codes)
	}
	return codes
}

// IsMention returns the SQL for whether one of the Codes is that of a mention of the query's subjects.
func (q query) IsMention(code string) string {
	switch q.By {
	case ByAspect:
		return fmt.Sprintf("(%[1]s > 0 AND NOT bitTest(%[1]s, 7))", code)
	case ByOverall:
		return fmt.Sprintf("bitTest(%s, 7)", code)
	}
	return code + " > 0"
}

// codeCounts say how many mentions of a subject have each last byte of a code.
type codeCounts struct {
	endings  []uint8
	mentions []uint64
}

func (c *codeCounts) fields() []any { return []any{&c.endings, &c.mentions} }

// tally adds up the mentions of the parts that a function accepts.
func (c codeCounts) tally(accepts func(part uint8) bool) (t Tally) {
	bySentiment := []*uint64{0: &t.Neutral, positiveBits: &t.Positive, negativeBits: &t.Negative}
	for i, ending := range c.endings {
		if !accepts(ending >> 4 & 7) {
			continue
		}
		rank, n := ending>>2&3, c.mentions[i]
		t.Mentions += n
		if rank >= 2 {
			*bySentiment[ending&3] += n
		}
		if rank == 3 {
			t.Reviews += n
		}
	}
	return t
}

// tallied is a subject with its mentions.
type tallied struct {
	codeCounts
	name        string
	key, weight uint64
}

// tallies returns the subjects with the most reviews, or the most of one sentiment, and how many there are in all.
func (q query) tallies(ctx context.Context, rank string, limit int) (top []tallied, count uint64, _ error) {
	var s tallied
	err := q.with("rank", rank).with("limit", limit+mostTies).
		each(ctx, "tallies", slices.Concat([]any{&s.key, &s.weight}, s.fields(), []any{&count}), func() {
			if len(top) < limit || limit > 0 && s.weight == top[limit-1].weight {
				top = append(top, s)
			}
		})
	if err != nil {
		return nil, 0, err
	}
	keys := make([]uint64, len(top))
	for i, s := range top {
		keys[i] = s.key
	}
	names, err := q.names(ctx, keys)
	for i, s := range top {
		top[i].name = names[s.key]
	}
	slices.SortFunc(top, func(a, b tallied) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.name, b.name))
	})
	return top[:min(len(top), limit)], count, err
}

// names returns the subjects that some keys stand for.
func (q query) names(ctx context.Context, keys []uint64) (map[uint64]string, error) {
	names := map[uint64]string{}
	know := func(name string) { names[subjectKey(q.By, name)] = name }
	switch q.By {
	case ByProblem:
		for _, p := range q.problems.Problems {
			know(p.Name)
		}
		return names, nil
	case ByTheme:
		for _, t := range q.state.set.Themes {
			know(t.Name)
		}
		return names, nil
	case ByCategory:
		for _, c := range text.Categories() {
			know(c.Name)
		}
	}
	keys = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(keys))), func(key uint64) bool {
		return names[key] != ""
	})
	if len(keys) == 0 {
		return names, nil
	}
	var key uint64
	var name string
	err := q.with("keys", keys).with("limit", len(keys)).each(ctx, "names", []any{&key, &name}, func() {
		names[key] = name
	})
	return names, err
}
