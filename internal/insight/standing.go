package insight

import "context"

// withStandingSums lets the parts in standing.sql read what was added up, for the days on which that still holds.
func (q query) withStandingSums(ctx context.Context) (query, error) {
	if q.Live || q.AddsProblems() {
		return q, nil
	}
	var days []string
	err := q.each(ctx, "days_without_standing_sums", []any{&days}, func() {})
	return q.with("without_sums", days), err
}

// HasStandingSums reports whether withStandingSums has named the days whose reviews must be read.
func (q query) HasStandingSums() bool { return q.args["without_sums"] != nil }

// UsesStandingSums also asks whether the filter is one that the sums can answer. Any can take the suspects' figures.
func (q query) UsesStandingSums() bool {
	return q.HasStandingSums() && len(q.Products)+len(q.Stars)+len(q.Attributes)+len(q.Languages) == 0 &&
		!q.SkipLateArrivals && (q.Suspects == "" || q.Suspects == WithoutSuspects || q.Suspects == onlySuspects)
}
