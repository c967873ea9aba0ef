package dashboard

import (
	"context"

	"github.com/google/uuid"

	"opine/internal/edits"
	"opine/internal/insight/themes"
)

// Saved answers a request that changed something.
type Saved struct {
	Edit uuid.UUID `json:"edit" doc:"The id by which the change can be undone"`
}

func (a api) edits() {
	route(a, "POST /api/edits/undo", "Take back one change, and leave all others",
		func(ctx context.Context, in *struct{ Body Saved }) (Saved, error) {
			e, err := edits.Undo(ctx, a.db, in.Body.Edit, author(ctx))
			if err == nil && e.Area == themes.Area { // They show it at once, and need not wait for the upkeep.
				_, err = themes.Settle(ctx, a.db)
			}
			return in.Body, err
		})
}

// author is the name to write in the log of edits. It is empty where the dashboard has no login.
func author(ctx context.Context) string { return user(ctx).Name }
