package store

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/record"
)

// The undo of an import is an edit with this area and action, whose target is the import's id. It is for good.
const (
	ImportsArea    = "imports"
	WithdrawImport = "withdraw"
)

var (
	//go:embed sql/select_undos.sql
	selectUndos string
	//go:embed sql/select_undo_marks.sql
	selectUndoMarks string
	//go:embed sql/insert_undo_mark.sql
	insertUndoMark string
	//go:embed sql/select_journal_size.sql
	selectJournalSize string
	//go:embed sql/select_due.sql
	selectDue string
)

// Undos has the place in the log of edits of each import's undo, by the import's id.
type Undos map[string]uint64

// Undos returns all that there are.
func (db *DB) Undos(ctx context.Context) (Undos, error) {
	ctx, cancel := context.WithTimeout(ctx, QueryTimeout)
	defer cancel()
	undos := Undos{}
	args := []any{clickhouse.Named("area", ImportsArea), clickhouse.Named("action", WithdrawImport)}
	if err := db.Each(ctx, selectUndos, args, func(rows driver.Rows) error {
		var id string
		var sequence uint64
		err := rows.Scan(&id, &sequence)
		undos[id] = sequence
		return err
	}); err != nil {
		return nil, fmt.Errorf("read which imports are undone: %w", err)
	}
	return undos, nil
}

// Has reports whether an import is undone.
func (u Undos) Has(id string) bool { return u[id] > 0 }

// Last returns the place of the latest undo, or 0.
func (u Undos) Last() (last uint64) {
	for _, sequence := range u {
		last = max(last, sequence)
	}
	return last
}

// After returns the imports that were undone after a place in the log.
func (u Undos) After(place uint64) []string {
	ids := []string{}
	for id, sequence := range u {
		if sequence > place {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// UndoMark is how things stood at the start of a pass that has since applied the undos to a version.
type UndoMark struct {
	// LastUndo is that of [Undos.Last].
	LastUndo uint64 `json:"last_undo"`
	// Partitions and Offsets are the version's checkpoints. A later record may have been on its way during the pass.
	Partitions []string `json:"partitions"`
	Offsets    []int64  `json:"offsets"`
	// Entries is about how many the journal had, and LastEntry is when the last was stored, in milliseconds.
	Entries   uint64 `json:"entries"`
	LastEntry int64  `json:"last_entry"`
	// Busy is set if the pass had anything to recount, so that the next must look again.
	Busy bool `json:"busy"`
}

// UndoMarks returns the version's, by the output topics that were told.
func (l Ledger) UndoMarks(ctx context.Context) (map[string]UndoMark, error) {
	marks := map[string]UndoMark{}
	return marks, l.each(ctx, "how far undos are applied", selectUndoMarks, func(rows driver.Rows) error {
		var outputs, encoded string
		var mark UndoMark
		err := rows.Scan(&outputs, &encoded)
		if err == nil {
			err = json.Unmarshal([]byte(encoded), &mark)
		}
		marks[outputs] = mark
		return err
	})
}

// NextUndoMark returns the mark for a pass that starts now.
func (l Ledger) NextUndoMark(ctx context.Context, undos Undos) (UndoMark, error) {
	mark := UndoMark{LastUndo: undos.Last()}
	checkpoints, err := l.Checkpoints(ctx)
	if err != nil {
		return mark, err
	}
	for _, partition := range slices.SortedFunc(maps.Keys(checkpoints), record.Partition.Compare) {
		mark.Partitions = append(mark.Partitions, partition.String())
		mark.Offsets = append(mark.Offsets, checkpoints[partition].Next)
	}
	err = l.each(ctx, "the size of the journal", selectJournalSize, func(rows driver.Rows) error {
		var last time.Time
		err := rows.Scan(&mark.Entries, &last)
		mark.LastEntry = last.UnixMilli()
		return err
	})
	return mark, err
}

// SaveUndoMark notes that a pass has ended. It replaces a later mark too, since a slow pass may have stored or
// published something outdated, which the next one then corrects.
func (l Ledger) SaveUndoMark(ctx context.Context, outputs string, mark UndoMark) error {
	encoded, _ := json.Marshal(mark) // It holds only numbers and strings.
	return l.insert(ctx, "how far undos are applied", insertUndoMark, []any{outputs, string(encoded)})
}

// Due returns, in order, up to most reviews past another that may need a recount. Those have an entry of an import
// that was undone after a mark, or else a new entry beside one of any undone import.
func (l Ledger) Due(
	ctx context.Context, undos Undos, since UndoMark, after record.ReviewKey, most int,
) (due []record.ReviewKey, _ error) {
	err := l.each(ctx, "the reviews of undone imports", selectDue, func(rows driver.Rows) error {
		var review record.ReviewKey
		err := rows.Scan(&review.Topic, &review.ID)
		due = append(due, review)
		return err
	}, clickhouse.Named("undone", undos.After(0)), clickhouse.Named("newly_undone", undos.After(since.LastUndo)),
		clickhouse.Named("partitions", append([]string{}, since.Partitions...)),
		clickhouse.Named("offsets", append([]int64{}, since.Offsets...)),
		clickhouse.Named("last_entry", since.LastEntry), clickhouse.Named("marked", since.LastUndo > 0),
		clickhouse.Named("topic", after.Topic), clickhouse.Named("id", after.ID), clickhouse.Named("most", most))
	return due, err
}
