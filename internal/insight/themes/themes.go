// Package themes holds the user's groups of categories, problems, aspects and phrases. They are applied when
// reading, so a change covers all history.
//
// A change is an [Operation] in the log of edits. What the operations add up to is kept in the table theme_sets,
// where the views can read it.
package themes

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Limits, which bound what a theme adds to every query. Those on members are in members.go.
const (
	maxThemes     = 200
	maxCharacters = 100
)

// MaxBytes limits a set as YAML or JSON. It has room for the most aspects and phrases, with each character escaped.
const MaxBytes = 8 << 20

// Set is all of a database's themes.
type Set struct {
	Revision uint64   `json:"revision" doc:"Counts the changes. To replace the themes, name the revision that you read"`
	Themes   []Theme  `json:"themes"`
	Hidden   []string `json:"hidden" doc:"Aspects that no list shows"`
}

// Theme is a name for some findings.
type Theme struct {
	ID          string   `json:"id" required:"false" doc:"Stays the same when the theme is renamed"`
	Name        string   `json:"name"`
	Aspects     []string `json:"aspects"`
	Phrases     []string `json:"phrases" doc:"Words to look for in each sentence"`
	Categories  []string `json:"categories" required:"false"`
	Problems    []string `json:"problems" required:"false" doc:"Their ids"`
	Products    []string `json:"products" required:"false" doc:"The theme counts only reviews of these. If it names none, it counts all"`
	FormerNames []string `json:"former_names" required:"false" doc:"These still lead to it. What you send here is ignored"`
}

// ErrInvalid marks a set that cannot be stored.
var ErrInvalid = errors.New("the themes cannot be used")

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...))
}

// Find returns the theme with an id or a name. Failing that, it returns one that used to have the name.
func (s Set) Find(idOrName string) (_ Theme, found bool) {
	for _, matches := range []func(Theme) bool{
		func(t Theme) bool { return t.ID == idOrName },
		func(t Theme) bool { return t.Name == idOrName },
		func(t Theme) bool { return slices.Contains(t.FormerNames, idOrName) },
	} {
		if i := slices.IndexFunc(s.Themes, matches); i >= 0 {
			return s.Themes[i], true
		}
	}
	return Theme{}, false
}

// Checked returns the set with its members spelt as findings spell them, and nothing twice.
func (s Set) Checked() (Set, error) {
	checked := Set{Revision: s.Revision, Themes: []Theme{}}
	if len(s.Themes) > maxThemes {
		return s, invalid("there are %d, and the limit is %d", len(s.Themes), maxThemes)
	}
	var err error
	for _, t := range s.Themes {
		if t.Name, err = checkedName(t.Name); err != nil {
			return s, err
		}
		if checked.named(t.Name) != nil {
			return s, invalid("two themes are called %q", t.Name)
		}
		if t, err = t.spelt(); err != nil {
			return s, err
		}
		checked.Themes = append(checked.Themes, t)
	}
	if checked.Hidden, err = aspects.spelt(s.Hidden); err != nil {
		return s, err
	}
	if err := checked.outgrows(Set{}); err != nil {
		return s, err
	}
	return checked, checked.eachInOnePlace()
}

func checkedName(name string) (string, error) {
	name = singleSpaced(name)
	if name == "" || utf8.RuneCountInString(name) > maxCharacters {
		return "", invalid("a theme's name must have 1 to %d characters, unlike %.120q", maxCharacters, name)
	}
	return name, nil
}

func singleSpaced(s string) string {
	return strings.Join(strings.Fields(strings.ToValidUTF8(s, "")), " ")
}

// named returns the theme with a name in any letter case, or nil.
func (s Set) named(name string) *Theme {
	return s.first(func(t Theme) bool { return strings.EqualFold(t.Name, name) })
}

// withID returns that theme, or nil.
func (s Set) withID(id string) *Theme { return s.first(func(t Theme) bool { return t.ID == id }) }

func (s Set) first(matches func(Theme) bool) *Theme {
	if i := slices.IndexFunc(s.Themes, matches); i >= 0 {
		return &s.Themes[i]
	}
	return nil
}

// clone shares no list with the set, and has none that is nil.
func (s Set) clone() Set {
	s.Hidden, s.Themes = append([]string{}, s.Hidden...), append([]Theme{}, s.Themes...)
	for i := range s.Themes {
		t := &s.Themes[i]
		t.FormerNames = append([]string{}, t.FormerNames...)
		for _, k := range lists {
			*k.of(t) = append([]string{}, *k.of(t)...)
		}
	}
	return s
}
