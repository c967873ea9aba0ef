package sink

import (
	"context"
	"maps"
	"slices"

	"opine/internal/record"
	"opine/internal/store"
)

// dropUndone takes the rows and dead letters of undone imports out of the batches. Call it after looking up the
// stored rows: then a row that an undo has put back is never replaced by a message of that very import.
func (w *Writer) dropUndone(ctx context.Context, batches []record.Batch) error {
	imported := func(row record.Row) bool { return row.Origin.Import != nil }
	if !slices.ContainsFunc(batches, func(b record.Batch) bool { return slices.ContainsFunc(b.Rows, imported) }) {
		return nil
	}
	undos, err := w.db.Undos(ctx)
	if err != nil || len(undos) == 0 {
		return err
	}
	for i := range batches {
		b, dropped := &batches[i], map[record.Position]bool{}
		b.Rows = slices.DeleteFunc(b.Rows, func(row record.Row) bool {
			if undos.Has(row.Origin.ImportID()) {
				dropped[row.Position] = true
			}
			return dropped[row.Position]
		})
		b.DeadLetters = slices.DeleteFunc(b.DeadLetters, func(l record.DeadLetter) bool {
			return dropped[l.Position] && !l.Resolved
		})
		b.Skipped += len(dropped)
	}
	return nil
}

// completeStates gives their text to the journal's states that were looked up without it.
func (w *Writer) completeStates(ctx context.Context, batches []record.Batch) error {
	partial := map[record.ReviewKey]bool{}
	for _, b := range batches {
		for _, e := range b.Journal {
			if e.Partial {
				partial[e.Review] = true
			}
		}
	}
	rows, err := w.db.Rows(ctx, w.config.Version, slices.Collect(maps.Keys(partial)))
	if err != nil {
		return err
	}
	whole := map[record.ReviewKey]record.Row{}
	for _, row := range rows {
		whole[row.ReviewKey()] = row
	}
	for i, b := range batches {
		for j, e := range b.Journal {
			// Another worker may have stored a later row meanwhile, and has then journalled this one itself.
			if row, found := whole[e.Review]; e.Partial && found && (row.History == nil || !row.History.Journalled) {
				b.Journal[j].Row, b.Journal[j].Position, b.Journal[j].Partial = &row, row.Position, false
			}
		}
		batches[i].Journal = slices.DeleteFunc(b.Journal, func(e record.Entry) bool { return e.Partial })
	}
	return nil
}

// insertJournal must come before the rows, which replace the states that it keeps.
func (w *Writer) insertJournal(ctx context.Context, batches []record.Batch) error {
	var entries []record.Entry
	imports := map[string]store.Import{}
	for _, b := range batches {
		entries = append(entries, b.Journal...)
		for _, row := range b.Rows {
			if one := row.Origin.Import; one != nil {
				imports[one.ID] = store.Import{Import: *one, Topic: row.Partition.Topic}
			}
		}
	}
	if err := w.db.SaveImports(ctx, slices.Collect(maps.Values(imports))...); err != nil {
		return err
	}
	return w.db.Ledger(w.config.Version.ID).Journal(ctx, entries)
}
