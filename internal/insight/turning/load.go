package turning

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"opine/internal/store"
)

// Complaints counts the reviews with a finding of one group, in the time near a point.
type Complaints struct {
	Group         uint64
	Before, After uint64
}

// Stored is a point with its product.
type Stored struct {
	Point
	// Product is empty for all reviews together.
	Product string
	// Whole is set if the point is of all the reviews in scope, or nearly.
	Whole      bool
	Complaints []Complaints
}

// Scope says which points to load. An empty list stands for all.
type Scope struct {
	Version string
	// A product is in scope if it has any review from one of the sources.
	Products, Sources []string
	WithComplaints    bool
}

// Load returns the points that are beyond chance among so many products, the latest first.
func Load(ctx context.Context, db *store.DB, scope Scope) ([]Stored, error) {
	byProduct := map[string][]Stored{}
	var product, points, complaints string
	var reviews, searched, all, named, largest uint64
	var errs []error
	err := each(ctx, db, "select_turns", args{
		"version": scope.Version, "products": scope.Products, "sources": scope.Sources,
		"with_complaints": scope.WithComplaints,
	}, []any{&product, &reviews, &points, &complaints, &searched, &all, &named, &largest}, func() {
		var found []Point
		var near [][]Complaints
		errs = append(
			errs,
			json.Unmarshal([]byte(points), &found),
			json.Unmarshal([]byte(cmp.Or(complaints, "[]")), &near),
		)
		for i, p := range found {
			s := Stored{Point: p, Product: product, Whole: 10*reviews >= 9*max(all, named)}
			if i < len(near) {
				s.Complaints = near[i]
			}
			byProduct[product] = append(byProduct[product], s)
		}
	})
	// Where one product is a large part of all reviews, all together mostly show how that part comes and goes.
	if len(scope.Sources) > 0 && named > 0 || 5*largest > all && 2*named > all {
		delete(byProduct, "")
	} else if len(scope.Products) == 0 {
		searched++
	}
	kept := withoutEchoes(beyondChance(byProduct, max(1, searched)))
	slices.SortFunc(kept, func(a, b Stored) int {
		return cmp.Or(b.Day.Compare(a.Day), cmp.Compare(a.Chance, b.Chance), cmp.Compare(a.Product, b.Product))
	})
	return kept, errors.Join(append(errs, err)...)
}

// beyondChance allows for the number of products that were searched, by the rule of Benjamini and Hochberg.
// So a hundred steady products show a point no more often than one does.
func beyondChance(byProduct map[string][]Stored, searched uint64) []Stored {
	var surest []float64
	for _, points := range byProduct {
		surest = append(
			surest,
			slices.MinFunc(points, func(a, b Stored) int { return cmp.Compare(a.Chance, b.Chance) }).Chance,
		)
	}
	slices.Sort(surest)
	level := 0.0
	for i, chance := range surest {
		if allowed := alpha * float64(i+1) / float64(searched); chance <= allowed {
			level = allowed
		}
	}
	return slices.DeleteFunc(slices.Concat(slices.Collect(maps.Values(byProduct))...), func(p Stored) bool {
		return p.Chance > level
	})
}

// withoutEchoes drops each point of all reviews together that is only one product's point over again.
func withoutEchoes(points []Stored) (kept []Stored) {
	for _, p := range points {
		causes := 0
		for _, other := range points {
			if p.Product == "" && other.Product != "" && other.Of == p.Of && other.Rose() == p.Rose() &&
				other.Meets(p.Point) {
				causes++
			}
		}
		if causes != 1 {
			kept = append(kept, p)
		}
	}
	return kept
}
