package cli

import (
	"errors"
	"math/rand/v2"

	"github.com/spf13/cobra"

	"opine/internal/source/export"
	"opine/schemas"
)

// sampleLimit bounds the memory that a large file takes.
const sampleLimit = 10_000

// sampleFiles returns the files' reviews, or a fair sample of them, in an order that is random and the same every time.
// Bad rows are reported, and matter only if there are no others.
func (a *app) sampleFiles(cmd *cobra.Command, flags *fileFlags, paths []string) ([]schemas.Review, error) {
	rows, err := a.openFiles(cmd, flags, paths, false)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var sample []schemas.Review
	random, seen := rand.New(rand.NewPCG(1, 1)), 0
	if err := rows.Each(cmd.Context(), func(row *export.Row) error {
		if row.Err != nil || row.Deleted {
			return nil
		}
		seen++
		at := random.IntN(seen)
		if len(sample) < sampleLimit {
			sample = append(sample, row.Review)
			sample[at], sample[seen-1] = sample[seen-1], sample[at]
		} else if at < sampleLimit {
			sample[at] = row.Review
		}
		return nil
	}); err != nil {
		return nil, err
	}
	if len(sample) == 0 {
		return nil, errors.Join(errors.New("there is no review to score"), rows.Finish())
	}
	return sample, nil
}
