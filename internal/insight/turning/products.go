package turning

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

// firstDay is the first that ClickHouse knows, 1 January 1900.
const firstDay = -25567

// result is what was found in one product: its row of product_turns.
type result struct {
	reviews float64
	sources []string
	points  []Point
	// complaints is JSON, with those near each point.
	complaints string
	levels     *levels
}

// search brings the points of some products up to date, from their recent days where those are enough.
func (s *Searcher) search(ctx context.Context, r *round, products []changedProduct) error {
	results, err := s.prolonged(ctx, r, products)
	if err != nil {
		return err
	}
	var others []string
	for _, p := range products {
		if _, done := results[p.name]; !done {
			others = append(others, p.name)
		}
	}
	if err := s.eachHistory(ctx, r, others, firstDay, func(product string, history []Day, sources []string) {
		found, latest := result{sources: sources, points: Find(history)}, r.latest
		for _, d := range history {
			found.reviews, latest = found.reviews+d.Reviews, max(latest, d.Last)
		}
		found.levels = newLevels(history, found.points, latest-recentDays)
		results[product] = found
	}); err != nil {
		return err
	}

	var rows [][]any
	for _, p := range products {
		found := results[p.name]
		var points, levels []byte
		if len(found.points) > 0 && found.complaints == "" {
			found.complaints, err = s.complaintsNear(ctx, r, p.name, found.points)
		}
		if len(found.points) > 0 && err == nil {
			points, err = json.Marshal(found.points)
		}
		if found.levels != nil && err == nil {
			levels, err = json.Marshal(found.levels)
		}
		if err != nil {
			return err
		}
		rows = append(rows, []any{
			r.version, p.name, r.stamp, r.floor, uint64(found.reviews), found.sources,
			string(points), found.complaints, string(levels),
		})
	}
	query, _ := statement("insert_turns", nil)
	if err := s.db.Insert(ctx, query, rows); err != nil {
		return fmt.Errorf("store the turning points of %d products: %w", len(products), err)
	}
	return nil
}

// prolonged returns the results of those products whose levels go on.
func (s *Searcher) prolonged(ctx context.Context, r *round, products []changedProduct) (map[string]result, error) {
	firstChanged := map[string]int{}
	for _, p := range products {
		firstChanged[p.name] = p.first
	}
	stored, results, from := map[string]result{}, map[string]result{}, Number(time.Now())
	var name, points, complaints, levels string
	var sources []string
	var errs []error
	a := r.args().with("floor", r.floor).with("products", slices.Collect(maps.Keys(firstChanged)))
	err := each(ctx, s.db, "select_levels", a, []any{&name, &sources, &points, &complaints, &levels}, func() {
		was := result{sources: slices.Clone(sources), complaints: complaints}
		errs = append(errs, json.Unmarshal([]byte(cmp.Or(points, "[]")), &was.points),
			json.Unmarshal([]byte(levels), &was.levels))
		if was.levels.mayHold(was.points, firstChanged[name], r.latest) {
			stored[name], from = was, min(from, was.levels.From)
		}
	})
	if err = errors.Join(append(errs, err)...); err != nil {
		return nil, err
	}
	return results, s.eachHistory(ctx, r, slices.Collect(maps.Keys(stored)), from,
		func(product string, days []Day, sources []string) {
			found, holds := stored[product], false
			recent := slices.DeleteFunc(days, func(d Day) bool { return d.First < found.levels.From })
			if found.reviews, holds = found.levels.prolong(found.points, recent); holds {
				found.sources = slices.Compact(slices.Sorted(slices.Values(append(found.sources, sources...))))
				results[product] = found
			}
		})
}

// eachHistory reads the days of some products from one on. It holds one product's at a time, and passes over a
// product that has none.
func (s *Searcher) eachHistory(
	ctx context.Context, r *round, products []string, from int, take func(product string, _ []Day, sources []string),
) error {
	if len(products) == 0 {
		return nil
	}
	var history []Day
	var name, previous string
	var allSources []string
	finish := func() {
		if len(history) > 0 {
			take(previous, history, allSources)
		}
		history, allSources, previous = history[:0], nil, name
	}
	var d Day
	var first, last int64
	var sources, categories []string
	var complaints []uint32
	a := r.args().with("products", products).with("from", date(from).Format(time.DateOnly))
	err := each(ctx, s.db, "histories", a, []any{
		&name, &first, &last, &d.Reviews, &d.Suspects, &d.Stars.Count, &d.Stars.Sum, &d.Stars.Squares,
		&sources, &categories, &complaints,
	}, func() {
		if name != previous {
			finish()
		}
		d.First, d.Last, d.Complaints = int(first), int(last), make(map[string]float64, len(categories))
		for i, category := range categories {
			d.Complaints[category] = float64(complaints[i])
		}
		for _, source := range sources {
			if !slices.Contains(allSources, source) {
				allSources = append(allSources, source)
			}
		}
		history = append(history, d)
	})
	if err == nil {
		finish()
	}
	return err
}

// complaintsNear returns the JSON of those near each of a product's points.
func (s *Searcher) complaintsNear(ctx context.Context, r *round, product string, points []Point) (string, error) {
	near := make([][]Complaints, len(points))
	for i, p := range points {
		a := r.args().with("product", product).with("by_month", p.ByMonth).with("day", p.Day.Format(time.DateOnly)).
			with("from", p.Near.From.Format(time.DateOnly)).with("to", p.Near.To.Format(time.DateOnly))
		var c Complaints
		if err := each(ctx, s.db, "complaints", a, []any{&c.Group, &c.Before, &c.After}, func() {
			near[i] = append(near[i], c)
		}); err != nil {
			return "", err
		}
	}
	encoded, err := json.Marshal(near)
	return string(encoded), err
}
