package themes

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"opine/internal/text"
)

// list is one of the lists that a theme has.
type list struct {
	// plural is also the list's key in a file.
	plural string
	of     func(*Theme) *[]string
	// spell returns a member as it is stored, or says what is wrong with it.
	spell func(string) (string, error)
	// key is the same for two stored members that mean the same.
	key func(string) string
	// most is the limit for all themes together.
	most int
}

var (
	aspects    = list{"aspects", func(t *Theme) *[]string { return &t.Aspects }, spellAspect, itself, 5000}
	phrases    = list{"phrases", func(t *Theme) *[]string { return &t.Phrases }, spellPhrase, words, 500}
	categories = list{"categories", func(t *Theme) *[]string { return &t.Categories }, spellCategory, itself, 1000}
	problems   = list{"problems", func(t *Theme) *[]string { return &t.Problems }, spellProblem, itself, 2000}
	products   = list{"products", func(t *Theme) *[]string { return &t.Products }, spellProduct, itself, 2000}

	// memberLists say which findings a theme has. Its products only narrow that.
	memberLists = []list{categories, problems, aspects, phrases}
	lists       = []list{categories, problems, aspects, phrases, products}
)

func itself(member string) string { return member }

func spellAspect(typed string) (string, error) {
	typed, err := spellWords(typed, aspectName)
	return aspectName(typed), err
}

// aspectName leaves it to the words to tell their language, since a theme holds those of any.
func aspectName(typed string) string { return text.AspectName(typed, "") }

func spellPhrase(typed string) (string, error) { return spellWords(typed, words) }

func spellProblem(typed string) (string, error) { return spellWords(typed, words) }

func spellWords(typed string, reduce func(string) string) (string, error) {
	typed = singleSpaced(typed)
	if utf8.RuneCountInString(typed) > maxCharacters {
		return "", invalid("%.40q... has over %d characters", typed, maxCharacters)
	}
	if reduce(typed) == "" {
		return "", invalid("%q has no word", typed)
	}
	return typed, nil
}

func spellCategory(typed string) (string, error) {
	if category, found := text.FindCategory(singleSpaced(typed)); found {
		return category.Name, nil
	}
	var names []string
	for _, category := range text.Categories() {
		names = append(names, category.Name)
	}
	return "", invalid("%.40q is no category. They are %s", typed, strings.Join(names, ", "))
}

// spellProduct changes nothing, since a review's product must match exactly.
func spellProduct(typed string) (string, error) {
	const mostBytes = 1000
	if len(typed) > mostBytes || !utf8.ValidString(typed) {
		return "", invalid("a product's name must be UTF-8 of at most %d bytes, unlike %.40q", mostBytes, typed)
	}
	return typed, nil
}

// spelt returns members as they are stored, each once, and without blank ones.
func (l list) spelt(typed []string) ([]string, error) {
	members, seen := []string{}, map[string]bool{}
	for _, one := range typed {
		if strings.TrimSpace(one) == "" {
			continue
		}
		member, err := l.spell(one)
		if err != nil {
			return nil, err
		}
		if key := l.key(member); !seen[key] {
			members, seen[key] = append(members, member), true
		}
	}
	return members, nil
}

// without returns the members that are not among some others.
func (l list) without(members, others []string) []string {
	if len(members) == 0 || len(others) == 0 {
		return members
	}
	unwanted := map[string]bool{}
	for _, other := range others {
		unwanted[l.key(other)] = true
	}
	return slices.DeleteFunc(slices.Clone(members), func(member string) bool { return unwanted[l.key(member)] })
}

// spelt returns the theme with each of its lists spelt.
func (t Theme) spelt() (_ Theme, err error) {
	for _, l := range lists {
		if *l.of(&t), err = l.spelt(*l.of(&t)); err != nil {
			return t, err
		}
	}
	return t, nil
}

// overlaps reports whether a review could count for both themes. Only themes that do not may share a member.
func (t Theme) overlaps(other Theme) bool {
	return len(t.Products) == 0 || len(other.Products) == 0 ||
		slices.ContainsFunc(t.Products, func(p string) bool { return slices.Contains(other.Products, p) })
}

// place words where a theme's members are. The hidden aspects stand as a theme without a name.
func (t Theme) place() string {
	if t.Name == "" {
		return "hidden"
	}
	return fmt.Sprintf("in %q", t.Name)
}

func inTwoPlaces(member string, first, second Theme) error {
	return invalid("%q would be both %s and %s, and can be in one place only", member, first.place(), second.place())
}

// eachInOnePlace finds a member that two overlapping themes have, or an aspect that is in a theme and hidden.
func (s Set) eachInOnePlace() error {
	places := append(slices.Clone(s.Themes), Theme{Aspects: s.Hidden})
	for _, l := range memberLists {
		holders := map[string][]Theme{}
		for _, t := range places {
			for _, member := range *l.of(&t) {
				key := l.key(member)
				if i := slices.IndexFunc(holders[key], t.overlaps); i >= 0 {
					return inTwoPlaces(member, holders[key][i], t)
				}
				holders[key] = append(holders[key], t)
			}
		}
	}
	return nil
}

// outgrows says which limit the set is past, and further past than it was before. An undo can leave a set a
// little past a limit, and it must still be possible to edit that one.
func (s Set) outgrows(before Set) error {
	if n := len(s.Themes); n > max(maxThemes, len(before.Themes)) {
		return invalid("there are %d, and the limit is %d", n, maxThemes)
	}
	for _, l := range lists {
		if n := s.count(l); n > max(l.most, before.count(l)) {
			return invalid("they have %d %s, and the limit is %d", n, l.plural, l.most)
		}
	}
	return nil
}

func (s Set) count(l list) int {
	n := len(*l.of(&Theme{Aspects: s.Hidden}))
	for _, t := range s.Themes {
		n += len(*l.of(&t))
	}
	return n
}
