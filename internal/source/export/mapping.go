package export

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"opine/internal/manual"
)

// mapping says which columns a review is made of. A role without a column is nil.
type mapping struct {
	// texts are joined, a line each.
	texts                                       []*column
	id, title, rating, ratingMax, time, updated *column
	product, productCode, source, author, link  *column
	// guest names the author where the author's column does not, as for a customer with no account.
	guest            *column
	deleted, replyTo *column
	attributes       []attribute
	// own is set for opine's own messages, which are held to their contract.
	own bool
	// ofHotels is set for a hotel's reviews in two halves, liked and disliked, which booking sites rate out of 10.
	ofHotels bool
	// textIsGuessed is set where no name said which column is the text.
	textIsGuessed bool
	// spareTexts are for a row that has none of the texts, and translation is the text in another language.
	spareTexts  []*column
	translation *column
	// replies are the business's answers, and page is the review's address, whether or not that can serve as an id.
	replies                []*column
	replyTime, votes, page *column
	// notes say why a likely column was passed over.
	notes []string
}

type attribute struct {
	name   string
	column *column
}

// noColumn stands for a text that a file does not have.
func noColumn(beside []*column) *column {
	c := &column{index: -1, name: "text", plainName: "text", meanings: meaningsOf("text"), stems: map[Role]bool{}}
	if len(beside) > 0 {
		c.cells, c.laterCells = make([]string, len(beside[0].cells)), make([]string, len(beside[0].laterCells))
	}
	return c
}

// nested starts the name of an attribute in opine's own messages.
const nested = "attributes."

func isOwn(c *column, role Role) bool { return c == nil || strings.EqualFold(c.name, string(role)) }

func (c *chooser) followFlags(options Options) error {
	for role, names := range options.Columns {
		for _, name := range names {
			found, err := c.find(name)
			switch {
			case err != nil && strings.EqualFold(name, "none") && role != Text:
			case err != nil:
				return fmt.Errorf("--%s-column: %w", role, err)
			}
			c.flagged[role] = append(c.flagged[role], found...)
			for _, column := range found {
				c.taken[column] = true
			}
		}
		if several := c.flagged[role]; len(several) > 1 && role != Text && role != Reply {
			field := joined(several)
			if role == Time {
				field = cmp.Or(joinedDate(several), field)
			}
			c.flagged[role] = []*column{field}
		}
	}
	for _, kept := range options.Keep {
		found, err := c.find(kept)
		name, spelt, renamed := strings.Cut(kept, "=")
		renamed = renamed && err != nil
		if renamed {
			found, err = c.find(spelt)
		}
		if err != nil && kept != "*" {
			return fmt.Errorf("--keep: %w", err)
		}
		for _, column := range found {
			if !renamed {
				name = cmp.Or(column.name, column.label, kept)
			}
			c.m.attributes = append(c.m.attributes, attribute{name, column})
		}
	}
	return nil
}

// find returns the column of a name or number, or those of several with commas between.
func (c *chooser) find(name string) ([]*column, error) {
	one := func(name string) *column {
		for _, matches := range []func(*column) bool{
			func(column *column) bool { return column.name == name },
			func(column *column) bool { return plain(name) != "" && plain(column.name) == plain(name) },
			func(column *column) bool { return plain(name) != "" && plain(column.label) == plain(name) },
			func(column *column) bool { return strconv.Itoa(column.index+1) == strings.TrimSpace(name) },
		} {
			if at := slices.IndexFunc(c.columns, matches); at >= 0 {
				return c.columns[at]
			}
		}
		return nil
	}
	found := []*column{one(name)}
	if found[0] == nil { // The path of a list's answers names those to every question.
		found = slices.DeleteFunc(slices.Clone(c.columns), func(column *column) bool {
			return !column.isAnswer || !strings.HasPrefix(column.name, name+" (")
		})
	}
	if len(found) == 0 {
		for part := range strings.SplitSeq(name, ",") {
			found = append(found, one(part))
		}
	}
	if slices.Contains(found, nil) {
		return nil, manual.See(manual.FileColumns,
			fmt.Errorf("there is no column %q (found: %s)", name, list(c.columns)))
	}
	return found, nil
}

func (c *chooser) named(name string) *column {
	if at := slices.IndexFunc(c.columns, func(column *column) bool { return column.is(name) }); at >= 0 {
		return c.columns[at]
	}
	return nil
}
