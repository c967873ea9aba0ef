package sink

import (
	"testing"
	"time"

	"opine/internal/record"
)

func TestTheLaterStateWinsWhicheverArrivesLast(t *testing.T) {
	db, version := servers.Migrated(t)
	asOf := func(ms int64, r record.Row) record.Row {
		r.Result.AsOf = time.UnixMilli(ms)
		return r
	}
	write(t, db, version.ID, rows(
		asOf(20, row("older-last", 0, 0, 100, "new")), asOf(10, row("older-last", 0, 1, 200, "old")),
		asOf(10, row("tie", 0, 2, 200, "old")), asOf(10, row("tie", 0, 3, 200, "new")),
		row("live", 0, 4, 200, "new"), asOf(10, row("live", 0, 5, 300, "old")),
		asOf(900, row("future", 0, 6, 300, "old")), row("future", 0, 7, 300, "new"),
		asOf(10, row("ancient", 0, 8, 300, "new")), asOf(-10, row("ancient", 0, 9, 300, "old")),
	))
	expect(t, db, "SELECT review_id, aspect FROM triplets", "ancient|new", "future|new", "live|new", "older-last|new",
		"tie|new")
}
