package sink

import (
	"context"
	"slices"

	"go.uber.org/zap"

	"opine/internal/flow"
	"opine/internal/record"
	"opine/internal/store"
	"opine/schemas"
)

// settle decides, for each row of the batches, which review it is a state of and whether it wins. Every earlier
// record of this worker is stored by now, so ClickHouse has all that they must be judged against.
func (w *Writer) settle(ctx context.Context, batches []record.Batch) error {
	places := unsettled(batches)
	rows := make([]record.Row, len(places))
	for i, p := range places {
		rows[i] = *p.row
	}
	var known *record.Known
	if err := flow.Retry(ctx, w.log, "cannot store results", func() (err error) {
		if known, err = w.lookUp(ctx, rows); err != nil {
			return err
		}
		return w.dropUndone(ctx, batches)
	}); err != nil {
		return err
	}

	places = unsettled(batches) // Rows may have been dropped.
	slices.SortStableFunc(places, func(a, b place) int { return a.row.Compare(b.row.Position) })
	outdated := 0
	for _, p := range places {
		sent := *p.row
		settled, implied, entries := known.SettleAndJournal(sent)
		p.batch.Journal = append(p.batch.Journal, entries...)
		*p.row, p.batch.Implied = settled, append(p.batch.Implied, implied...)
		if sent.Result.Status == schemas.Failed {
			renameLetter(p.batch, sent, settled.ReviewKey())
		} else if sent.Origin.File != 0 && known.Ignored(settled) {
			outdated++
		}
	}
	if outdated > 0 {
		w.log.Warn("kept the stored state of reviews, since a file's is older", zap.Int("reviews", outdated),
			zap.String("try", "if the file is the newer, opine publish FILE --exported-at today"))
	}
	return flow.Retry(ctx, w.log, "cannot store results", func() error { return w.completeStates(ctx, batches) })
}

type place struct {
	batch *record.Batch
	row   *record.Row
}

func unsettled(batches []record.Batch) (places []place) {
	for i := range batches {
		b := &batches[i]
		if b.StoredBytes > 0 { // Another version has settled these.
			continue
		}
		for j := range b.Rows {
			places = append(places, place{b, &b.Rows[j]})
		}
	}
	return places
}

// renameLetter makes the dead letter of a failed row name the review as it is stored, so that erasing finds it.
func renameLetter(batch *record.Batch, failed record.Row, review record.ReviewKey) {
	for i, letter := range batch.DeadLetters {
		if letter.Position == failed.Position {
			batch.DeadLetters[i].ReviewKey = review
		}
	}
}

// LookUp returns what a version has of the reviews that rows may be about.
func LookUp(ctx context.Context, db *store.DB, version store.Version, rows []record.Row) (*record.Known, error) {
	return (&Writer{db: db, config: Config{Version: version}}).lookUp(ctx, rows)
}

func (w *Writer) lookUp(ctx context.Context, rows []record.Row) (*record.Known, error) {
	var ended []uint64
	for _, row := range rows {
		if row.Origin.EndsKey {
			ended = append(ended, record.KeyHash(row.ReviewKey().Topic, row.Origin.Key))
		}
	}
	keyed, err := w.db.Keyed(ctx, w.config.Version.ID, ended)
	if err != nil {
		return nil, err
	}
	known, needsWhole := record.NewKnown(), record.NeedsWhole(rows)
	for wanted := append(known.Wanted(rows), keyed...); len(wanted) > 0; wanted = known.Wanted(rows) {
		winners, err := w.winners(ctx, wanted, needsWhole)
		if err != nil {
			return nil, err
		}
		erasures, err := w.erasures(ctx, wanted, rows)
		if err != nil {
			return nil, err
		}
		for _, row := range append(winners, erasures...) {
			known.Add(row)
		}
	}
	return known, nil
}

// winners returns the winning rows of some reviews. It reads the text of only those that need it.
func (w *Writer) winners(
	ctx context.Context, reviews []record.ReviewKey, needsWhole func(record.Row) bool,
) ([]record.Row, error) {
	rows, err := w.db.Histories(ctx, w.config.Version.ID, reviews)
	if err != nil {
		return nil, err
	}
	var again []record.ReviewKey
	rows = slices.DeleteFunc(rows, func(row record.Row) bool {
		if needsWhole(row) {
			again = append(again, row.ReviewKey())
		}
		return needsWhole(row)
	})
	whole, err := w.db.Rows(ctx, w.config.Version, again)
	return append(rows, whole...), err
}

// erasures returns a row for each of some reviews that is erased, since a new version has none yet.
//
// An erased review does not always show that another with its id is a different one. So a replay also gets a
// placeholder for each review of the active version that could be taken for an erased one.
func (w *Writer) erasures(ctx context.Context, reviews []record.ReviewKey, rows []record.Row) ([]record.Row, error) {
	found, err := w.db.Erasures(ctx, reviews)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	erased := map[record.ReviewKey]bool{}
	for _, row := range found {
		erased[row.ReviewKey()] = true
	}
	var near []record.ReviewKey
	for _, row := range rows {
		var possible []record.ReviewKey
		for _, id := range row.PossibleIDs() {
			possible = append(possible, record.ReviewKey{Topic: row.ReviewKey().Topic, ID: id})
		}
		if len(possible) > 1 && slices.ContainsFunc(possible, func(key record.ReviewKey) bool { return erased[key] }) {
			near = append(near, possible...)
		}
	}
	if len(near) == 0 {
		return found, nil
	}
	active, err := w.db.ActiveVersion(ctx)
	if err != nil || active.ID == w.config.Version.ID {
		return found, err
	}
	stored, err := w.db.Histories(ctx, active.ID, near)
	for _, row := range stored {
		if !row.IsMarker() && !row.IsVoid() {
			found = append(found, row.Placeholder())
		}
	}
	return found, err
}
