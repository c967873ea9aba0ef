package dashboard

import (
	"context"

	"github.com/google/uuid"

	"opine/internal/edits"
)

// Saved answers a request that changed something.
type Saved struct {
	Edit uuid.UUID `json:"edit" doc:"The id by which the change can be undone"`
}

type oneEdit struct{ Body Saved }

func (a api) edits() {
	route(a, "POST /api/edits/undo", "Take back one change, and leave all others",
		func(ctx context.Context, in *oneEdit) (Saved, error) {
			_, err := edits.Undo(ctx, a.db, in.Body.Edit, author(ctx))
			return in.Body, err
		})
	route(a, "POST /api/edits/redo", "Put back a change that was undone",
		func(ctx context.Context, in *oneEdit) (Saved, error) {
			_, err := edits.Redo(ctx, a.db, in.Body.Edit, author(ctx))
			return in.Body, err
		})
}

// author is the name to write in the log of edits. It is empty where the dashboard has no login.
func author(ctx context.Context) string { return user(ctx).Name }
