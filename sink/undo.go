package sink

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.uber.org/zap"

	"opine/internal/kafka"
	"opine/internal/record"
	"opine/internal/store"
)

const (
	// dueAtOnce is how many reviews are listed by one scan of the journal.
	dueAtOnce = 50_000
	// recountedAtOnce is how many of them are held whole, and so how long one piece of the work takes.
	recountedAtOnce = 2000
)

// Undoer makes one version's rows what they would be if the undone imports had never been sent, and tells the
// output topics. It is safe to kill, and to run in several processes.
type Undoer struct {
	w      *Writer
	ledger store.Ledger
	// score gives a result to each of some rows that has no status.
	score func(context.Context, []record.Row) error
	// outputs spells the output topics, and names this kind of Undoer's mark.
	outputs string
	pass    *undoPass
}

// undoPass goes once through the reviews that are due.
type undoPass struct {
	undos       store.Undos
	since, next store.UndoMark
	// due have yet to be recounted. last is the last that was listed, and listed is set if there are no more.
	due    []record.ReviewKey
	last   record.ReviewKey
	listed bool
}

// NewUndoer takes the version and the output topics from config. It calls score to give a result to each of some
// rows that has no status, since only another version has scored it.
func NewUndoer(config Config, db *store.DB, score func(context.Context, []record.Row) error, log *zap.Logger) *Undoer {
	var outputs []string
	for _, topic := range slices.Sorted(maps.Keys(config.OutputTopics)) {
		outputs = append(outputs, topic+">"+config.OutputTopics[topic].Topic())
	}
	return &Undoer{
		w: New(
			config,
			db,
			log,
		),
		ledger:  db.Ledger(config.Version.ID),
		score:   score,
		outputs: strings.Join(outputs, " "),
	}
}

// Do does a piece of the work, and reports whether more is waiting.
func (u *Undoer) Do(ctx context.Context) (more bool, _ error) {
	undos, err := u.w.db.Undos(ctx)
	if err != nil || len(undos) == 0 {
		return false, err
	}
	if u.pass == nil || u.pass.undos.Last() != undos.Last() {
		if u.pass, err = u.begin(ctx, undos); u.pass == nil {
			return false, err
		}
	}
	p := u.pass
	if len(p.due) == 0 && !p.listed {
		if p.due, err = u.ledger.Due(ctx, p.undos, p.since, p.last, dueAtOnce); err != nil {
			p.due = nil
			return false, err
		}
		if p.listed = len(p.due) < dueAtOnce; len(p.due) > 0 {
			p.last, p.next.Busy = p.due[len(p.due)-1], true
		}
	}
	if piece := p.due[:min(len(p.due), recountedAtOnce)]; len(piece) > 0 {
		if err := u.recount(ctx, piece); err != nil {
			return false, fmt.Errorf("undo imports: %w", err)
		}
		p.due = p.due[len(piece):]
		return true, nil
	}
	return u.end(ctx)
}

// end reports whether records were stored during the pass, which it may have missed.
func (u *Undoer) end(ctx context.Context) (more bool, _ error) {
	p := u.pass
	if p.next.Busy {
		now, err := u.ledger.NextUndoMark(ctx, p.undos)
		if err == nil {
			err = u.ledger.EmptyUndone(ctx, p.undos.After(p.since.LastUndo))
		}
		if err != nil {
			return false, err
		}
		more = now.LastEntry != p.next.LastEntry || !slices.Equal(now.Offsets, p.next.Offsets)
	}
	u.pass = nil
	return more, u.ledger.SaveUndoMark(ctx, u.outputs, p.next)
}

// begin returns nil if nothing has changed since the last pass.
func (u *Undoer) begin(ctx context.Context, undos store.Undos) (*undoPass, error) {
	marks, err := u.ledger.UndoMarks(ctx)
	if err != nil {
		return nil, err
	}
	since := marks[u.outputs]
	next, err := u.ledger.NextUndoMark(ctx, undos)
	if err != nil || !since.Busy && next.LastUndo == since.LastUndo && next.Entries == since.Entries &&
		next.LastEntry == since.LastEntry {
		return nil, err
	}
	return &undoPass{undos: undos, since: since, next: next}, nil
}

func (u *Undoer) recount(ctx context.Context, reviews []record.ReviewKey) error {
	journal := record.NewJournal(reviews)
	for wanted := journal.Wanted(); len(wanted) > 0; wanted = journal.Wanted() {
		rows, err := u.w.db.Rows(ctx, u.w.config.Version, wanted)
		if err != nil {
			return err
		}
		entries, err := u.ledger.Entries(ctx, wanted)
		if err != nil {
			return err
		}
		// Erasing bars an id before it removes its entries, so a review whose entries are gone is among these.
		erased, err := u.w.db.Erasures(ctx, wanted)
		if err != nil {
			return err
		}
		journal.Add(append(rows, erased...), entries)
	}
	// They are read again, or this could take back what another process has done for a later undo.
	undos, err := u.w.db.Undos(ctx)
	if err != nil {
		return err
	}
	done := journal.Recount(undos.Has)
	if err := u.score(ctx, done.Rows); err != nil {
		return err
	}
	batches := []record.Batch{{Rows: done.Rows, Journal: done.Entries}}
	for _, step := range []func(context.Context, []record.Batch) error{
		u.w.honourErasures, u.w.insertJournal, u.w.insertRows,
	} {
		if err := step(ctx, batches); err != nil {
			return err
		}
	}
	if len(u.w.config.OutputTopics) == 0 {
		return nil
	}
	batches = []record.Batch{{Rows: append(batches[0].Rows, done.Standing...)}}
	if err := u.w.honourErasures(ctx, batches); err != nil {
		return err
	}
	return u.publish(ctx, batches[0].Rows)
}

// publish sends rows whether or not they have changed, since a process without output topics may have stored them.
func (u *Undoer) publish(ctx context.Context, rows []record.Row) error {
	results := map[*kafka.Client][]record.Record{}
	for _, row := range rows {
		output := u.w.config.OutputTopics[row.Partition.Topic]
		if output == nil {
			output = u.w.config.OutputTopics[row.ReviewKey().Topic]
		}
		if output == nil {
			continue
		}
		row.Result.Model = u.w.config.Version.Model
		result, err := outputRecord(u.w.config.Version.ID, row)
		if err != nil {
			return err
		}
		results[output] = append(results[output], result)
	}
	for output, records := range results {
		if err := output.Produce(ctx, records); err != nil {
			return err
		}
	}
	return nil
}
