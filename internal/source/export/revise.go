package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// revise lets the columns' content overrule what their names suggested, and fills the roles that no name did.
// It leaves alone what flags have settled.
func (c *chooser) revise(headless bool) error {
	m := &c.m
	m.texts, m.attributes = slices.Clone(m.texts), slices.Clone(m.attributes)
	for _, column := range c.columns {
		column.widenSample()
	}
	for _, field := range c.joined {
		field.sampleMembers()
	}
	if m.own &&
		!slices.ContainsFunc(
			c.columns,
			func(column *column) bool { return !c.taken[column] && column.holdsSentences() },
		) {
		c.chooseFacts()
		return nil
	}
	if m.rating != nil && !c.isFlagged(Rating) && m.rating.holdsSentences() {
		c.give(&m.rating, nil)
	}
	c.reviseProduct()
	if err := c.reviseTexts(); err != nil {
		return err
	}
	if m.title == nil && !c.isFlagged(Title) {
		c.give(&m.title, c.first(c.siblingOf(Title), (*column).holdsWords))
	}
	m.ofHotels = c.areOfHotels()
	c.reviseRating(headless)
	c.reviseTime()
	c.chooseFacts()
	return nil
}

func (c *chooser) isFlagged(role Role) bool {
	_, flagged := c.flagged[role]
	return flagged
}

func (c *chooser) note(format string, args ...any) {
	c.m.notes = append(c.m.notes, fmt.Sprintf(format, args...))
}

// dropNotesOn takes back the advice to choose a column for a role that has one after all.
func (c *chooser) dropNotesOn(role Role) {
	c.m.notes = slices.DeleteFunc(slices.Clone(c.m.notes), func(note string) bool {
		return strings.Contains(note, "--"+string(role)+"-column")
	})
}

// give puts a column in a role, and frees the one that had it.
func (c *chooser) give(role **column, to *column) {
	c.taken[*role] = false
	*role, c.taken[to] = to, true
	if to != nil {
		for _, member := range to.members {
			c.taken[member] = true
		}
	}
}

// free returns the columns that have no role and pass all the tests.
func (c *chooser) free(tests ...func(*column) bool) (found []*column) {
	for _, candidate := range c.columns {
		if !c.taken[candidate] &&
			!slices.ContainsFunc(tests, func(test func(*column) bool) bool { return !test(candidate) }) {
			found = append(found, candidate)
		}
	}
	return found
}

func (c *chooser) first(tests ...func(*column) bool) *column { return cmp.Or(c.free(tests...)...) }

// isReviews reports whether nothing in the header gives a value to the business, the author or a parent.
func (c *column) isReviews() bool {
	return c.isAnswer || !c.isParents() && !c.namesReply() && !namesBusiness.MatchString(strings.ToLower(c.name))
}

// withGapsFilled returns the column, joined with those of the others that have values only where it has none.
func withGapsFilled(first *column, others []*column) *column {
	members := []*column{first}
	for _, other := range others {
		if other.fillsGapsOf(members...) {
			members = append(members, other)
		}
	}
	return joined(members)
}
