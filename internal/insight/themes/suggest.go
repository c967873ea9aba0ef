package themes

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// Suggester returns a function that names the theme which an aspect seems to belong to, if any.
//
// An aspect fits where its last word is a member or the theme's name ("front desk staff"), or else
// where any of its words is ("battery life"), or else where a starter set groups it with one.
func (s Set) Suggester() (func(aspect string) string, error) {
	homes := map[string]string{}
	for _, t := range slices.Backward(s.Themes) {
		for _, part := range strings.Split(strings.NewReplacer(" and ", ",", "&", ",", "/", ",").Replace(t.Name), ",") {
			homes[joined(aspectName(part))] = t.Name
		}
	}
	for _, t := range s.Themes {
		for _, member := range t.Aspects {
			homes[joined(member)] = t.Name
		}
	}
	neighbours, err := starterNeighbours(homes)
	return func(aspect string) string {
		home := homes[joined(aspect)]
		for _, word := range slices.Backward(strings.Fields(aspect)) {
			home = cmp.Or(home, homes[joined(aspectName(word))])
		}
		return cmp.Or(home, neighbours[joined(aspect)])
	}, err
}

// joined makes one of "wi-fi", "wi fi" and "wifi".
func joined(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '-' {
			return -1
		}
		return r
	}, name)
}

// starterNeighbours gives each member of a starter theme the user's theme that shares the most with that one.
func starterNeighbours(homes map[string]string) (map[string]string, error) {
	neighbours, strengths := map[string]string{}, map[string]int{}
	for _, name := range StarterNames() {
		starter, err := Starter(name)
		if err != nil {
			return nil, err
		}
		for _, t := range starter.Themes {
			best, shared := "", map[string]int{}
			for _, member := range append([]string{aspectName(t.Name)}, t.Aspects...) {
				if home := homes[joined(member)]; home != "" {
					shared[home]++
					if shared[home] > shared[best] {
						best = home
					}
				}
			}
			for _, member := range t.Aspects {
				if key := joined(member); shared[best] > strengths[key] {
					neighbours[key], strengths[key] = best, shared[best]
				}
			}
		}
	}
	return neighbours, nil
}
