package edits

import (
	"context"
	_ "embed"
	"fmt"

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
		stored, err := Since(ctx, db, Filter{id: e.ID}, 0)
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
	return turn(ctx, db, id, author, ActionUndo)
}

// Redo puts an undone edit back in its old place among the others, and returns it.
func Redo(ctx context.Context, db *store.DB, id uuid.UUID, author string) (Edit, error) {
	return turn(ctx, db, id, author, ActionRedo)
}

// turn appends an undo or a redo until the edit is as that action leaves it.
func turn(ctx context.Context, db *store.DB, id uuid.UUID, author, action string) (Edit, error) {
	if id == uuid.Nil {
		return Edit{}, ErrUnknown
	}
	for {
		last, err := Revision(ctx, db, "")
		if err != nil {
			return Edit{}, err
		}
		entries, err := Since(ctx, db, Filter{id: id}, 0)
		if err != nil {
			return Edit{}, err
		}
		if len(entries) == 0 || entries[0].refersToAnother() {
			return Edit{}, ErrUnknown
		}
		e, undone := entries[0], entries[len(entries)-1].Action == ActionUndo
		if undone == (action == ActionUndo) {
			return e, nil
		}
		if e.Lasting {
			return e, Invalid("it cannot be undone")
		}
		err = offer(ctx, db, last+1, Edit{
			ID: uuid.New(), Author: author, Area: e.Area, Action: action, Target: e.Target, Topic: e.Topic,
			ReviewID: e.ReviewID, RefersTo: id,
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

// offer inserts an entry, which is void if another with its number was committed first.
func offer(ctx context.Context, db *store.DB, sequence uint64, e Edit) error {
	err := db.Insert(ctx, insertEntry, [][]any{{
		sequence, e.ID, e.Author, e.Area, e.Action, e.Target, e.Topic, e.ReviewID, e.Detail, e.Lasting, e.RefersTo,
	}})
	if err != nil {
		return fmt.Errorf("add to the log of edits: %w", err)
	}
	return nil
}
