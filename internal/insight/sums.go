package insight

import (
	"context"
	"maps"
	"slices"
)

// withSums lets the query read the sums of days, if its filter is only by time and source and any day has them.
func (q query) withSums(ctx context.Context) (query, error) {
	if q.Live || q.narrowerThanSums() {
		return q, nil
	}
	err := q.each(ctx, "unsummed_days", []any{&q.Unsummed, &q.hasSums}, func() {})
	return q.with("unsummed", q.Unsummed), err
}

func (f Filter) narrowerThanSums() bool {
	return len(f.Products)+len(f.Stars)+len(f.Attributes)+len(f.Languages) > 0 || f.Confidence > 0 ||
		f.Suspects != "" || f.SkipLateArrivals
}

// UsesSums reports whether the parts in sums.sql read the sums of days. A filter may have been narrowed since withSums.
func (q query) UsesSums() bool { return q.hasSums && !q.Live && !q.narrowerThanSums() }

// aspectNames returns the aspects that some keys stand for, given a day on which each is mentioned.
func (q query) aspectNames(ctx context.Context, days map[uint64]string) (map[uint64]string, error) {
	names := map[uint64]string{}
	if len(days) == 0 {
		return names, nil
	}
	var key uint64
	var name string
	err := q.with(
		"keys",
		slices.Collect(maps.Keys(days)),
	).with(
		"days",
		slices.Compact(slices.Sorted(maps.Values(days))),
	).
		each(
			ctx,
			"aspect_names",
			[]any{&key, &name},
			func() { names[key] = name },
		)
	return names, err
}
