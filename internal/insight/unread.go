package insight

import (
	"context"

	"opine/internal/text"
)

// Unread returns a sentence if a version turned many reviews away that the multilingual model reads, or else "".
func (r Reader) Unread(ctx context.Context, version string) (string, error) {
	q, err := r.newQuery(ctx, Filter{Version: version})
	if err != nil {
		return "", err
	}
	var unread text.Unread
	var language string
	var reviews, turnedAway uint64
	err = q.each(ctx, "unread.sql", []any{&language, &reviews, &turnedAway}, func() {
		unread.Add(language, reviews, turnedAway)
	})
	return unread.Sentence(), err
}
