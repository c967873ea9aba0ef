package dashboard

import (
	"context"

	"github.com/google/uuid"

	"opine/internal/edits"
	"opine/internal/insight/themes"
	"opine/internal/store"
)

// Saved answers a request that changed something.
type Saved struct {
	Edit uuid.UUID `json:"edit" doc:"The id by which the change can be undone"`
}

type oneEdit struct{ Body Saved }

func (a api) edits() {
	route(a, "POST /api/edits/undo", "Take back one change, and leave all others",
		func(ctx context.Context, in *oneEdit) (Saved, error) {
			return in.Body, a.turn(ctx, edits.Undo, in.Body.Edit)
		})
	route(a, "POST /api/edits/redo", "Put back a change that was undone",
		func(ctx context.Context, in *oneEdit) (Saved, error) {
			return in.Body, a.turn(ctx, edits.Redo, in.Body.Edit)
		})
}

// turn undoes or redoes an edit. The themes show that at once, and need not wait for the upkeep.
func (a api) turn(
	ctx context.Context, do func(context.Context, *store.DB, uuid.UUID, string) (edits.Edit, error), id uuid.UUID,
) error {
	e, err := do(ctx, a.db, id, author(ctx))
	if err == nil && e.Area == themes.Area {
		_, err = themes.Settle(ctx, a.db)
	}
	return err
}

// author is the name to write in the log of edits. It is empty where the dashboard has no login.
func author(ctx context.Context) string { return user(ctx).Name }
