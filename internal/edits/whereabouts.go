package edits

import (
	"context"
	"slices"
	"time"

	"opine/internal/record"
	"opine/internal/store"
)

// mostLookups reach a review that has moved as often as it can: one for its first id, and one for each move.
const mostLookups = record.MostMoves + 1

// whereabouts tells under which ids some reviews are now. A review that a file has moved leaves a marker behind.
// An undo leaves none, so then the journal of imports tells where to look.
type whereabouts struct {
	db      *store.DB
	version store.Version
	// rows are winning rows without their text.
	rows    map[record.ReviewKey]record.Row
	entries map[record.ReviewKey][]record.Entry
}

// lookUp reads what is needed for some reviews. That is one query if all are where they were.
func lookUp(ctx context.Context, db *store.DB, version store.Version, reviews []Review) (whereabouts, error) {
	w := whereabouts{db, version, map[record.ReviewKey]record.Row{}, map[record.ReviewKey][]record.Entry{}}
	var keys, left []record.ReviewKey
	for _, review := range reviews {
		keys = append(keys, review.Key())
	}
	if err := w.readRows(ctx, keys); err != nil {
		return w, err
	}
	for _, review := range reviews {
		if _, found := w.reach(review, review.ID); !found {
			left = append(left, review.Key())
		}
	}
	near, err := w.readEntries(ctx, left)
	if err == nil {
		_, err = w.readEntries(ctx, near)
	}
	if err == nil {
		err = w.readRows(ctx, near)
	}
	return w, err
}

// readRows also reads the rows that markers lead to.
func (w whereabouts) readRows(ctx context.Context, keys []record.ReviewKey) error {
	for range mostLookups {
		rows, err := w.db.Histories(ctx, w.version.ID, keys)
		if err != nil {
			return err
		}
		keys = nil
		for _, row := range rows {
			key := row.ReviewKey()
			if w.rows[key] = row; row.IsMarker() {
				keys = append(keys, record.ReviewKey{Topic: key.Topic, ID: row.History.MovedTo})
			}
		}
	}
	return nil
}

// readEntries returns the other ids that the entries name.
func (w whereabouts) readEntries(ctx context.Context, keys []record.ReviewKey) (near []record.ReviewKey, _ error) {
	entries, err := w.db.Ledger(w.version.ID).Entries(ctx, keys)
	for _, e := range entries {
		e.Row = nil
		w.entries[e.Review] = append(w.entries[e.Review], e)
		for _, id := range append([]string{e.Owner}, e.Linked...) {
			if id != "" && id != e.Review.ID {
				near = append(near, record.ReviewKey{Topic: e.Review.Topic, ID: id})
			}
		}
	}
	return near, err
}

// idOf returns the id that an edit of some time should have for a review. One that is nowhere keeps its id, since
// its file may come again, unless another review has taken that.
func (w whereabouts) idOf(review Review, editedAt time.Time) (id string, remains bool) {
	if row, found := w.reach(review, review.ID); found {
		return row.Result.ID, true
	}
	for _, e := range slices.Backward(w.entries[review.Key()]) {
		if e.Kind != record.MessageEntry {
			continue
		}
		if row, found := w.reach(review, e.Owner); found { // The undo gave the message another id.
			return row.Result.ID, true
		}
		for _, alias := range e.Linked {
			// An alias may lead on to a copy that was stored beside the review, under another source. Someone who
			// excluded the one meant to keep the other.
			row, found := w.reach(review, alias)
			if found && w.markedBy(e, alias) && (row.Result.ID == alias || row.Watermark >= editedAt.UnixMilli()) {
				return row.Result.ID, true
			}
		}
	}
	return review.ID, !w.rows[review.Key()].TookIDOf(review.Likeness)
}

// reach returns the row that an id leads to, if it can be the review's.
func (w whereabouts) reach(review Review, id string) (_ record.Row, found bool) {
	for range mostLookups {
		row, stored := w.rows[record.ReviewKey{Topic: review.Topic, ID: id}]
		if !row.IsMarker() {
			return row, stored && !row.IsVoid() && !row.Erased && !row.TookIDOf(review.Likeness)
		}
		id = row.History.MovedTo
	}
	return record.Row{}, false
}

// markedBy reports whether a message left a marker on an id, which is then its review's without that message.
func (w whereabouts) markedBy(message record.Entry, id string) bool {
	entries := w.entries[record.ReviewKey{Topic: message.Review.Topic, ID: id}]
	return slices.ContainsFunc(entries, func(e record.Entry) bool {
		return e.Kind == record.LinkEntry && e.Owner != "" && slices.Contains(e.Linked, message.Review.ID)
	})
}
