// Package themes holds the user's groups of aspects and phrases. Views apply them when reading.
package themes

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"opine/internal/text"
)

// Limits, which bound what a theme adds to every query.
const (
	maxThemes     = 200
	maxAspects    = 5000
	maxPhrases    = 500
	maxCharacters = 100
)

// MaxBytes limits a set as YAML or JSON. It has room for one at every limit, with each character escaped.
const MaxBytes = 8 << 20

// Set is all of a database's themes.
type Set struct {
	Revision uint64   `json:"revision" doc:"Counts the changes. A change must name the revision that it was made on"`
	Themes   []Theme  `json:"themes"`
	Hidden   []string `json:"hidden" doc:"Aspects that no list shows"`
}

// Theme is a name for some aspects and phrases.
type Theme struct {
	Name    string   `json:"name"`
	Aspects []string `json:"aspects"`
	Phrases []string `json:"phrases" doc:"Words that count as a complaint wherever a sentence has them"`
}

// ErrInvalid marks a set that cannot be stored.
var ErrInvalid = errors.New("the themes cannot be used")

// Checked returns the set with its aspects named as the roll-ups name them, and nothing twice.
func (s Set) Checked() (Set, error) {
	checked := Set{Revision: s.Revision, Themes: []Theme{}}
	if len(s.Themes) > maxThemes {
		return s, invalid("there are %d, and the limit is %d", len(s.Themes), maxThemes)
	}
	names, aspects, phrases := places{}, places{}, places{}
	var err error
	for _, t := range s.Themes {
		t.Name = singleSpaced(t.Name)
		if t.Name == "" || utf8.RuneCountInString(t.Name) > maxCharacters {
			return s, invalid("a theme's name must have 1 to %d characters, unlike %.120q", maxCharacters, t.Name)
		}
		if names[strings.ToLower(t.Name)] != "" {
			return s, invalid("two themes are called %q", t.Name)
		}
		place := fmt.Sprintf("in %q", t.Name)
		names[strings.ToLower(t.Name)] = place
		if t.Aspects, err = aspects.take(t.Aspects, place, text.AspectName, text.AspectName); err != nil {
			return s, err
		}
		if t.Phrases, err = phrases.take(t.Phrases, place, singleSpaced, words); err != nil {
			return s, err
		}
		checked.Themes = append(checked.Themes, t)
	}
	if checked.Hidden, err = aspects.take(s.Hidden, "hidden", text.AspectName, text.AspectName); err != nil {
		return s, err
	}
	if len(aspects) > maxAspects || len(phrases) > maxPhrases {
		return s, invalid("they have %d aspects and %d phrases, and the limits are %d and %d",
			len(aspects), len(phrases), maxAspects, maxPhrases)
	}
	return checked, nil
}

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...))
}

func singleSpaced(s string) string {
	return strings.Join(strings.Fields(strings.ToValidUTF8(s, "")), " ")
}

// places says where each member is, such as `in "Staff"`, so that none is put in two.
type places map[string]string

// take puts members in a place, and returns them as spell writes them. Two with the same key are one.
func (c places) take(members []string, place string, spell, key func(string) string) ([]string, error) {
	taken := []string{}
	for _, member := range members {
		member = singleSpaced(member)
		if member == "" {
			continue
		}
		k := key(member)
		switch {
		case utf8.RuneCountInString(member) > maxCharacters:
			return nil, invalid("%.40q... is %s, and has over %d characters", member, place, maxCharacters)
		case k == "":
			return nil, invalid("%q is %s, and has no word", member, place)
		case c[k] == "":
			c[k], taken = place, append(taken, spell(member))
		case c[k] != place:
			return nil, invalid("%q is both %s and %s, and can be in one place only", member, c[k], place)
		}
	}
	return taken, nil
}

// has reports whether an aspect is in a theme or hidden.
func (s Set) has(aspect string) bool {
	return slices.Contains(s.Hidden, aspect) || slices.ContainsFunc(s.Themes, func(t Theme) bool {
		return slices.Contains(t.Aspects, aspect)
	})
}

// with adds the themes of a checked set, joining those of one name. A member that has a place keeps it.
func (s Set) with(other Set) Set {
	s.Themes = slices.Clone(s.Themes)
	phrases := map[string]bool{}
	for _, t := range s.Themes {
		for _, phrase := range t.Phrases {
			phrases[words(phrase)] = true
		}
	}
	hasPhrase := func(phrase string) bool { return phrases[words(phrase)] }
	free := func(members []string, placed func(string) bool) []string {
		return slices.DeleteFunc(slices.Clone(members), placed)
	}
	for _, added := range other.Themes {
		i := slices.IndexFunc(s.Themes, func(t Theme) bool { return strings.EqualFold(t.Name, added.Name) })
		if i < 0 {
			i, s.Themes = len(s.Themes), append(s.Themes, Theme{Name: added.Name})
		}
		t := &s.Themes[i]
		t.Aspects, t.Phrases = slices.Concat(t.Aspects, free(added.Aspects, s.has)),
			slices.Concat(t.Phrases, free(added.Phrases, hasPhrase))
	}
	s.Hidden = slices.Concat(s.Hidden, free(other.Hidden, s.has))
	return s
}
