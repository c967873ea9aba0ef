package aggregate

import (
	"maps"
	"math"
	"os"
	"testing"
	"time"

	"opine/internal/testenv"
)

var servers testenv.Servers

func TestMain(m *testing.M) { os.Exit(servers.Main(m)) }

func TestTheIntervalIsTheShortestThatKeepsToTheShare(t *testing.T) {
	for refresh, want := range map[time.Duration]time.Duration{
		0: time.Minute, 12 * time.Second: time.Minute, 13 * time.Second: 2 * time.Minute,
		84 * time.Second: 10 * time.Minute, 7 * time.Minute: time.Hour, 100 * time.Hour: 12 * time.Hour,
	} {
		if got := intervalFor(refresh, 0.2); got != want {
			t.Errorf("a refresh of %s gets %s, want %s", refresh, got, want)
		}
	}
}

func TestPaceSlowsAndQuickensEveryRollupButAnOperatorsOwn(t *testing.T) {
	db, _ := servers.Migrated(t)
	testenv.Check(t, db.Exec(t.Context(), "ALTER TABLE theme_daily_rollup MODIFY REFRESH AFTER 1 MINUTE"))
	testenv.Check(t, New(db).Refresh(t.Context()))
	// No refresh fits the first share, and any fits the second.
	for _, step := range []struct {
		share float64
		want  string
	}{{1e-12, "EVERY 12 HOUR"}, {math.Inf(1), "EVERY 1 MINUTE"}} {
		testenv.Check(t, New(db).Pace(t.Context(), step.share))
		var got map[string]string
		testenv.Check(t, db.QueryRow(t.Context(), selectSchedules).Scan(&got))
		if !maps.Equal(got, map[string]string{
			"aspect_daily_rollup":           step.want,
			"product_aspect_monthly_rollup": step.want,
			"coverage_daily_rollup":         step.want,
			"theme_daily_rollup":            "AFTER 1 MINUTE",
		}) {
			t.Errorf("with a share of %g: %v", step.share, got)
		}
	}
}
