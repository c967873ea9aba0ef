package digest

import (
	"context"
	"slices"

	"opine/internal/insight"
)

const turnsShown = 2

// turningPoints words the latest ones, also from before the digest's time, and the latest within its two periods.
func turningPoints(
	ctx context.Context, reader insight.Reader, f insight.Filter, periods insight.Periods,
) (lines []string, _ error) {
	f.From = ""
	all, err := reader.TurningPoints(ctx, f)
	within := periods.TurningPoints
	shown := append(insight.Headlines(all, turnsShown), within[:min(len(within), 1)]...)
	for _, p := range all {
		same := func(other insight.TurningPoint) bool {
			return other.Day == p.Day && other.Product == p.Product && other.Of == p.Of
		}
		switch {
		case !slices.ContainsFunc(shown, same):
		case slices.ContainsFunc(within, same) && p.Day != periods.Now.From:
			lines = append(lines, "A turning point falls within those periods. "+p.Text)
		default:
			lines = append(lines, "A turning point. "+p.Text)
		}
	}
	return lines, err
}
