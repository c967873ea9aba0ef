package insight

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"opine/internal/insight/catalogue"
	"opine/internal/insight/themes"
)

// Problems gain groups of findings all the time, and users merge them. So the stored mentions of themes leave them
// out, and a question by theme adds them: see theme_problems.sql.

// problemLayer leads from groups of findings to themes' problems, and from each group to only one. A group that
// is in several themes is in as many layers.
type problemLayer struct {
	groups []uint64
	// places count from 1.
	places []uint32
}

// withThemeProblems binds the problems that themes hold. A place is one problem in one theme.
func (q query) withThemeProblems(ctx context.Context) (_ query, err error) {
	if !slices.ContainsFunc(q.state.set.Themes, func(t themes.Theme) bool { return len(t.Problems) > 0 }) {
		return q, nil
	}
	if q, err = q.withProblems(ctx); err != nil {
		return q, err
	}
	var layers []problemLayer
	var names, members []string
	var codes []uint64
	var everywhere []bool
	themeProducts := []string{} // Each is a theme's name, a line break and a product.
	layersUsed := map[*catalogue.Problem]int{}
	for _, t := range q.state.set.Themes {
		held := problemsOf(t, q.problems)
		for _, p := range held {
			names, members = append(names, t.Name), append(members, problemMember+p.ID)
			codes = append(codes, subjectKey(ByTheme, t.Name)+sentimentBits(p))
			everywhere = append(everywhere, len(t.Products) == 0)
			if layersUsed[p] == len(layers) {
				layers = append(layers, problemLayer{})
			}
			layer := &layers[layersUsed[p]]
			layer.groups = append(layer.groups, p.Groups...)
			layer.places = append(layer.places, slices.Repeat([]uint32{uint32(len(names))}, len(p.Groups))...)
			layersUsed[p]++
		}
		for _, product := range t.Products {
			themeProducts = append(themeProducts, t.Name+"\n"+product)
		}
	}
	for i, layer := range layers {
		q = q.with(fmt.Sprint("layer_groups", i), layer.groups).with(fmt.Sprint("layer_places", i), layer.places)
	}
	q.ProblemLayers = len(layers)
	return q.with("place_themes", names).with("place_members", members).with("place_codes", codes).
		with("place_everywhere", everywhere).with("theme_products", themeProducts), nil
}

// problemsOf returns those of a theme's problems that a version has. Two that were merged are one.
func problemsOf(t themes.Theme, all catalogue.Catalogue) (held []*catalogue.Problem) {
	for _, id := range t.Problems {
		if p := all.Find(id); p != nil && slices.Contains(p.IDs, id) && !slices.Contains(held, p) {
			held = append(held, p)
		}
	}
	return held
}

// AddsProblems reports whether the query's mentions are the stored ones of themes, and those of their problems.
func (q query) AddsProblems() bool { return q.By == ByTheme && q.ProblemLayers > 0 }

// LimitsProblems reports whether a theme with problems is limited to some products.
func (q query) LimitsProblems() bool {
	return slices.ContainsFunc(q.state.set.Themes, func(t themes.Theme) bool {
		return len(t.Problems) > 0 && len(t.Products) > 0
	})
}

// WithProblemFindings returns the SQL for an array of mentioned.*, from that of themed.* and one of findings.*.
func (q query) WithProblemFindings(themed, findings string) string {
	layers := strings.Join(slices.Repeat([]string{"findings." + findings}, q.ProblemLayers), ", ")
	return fmt.Sprintf(
		"arrayConcat(themed.%[1]s, arrayFilter((x, p) -> p > 0, arrayConcat(%[2]s), finding_places)) AS `mentioned.%[1]s`",
		themed,
		layers,
	)
}
