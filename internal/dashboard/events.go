package dashboard

import (
	"context"

	"github.com/google/uuid"

	"opine/internal/insight/events"
)

// OfEvent is a request about one event.
type OfEvent struct {
	ID uuid.UUID `path:"id"`
}

func (a api) events() {
	route(a, "GET /api/events", "The releases and other changes that users have marked, the latest first",
		func(ctx context.Context, in *struct {
			Products []string `query:"product,explode" maxItems:"50" doc:"Events of all products are listed too"`
		}) ([]events.Event, error) {
			return events.List(ctx, a.db, in.Products)
		})
	route(a, "POST /api/events", "Mark an event, unless it is marked already. The edit's id is also the event's",
		func(ctx context.Context, in *struct{ Body events.Marking }) (Saved, error) {
			id, err := events.Add(ctx, a.db, in.Body, author(ctx))
			return Saved{id}, err
		})
	route(a, "PATCH /api/events/{id}", "Change an event's name, day or product", func(ctx context.Context, in *struct {
		OfEvent
		Body events.Amendment
	}) (Saved, error) {
		id, err := events.Edit(ctx, a.db, in.ID, in.Body, author(ctx))
		return Saved{id}, err
	})
	route(a, "DELETE /api/events/{id}", "Remove an event", func(ctx context.Context, in *OfEvent) (Saved, error) {
		id, err := events.Remove(ctx, a.db, in.ID, author(ctx))
		return Saved{id}, err
	})
}
