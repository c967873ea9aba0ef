package pipeline

import (
	"context"
	"errors"
	"sync"

	"opine/internal/record"
	"opine/internal/source"
	"opine/internal/source/wire"
	"opine/schemas"
)

// decoder reads batches in the order that they will be stored in.
//
// A change event can leave out a long column that did not change, which then comes from the
// review's latest row. Every record before the event is either stored or has passed through here
// since the checkpoint, so the later of those two rows is exactly that one.
type decoder struct {
	topics map[string]Topic
	// stored looks reviews up in ClickHouse.
	stored func(context.Context, []record.ReviewKey) (map[record.ReviewKey]record.PriorState, error)

	mutex    sync.Mutex
	unstored map[record.ReviewKey]record.PriorState // The latest rows of change events on their way.
}

func newDecoder(topics []Topic, stored func(context.Context, []record.ReviewKey) (map[record.ReviewKey]record.PriorState, error)) *decoder {
	d := &decoder{topics: map[string]Topic{}, stored: stored, unstored: map[record.ReviewKey]record.PriorState{}}
	for _, topic := range topics {
		d.topics[topic.Client.Topic()] = topic
	}
	return d
}

// Decoded is what one record was read as.
type Decoded struct {
	Record  record.Record
	Message source.Message
	// Err makes the record a dead letter.
	Err error
}

// row returns what is stored of the review. A row without a status has yet to be scored.
func (r Decoded) row(topic Topic) (_ record.Row, ok bool) {
	row := record.Row{
		Position: r.Record.Position, BackfillOf: topic.BackfillOf, ReceivedAt: r.Record.Time,
		Columns: r.Message.Columns, Result: schemas.Result{Review: r.Message.Review},
	}
	switch {
	case r.Err != nil:
		// The row stops the triplets of the review's earlier text from counting.
		row.Result.Status, row.Result.Reason = schemas.Failed, r.Err.Error()
		row.Result.Deleted, row.Result.Title, row.Result.Text = false, "", ""
	case r.Message.Deleted:
		row.Result.Status = schemas.Empty
	default:
		row.Body = r.Message.Text
	}
	return row, r.Message.ID != "" && !errors.Is(r.Err, source.ErrTextLost)
}

// read returns a reading for each record. Its error is an outage, after which it can be called again.
func (d *decoder) read(ctx context.Context, batch record.Batch) ([]Decoded, error) {
	topic := d.topics[batch.Partition.Topic]
	readings := make([]Decoded, len(batch.Records))
	var wanted []record.ReviewKey
	for i, r := range batch.Records {
		message, err := topic.Mapping.Read(ctx, r)
		readings[i] = Decoded{Record: r, Message: message, Err: err}
		if errors.Is(err, wire.ErrOutage) {
			return nil, err
		} else if errors.Is(err, source.ErrUnchanged) {
			row, _ := readings[i].row(topic)
			wanted = append(wanted, row.ReviewKey())
		}
	}
	if !topic.Mapping.Stateful() {
		return readings, nil
	}
	latest, err := d.latest(ctx, wanted)
	if err != nil {
		return nil, err
	}
	for i := range readings {
		r := &readings[i]
		if errors.Is(r.Err, source.ErrUnchanged) {
			row, _ := r.row(topic)
			if earlier, known := latest[row.ReviewKey()]; known && earlier.Order.Cmp(row.Order()) > 0 {
				// It is delivered again, and a later event has replaced both it and the text that it had.
				r.Message, r.Err = source.Message{Skipped: true}, nil
			} else if r.Message, r.Err = topic.Mapping.ReadAfter(ctx, r.Record, earlier); errors.Is(r.Err, wire.ErrOutage) {
				return nil, r.Err
			}
		}
		if row, ok := r.row(topic); ok {
			keepLater(latest, row.ReviewKey(), record.PriorState{Order: row.Order(), Columns: row.Columns})
		}
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for _, r := range readings {
		if row, ok := r.row(topic); ok {
			keepLater(d.unstored, row.ReviewKey(), record.PriorState{Order: row.Order(), Columns: row.Columns})
		}
	}
	return readings, nil
}

// latest reads the rows on their way before the stored ones, so that one which arrives meanwhile
// is seen twice rather than never. It needs both: another worker may have had the partition since.
func (d *decoder) latest(ctx context.Context, reviews []record.ReviewKey) (map[record.ReviewKey]record.PriorState, error) {
	latest := map[record.ReviewKey]record.PriorState{}
	d.mutex.Lock()
	for _, review := range reviews {
		if row, ok := d.unstored[review]; ok {
			latest[review] = row
		}
	}
	d.mutex.Unlock()
	stored, err := d.stored(ctx, reviews)
	for review, row := range stored {
		keepLater(latest, review, row)
	}
	return latest, err
}

func keepLater(rows map[record.ReviewKey]record.PriorState, review record.ReviewKey, row record.PriorState) {
	if kept, ok := rows[review]; !ok || kept.Order.Cmp(row.Order) <= 0 {
		rows[review] = row
	}
}

// forget drops the rows of a batch that is stored.
func (d *decoder) forget(batch record.Batch) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for _, row := range batch.Rows {
		if kept, ok := d.unstored[row.ReviewKey()]; ok && kept.Order.Cmp(row.Order()) <= 0 {
			delete(d.unstored, row.ReviewKey())
		}
	}
}
