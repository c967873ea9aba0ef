package insighttest

import (
	"context"
	"syscall"
	"testing"
	"time"

	"opine/internal/store"
	"opine/internal/testenv"
)

// Cost returns the rows that ClickHouse reads during some work, and the CPU seconds of it and of this process.
func Cost(t testing.TB, db *store.DB, work func()) (rows, seconds float64) {
	soFar := func() (rows, seconds float64) {
		testenv.Check(t, db.QueryRow(t.Context(), `SELECT toFloat64(sumIf(value, event = 'SelectedRows')),
			sumIf(value, event IN ('UserTimeMicroseconds', 'SystemTimeMicroseconds')) / 1e6 FROM system.events`,
		).Scan(&rows, &seconds))
		var own syscall.Rusage
		testenv.Check(t, syscall.Getrusage(syscall.RUSAGE_SELF, &own))
		return rows, seconds + time.Duration(own.Utime.Nano()+own.Stime.Nano()).Seconds()
	}
	rowsBefore, secondsBefore := soFar()
	work()
	rows, seconds = soFar()
	return rows - rowsBefore, seconds - secondsBefore
}

// Finish calls each of some steps of the upkeep until it has no more to do.
func Finish(
	t testing.TB, version store.Version, steps ...func(context.Context, store.Version) (more bool, _ error),
) {
	t.Helper()
	for _, step := range steps {
		for more := true; more; {
			var err error
			more, err = step(t.Context(), version)
			testenv.Check(t, err)
		}
	}
}
