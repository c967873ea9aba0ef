package record

import (
	"slices"
	"testing"

	"opine/schemas"
)

func TestALiveDeleteHoldsWheneverALaterBackfillIsRead(t *testing.T) {
	row := func(topic string, offset, sentAt int64, text string) Row {
		r := Row{Position: Position{Partition: Partition{Topic: topic}, Offset: offset, Watermark: sentAt}, Body: text}
		r.Result.Review = schemas.Review{ID: "a", Text: text, Deleted: text == ""}
		return r
	}
	backfill := row("old", 0, 9000, "Stale.")
	backfill.BackfillOf = "live"
	live := []Row{row("live", 0, 1000, "Written."), row("live", 1, 2000, "")}
	for place := range len(live) + 1 {
		known := NewKnown()
		var stored []Row
		for _, r := range slices.Insert(slices.Clone(live), place, backfill) {
			settled, _ := known.Settle(r)
			stored = append(stored, settled)
		}
		if winner := slices.MaxFunc(
			stored,
			func(a, b Row) int { return a.Order().Cmp(b.Order()) },
		); !winner.Result.Deleted {
			t.Errorf("with the backfill at place %d, %q is left", place, winner.Result.Text)
		}
	}
}
