package edits

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"opine/internal/store"
)

//go:embed sql/insert.sql
var insertEntry string

// Append adds an edit to the log, and returns it as stored. If the log has an edit with its id, that is returned
// and nothing is added.
//
// If check is not nil, it can refuse the edit, for example because a name is taken. It should read what it needs
// anew each time: if someone else appends first, it is called again. So the edit directly follows the state that
// was checked.
func Append(ctx context.Context, db *store.DB, e Edit, check func() error) (Edit, error) {
	if e.ID == uuid.Nil {
		e.ID = uuid.New()
	}
	for {
		last, err := Revision(ctx, db, "")
		if err != nil {
			return e, err
		}
		stored, err := entries(ctx, db, "", e.ID)
		if err != nil {
			return e, err
		}
		if len(stored) > 0 {
			return stored[0], nil
		}
		if check != nil {
			if err := check(); err != nil {
				// The check may have met this very edit, sent twice at once.
				if now, _ := Revision(ctx, db, ""); now > last {
					continue
				}
				return e, err
			}
		}
		if err := offer(ctx, db, last+1, e); err != nil {
			return e, err
		}
	}
}

// Undo takes an edit back, and returns it. An edit that is undone already stays so.
func Undo(ctx context.Context, db *store.DB, id uuid.UUID, author string) (Edit, error) {
	if id == uuid.Nil {
		return Edit{}, ErrUnknown
	}
	for {
		last, err := Revision(ctx, db, "")
		if err != nil {
			return Edit{}, err
		}
		stored, err := entries(ctx, db, "", id)
		if err != nil {
			return Edit{}, err
		}
		if len(stored) == 0 || stored[0].RefersTo != uuid.Nil {
			return Edit{}, ErrUnknown
		}
		e := stored[0]
		if slices.ContainsFunc(stored, func(entry Edit) bool { return entry.Action == actionUndo }) {
			return e, nil
		}
		if e.Lasting {
			return e, Invalid("it cannot be undone")
		}
		err = offer(ctx, db, last+1, Edit{
			ID: uuid.New(), Author: author, Area: e.Area, Action: actionUndo, Target: e.Target, RefersTo: id,
		})
		if err != nil {
			return e, err
		}
	}
}

// KeepNumbering must be called before entries are deleted. It adds one that stays, so that no later edit takes
// the number of a deleted one, which a reader who saved its place would pass over.
func KeepNumbering(ctx context.Context, db *store.DB) error {
	_, err := Append(ctx, db, Edit{Area: "log", Action: "erase", Lasting: true}, nil)
	return err
}

// offer inserts entries, numbered from first on. Each is void if another with its number was committed first.
func offer(ctx context.Context, db *store.DB, first uint64, offered ...Edit) error {
	rows := make([][]any, len(offered))
	for i, e := range offered {
		var reviews []byte
		var only Review
		if len(e.Reviews) > 0 {
			reviews, _ = json.Marshal(e.Reviews) // They hold only strings and numbers.
		}
		if len(e.Reviews) == 1 {
			only = e.Reviews[0]
		}
		rows[i] = []any{
			first + uint64(i), e.ID, e.Author, e.Area, e.Action, e.Target, string(reviews), only.Topic, only.ID,
			e.Detail, e.Lasting, e.RefersTo,
		}
	}
	if err := db.Insert(ctx, insertEntry, rows); err != nil {
		return fmt.Errorf("add to the log of edits: %w", err)
	}
	return nil
}
