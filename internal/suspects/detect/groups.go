package detect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Evidence is what makes a group suspect.
type Evidence string

// The kinds of evidence, from the surest.
const (
	Quirk  Evidence = "quirk"
	Copies Evidence = "copies"
	Burst  Evidence = "burst"
)

// Group is some suspect reviews, with a reason that a reader can check against them.
type Group struct {
	Evidence Evidence
	// Key tells the group from the product's others, and stays the same while the group grows.
	Key     string
	Reason  string
	Reviews []Review
}

// What copies must show.
const (
	// A copy shares this much of its words with the text that it is a copy of.
	leastAlike = 0.6
	// One text has fewestCopies, and a group as many reviews as a quirk needs.
	fewestCopies = 5
	// Complaints count as copies only if mostTexts texts make up leastCopiedShare of their days' extra ones.
	// Otherwise a fault is being told in varied words, and some happen to agree.
	mostTexts, leastCopiedShare = 5, 0.7
	// Nobody happens to agree on this many different words.
	beyondChance = 25
)

// candidate is a review while it is judged.
type candidate struct {
	Review
	grouped bool
}

// Groups returns the suspect ones among the reviews of the episode's days. No review is in two of them.
// textOf is asked for a few of them, to spell a quirk in a reason.
func (e *Episode) Groups(reviews []Review, textOf func(Review) string) (groups []Group) {
	spell := func(t Trait, c *candidate) string {
		traits, _ := traitsOf(textOf(c.Review))
		return traits[t]
	}
	all := make([]*candidate, len(reviews))
	for i, r := range reviews {
		all[i] = &candidate{Review: r}
	}
	slices.SortFunc(all, func(a, b *candidate) int {
		return cmp.Or(a.Day-b.Day, cmp.Compare(a.Topic, b.Topic), cmp.Compare(a.ID, b.ID))
	})
	// A sign is surer evidence than a copy, and copies share words too.
	quirks := slices.Clone(e.quirks)
	slices.SortStableFunc(quirks, func(a, b shared) int {
		return cmp.Or(cmp.Compare(min(a.trait.kind(), endsInSign), min(b.trait.kind(), endsInSign)),
			cmp.Compare(b.strength, a.strength))
	})
	for _, s := range quirks {
		if s.trait.kind().family() == form {
			groups = append(groups, e.withSign(s, all, spell)...)
		}
	}
	groups = append(groups, e.copied(top, all)...)
	groups = append(groups, e.copied(low, all)...)
	groups = append(groups, e.withWording(quirks, all, spell)...)
	for _, b := range e.bursts {
		groups = append(groups, e.restOf(b, all)...)
	}
	return groups
}

// speller returns a trait as a review spells it.
type speller func(Trait, *candidate) string

// pick returns the reviews that are in no group yet and pass a test.
func pick(all []*candidate, test func(*candidate) bool) (picked []*candidate) {
	for _, c := range all {
		if !c.grouped && test(c) {
			picked = append(picked, c)
		}
	}
	return picked
}

// newGroup takes members out of the running, and adds to the reason any burst that most of them came in.
func (e *Episode) newGroup(evidence Evidence, key any, reason string, members []*candidate) []Group {
	g := Group{Evidence: evidence, Reason: reason}
	first := members[0].Day
	for _, c := range members {
		c.grouped, g.Reviews, first = true, append(g.Reviews, c.Review), min(first, c.Day)
	}
	g.Key = fmt.Sprint(evidence, " ", key, " ", first)
	for _, b := range e.bursts {
		within := 0
		for _, c := range members {
			if c.tone() == b.tone && e.calendar.holds(b.stretch, c.Review) {
				within++
			}
		}
		if evidence != Burst && 2*within > len(members) {
			g.Reason += " " + e.calendar.describe(b)
		}
	}
	return []Group{g}
}

func (e *Episode) bearers(s shared, all []*candidate) []*candidate {
	return pick(all, func(c *candidate) bool {
		return c.has(s.trait) && e.calendar.holds(s.stretch, c.Review) &&
			(c.tone() == s.tone || c.tone() == middling && s.trait.kind().odd())
	})
}

func (e *Episode) withSign(s shared, all []*candidate, spell speller) []Group {
	members := e.bearers(s, all)
	if len(members) < fewestWithQuirk || 2*len(members) < s.with.all() { // Another quirk has most of them.
		return nil
	}
	if s.tone == low && areSpecific(members) && e.calendar.isAmidOthers(s.stretch, len(members)) {
		return nil // In a large outage, some are bound to end in ":/".
	}
	reason := fmt.Sprintf("%s reviews %s, %s. %s", number(len(members)),
		s.trait.describe(spell(s.trait, members[0])), s.describeRarity(), describeRatings(members))
	return e.newGroup(Quirk, s.trait, reason, members)
}

// withWording makes one group of all rare words and phrases, since a campaign brings several.
func (e *Episode) withWording(quirks []shared, all []*candidate, spell speller) []Group {
	const mostShown = 4
	var members []*candidate
	var shown []string
	for _, s := range quirks {
		if s.trait.kind().family() != wording {
			continue
		}
		more := e.bearers(s, all)
		if len(more) == 0 || len(members) == 0 && 2*len(more) < s.with.all() {
			continue
		}
		if len(shown) < mostShown {
			shown = append(shown, "“"+spell(s.trait, more[0])+"”")
		}
		for _, c := range more {
			c.grouped, members = true, append(members, c)
		}
	}
	if len(members) < fewestWithQuirk {
		for _, c := range members {
			c.grouped = false
		}
		return nil
	}
	reason := fmt.Sprintf("%s reviews share wording that is rare in the months around, such as %s. %s",
		number(len(members)), strings.Join(shown, ", "), describeRatings(members))
	return e.newGroup(Quirk, "wording", reason, members)
}

// copied makes one group of the copies of all texts, for the product or against it.
func (e *Episode) copied(t tone, all []*candidate) []Group {
	all = pick(all, func(c *candidate) bool { return (c.tone() == low) == (t == low) })
	var texts [][]*candidate
	for _, s := range e.copies {
		if copies := e.copiesWith(s, all); len(copies) >= fewestCopies {
			for _, c := range copies {
				c.grouped = true
			}
			texts = append(texts, copies)
		}
	}
	for _, c := range all {
		c.grouped = false
	}
	slices.SortStableFunc(texts, func(a, b []*candidate) int { return len(b) - len(a) })
	if t == low {
		texts = e.withoutOutages(texts)
	}
	members := slices.Concat(texts...)
	if len(members) < fewestWithQuirk {
		return nil
	}
	of := "one text"
	if len(texts) > 1 {
		of = number(len(texts)) + " texts"
	}
	reason := fmt.Sprintf("%s reviews are copies of %s, or nearly so. %s",
		number(len(members)), of, describeRatings(members))
	return e.newGroup(Copies, t, reason, members)
}

// copiesWith returns the copies of the most typical review that has a key. That review is the first.
func (e *Episode) copiesWith(s shared, all []*candidate) []*candidate {
	const mostCompared = 30
	keyed := pick(all, func(c *candidate) bool { return c.has(s.trait) })
	keyed = keyed[:min(len(keyed), mostCompared)]
	var typical *candidate
	var most float64
	for _, c := range keyed {
		var sum float64
		for _, other := range keyed {
			sum += c.likeness(other.Writing)
		}
		if sum > most {
			typical, most = c, sum
		}
	}
	if typical == nil {
		return nil
	}
	return append([]*candidate{typical}, pick(all, func(c *candidate) bool {
		return c != typical && c.Words >= fewestCopied && 2*c.Words > typical.Words && 2*typical.Words > c.Words &&
			c.likeness(typical.Writing) >= leastAlike
	})...)
}

// withoutOutages leaves out the texts that only agree because they tell of the same fault. The largest come first.
func (e *Episode) withoutOutages(texts [][]*candidate) [][]*candidate {
	largest := slices.Concat(texts[:min(len(texts), mostTexts)]...)
	for _, s := range e.copies {
		during := func(copies []*candidate) int {
			return len(pick(copies, func(c *candidate) bool { return e.calendar.holds(s.stretch, c.Review) }))
		}
		if s.with[low] > 0 && e.calendar.isAmidOthers(s.stretch, during(largest)) {
			// A long text that tells of the fault is likely to be its error message.
			texts = slices.DeleteFunc(texts, func(copies []*candidate) bool {
				return (copies[0].Words < beyondChance || areSpecific(copies)) && 2*during(copies) >= len(copies)
			})
		}
	}
	return texts
}

// isAmidOthers reports whether a stretch has many more low ratings than usual, even without some alike ones.
func (c calendar) isAmidOthers(s stretch, alike int) bool {
	usual := c.usuallyLow(s)
	extra := s.sum(c.reviews)[low] - usual
	return share(alike, extra) < leastCopiedShare && 2*(extra-alike) > usual
}

// areSpecific reports whether most of some reviews tell what went wrong.
func areSpecific(reviews []*candidate) bool {
	return 2*len(pick(reviews, func(c *candidate) bool { return c.Specific })) > len(reviews)
}

// restOf returns the reviews of a burst that are in no group, unless the groups account for the burst.
// It leaves those that tell of something that went wrong, which is what customers do and campaigns do not.
func (e *Episode) restOf(b burst, all []*candidate) []Group {
	left := pick(all, func(c *candidate) bool {
		return c.Stars > 0 && c.tone() == b.tone && e.calendar.holds(b.stretch, c.Review)
	})
	members := pick(left, func(c *candidate) bool { return !c.Specific })
	if len(members) < fewestWithQuirk || float64(len(left)) < timesUsual*b.expected ||
		b.tone == top && share(len(members), len(left)) < leastUnmixed {
		return nil
	}
	if b.isFlood() {
		members = pick(all, func(c *candidate) bool {
			return e.calendar.holds(b.stretch, c.Review) && (c.stars() == 5 || c.stars() == 4 && b.bringsFours())
		})
	}
	reason := e.calendar.describe(b)
	switch {
	case b.tone == low:
		reason += fmt.Sprintf(" These %s name no specific problem.", number(len(members)))
	case len(members) > len(left):
		reason += " The four-star reviews of those days are also far more than usual."
	case len(left) < b.rated[top]:
		reason += " These are the ones that are in no other group."
	case len(members) < len(left):
		reason += " Those with a complaint are not counted as suspect."
	}
	return e.newGroup(Burst, b.tone, reason, members)
}
