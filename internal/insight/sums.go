package insight

import "context"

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
func (q query) UsesSums() bool {
	return q.hasSums && !q.Live && !q.narrowerThanSums() && (q.Across == "" || q.Across == "source")
}

// SumsMentions reports whether those sums have the query's subjects.
func (q query) SumsMentions() bool {
	return q.UsesSums() && q.By != ByOverall && q.By != ByProblem && !q.AddsProblems()
}
