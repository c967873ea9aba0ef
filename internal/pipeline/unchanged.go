package pipeline

import (
	"context"
	"errors"
	"sync"

	"opine/internal/record"
	"opine/internal/source"
	"opine/internal/source/wire"
)

// states has the latest state of some reviews.
type states map[record.ReviewKey]record.PriorState

// keepLater sets a review's state, unless a later one is there.
func (s states) keepLater(key record.ReviewKey, state record.PriorState) {
	kept, ok := s[key]
	if !ok || kept.Order.Cmp(state.Order) <= 0 {
		s[key] = state
	}
}

// add keeps the state that a record leaves its review in. One that fails changes it only by the columns that it gave.
func (s states) add(decoded Decoded) {
	if decoded.hasRow() && (decoded.Err == nil || decoded.Message.Columns != "") {
		row := decoded.row()
		s.keepLater(row.ReviewKey(), record.PriorState{Order: row.Order(), Columns: row.Columns})
	}
}

// lookUpStates reads the states of reviews from ClickHouse.
type lookUpStates func(context.Context, []record.ReviewKey) (map[record.ReviewKey]record.PriorState, error)

// priorStates completes change events. Such an event can leave out a long column that did not change,
// and the value then comes from the review's latest row.
//
// Every record before the event is either in ClickHouse or on its way there from this process. So the
// latest row is the later of the stored one and the one that is remembered here.
type priorStates struct {
	stored lookUpStates

	mutex    sync.Mutex
	unstored states
}

func newPriorStates(stored lookUpStates) *priorStates {
	return &priorStates{stored: stored, unstored: states{}}
}

// fillUnchanged reads again those of a batch's events that left out a column, and remembers every event's
// state until forget. Its error is an outage, and then nothing is remembered.
func (p *priorStates) fillUnchanged(ctx context.Context, mapping *source.Mapping, events []Decoded) error {
	var wanted []record.ReviewKey
	for _, event := range events {
		if errors.Is(event.Err, source.ErrUnchanged) {
			wanted = append(wanted, event.row().ReviewKey())
		}
	}
	latest, err := p.latest(ctx, wanted)
	if err != nil {
		return err
	}
	for i := range events {
		event := &events[i]
		if errors.Is(event.Err, source.ErrUnchanged) {
			event.Message, event.Err = readAfter(ctx, mapping, *event, latest)
		}
		if errors.Is(event.Err, wire.ErrOutage) {
			return event.Err
		}
		latest.add(*event) // A later event of this batch may rest on it.
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, event := range events {
		p.unstored.add(event)
	}
	return nil
}

// readAfter reads an event with the columns of its review's latest state.
func readAfter(ctx context.Context, mapping *source.Mapping, event Decoded, latest states) (source.Message, error) {
	row := event.row()
	prior, known := latest[row.ReviewKey()]
	if known && prior.Order.Cmp(row.Order()) > 0 {
		// The event is being delivered again. A later one has replaced its row, and with it the text that it had.
		return source.Message{Skipped: true}, nil
	}
	return mapping.ReadAfter(ctx, event.Record, prior)
}

// latest looks at the remembered states before the stored ones, so that a row that is stored meanwhile is seen
// twice and not missed. A stored state can be the later one, if another worker has had the partition since.
func (p *priorStates) latest(ctx context.Context, keys []record.ReviewKey) (states, error) {
	latest := states{}
	p.mutex.Lock()
	for _, key := range keys {
		if state, ok := p.unstored[key]; ok {
			latest[key] = state
		}
	}
	p.mutex.Unlock()
	stored, err := p.stored(ctx, keys)
	for key, state := range stored {
		latest.keepLater(key, state)
	}
	return latest, err
}

// forget drops the states of rows that are no longer on their way, and keeps any later state of their reviews.
func (p *priorStates) forget(rows []record.Row) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, row := range rows {
		row.History, row.Generation = nil, 0 // It was remembered before it was settled.
		kept, ok := p.unstored[row.ReviewKey()]
		if ok && kept.Order.Cmp(row.Order()) <= 0 {
			delete(p.unstored, row.ReviewKey())
		}
	}
}
