package insight

import "context"

// Complainers are the reviews that complain about a subject in the two periods of a window, as hashes of their ids.
type Complainers struct{ Now, Before []uint64 }

// Complainers tells which reviews lie behind a rise, so that two rises can be seen to be one.
func (r Reader) Complainers(ctx context.Context, f Filter, subject string, w Window) (c Complainers, _ error) {
	q, err := r.newQuery(ctx, f)
	if err != nil {
		return c, err
	}
	err = q.comparing(w.Now, w.Before).about(subject).each(ctx, "complainers.sql", []any{&c.Now, &c.Before}, func() {})
	return c, err
}
