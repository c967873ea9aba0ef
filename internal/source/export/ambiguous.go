package export

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// AmbiguousError stops a file that can be read in several ways, or of which a column of prose would be left out.
// Opening it again with the Columns of any one answer settles it.
type AmbiguousError struct {
	// Question is a sentence without flags, fit for a page too.
	Question string `json:"question"`
	// Columns are those in doubt.
	Columns []Column `json:"columns"`
	// Answers has the likeliest first.
	Answers []Answer `json:"answers"`
}

// Answer is one way to settle an [AmbiguousError].
type Answer struct {
	// Label says what it does, like "Read both as the text".
	Label string `json:"label"`
	// Columns are to be set in [Options.Columns], beside the roles that it does not name.
	Columns map[Role][]string `json:"columns"`
}

// Flags returns the answer as it is typed in a shell.
func (a Answer) Flags() string {
	var flags []string
	for _, role := range slices.Sorted(maps.Keys(a.Columns)) {
		for _, name := range a.Columns[role] {
			flags = append(flags, fmt.Sprintf("--%s-column %s", role, Quoted(name)))
		}
	}
	return strings.Join(flags, " ")
}

func (e AmbiguousError) Error() string {
	var message strings.Builder
	message.WriteString(e.Question)
	for _, c := range e.Columns {
		fmt.Fprintf(&message, "\n  %.80q: %.70q", c.Name, c.Samples[:min(2, len(c.Samples))])
	}
	for _, answer := range e.Answers {
		fmt.Fprintf(&message, "\nTry: %s   # %s", answer.Flags(), answer.Label)
	}
	return message.String()
}
