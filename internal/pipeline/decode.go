package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.uber.org/zap"

	"opine/internal/flow"
	"opine/internal/record"
	"opine/internal/source"
	"opine/internal/source/wire"
	"opine/internal/store"
	"opine/schemas"
)

// decoder reads records by the mapping of their topic. Give it batches in the order that they will be stored in.
type decoder struct {
	topics map[string]Topic
	prior  *priorStates
	// undos, if set, looks up the imports whose records are passed over.
	undos func(context.Context) (store.Undos, error)
	// took is told how long each batch took.
	took func(time.Duration)
	log  *zap.Logger
}

func newDecoder(topics []Topic, stored lookUpStates, took func(time.Duration), log *zap.Logger) *decoder {
	d := &decoder{topics: map[string]Topic{}, prior: newPriorStates(stored), took: took, log: log}
	for _, topic := range topics {
		d.topics[topic.Client.Topic()] = topic
	}
	return d
}

// decode fills in a batch's rows and dead letters. It waits out an outage of the schema registry or of ClickHouse.
func (d *decoder) decode(ctx context.Context, batch *record.Batch) error {
	return d.decodeRest(ctx, batch, nil, time.Now())
}

// alreadyRead has the review of each of a batch's records, in their order, or nil for one that is yet to be read.
type alreadyRead []*source.Message

// decodeRest is decode for a batch of which some records may have been read, from the time began on.
func (d *decoder) decodeRest(ctx context.Context, batch *record.Batch, known alreadyRead, began time.Time) error {
	if len(batch.Records) == 0 {
		return nil
	}
	defer func() { d.took(time.Since(began)) }()
	var all []Decoded
	err := flow.Retry(ctx, d.log, "cannot decode records", func() (err error) {
		all, err = d.read(ctx, *batch, known)
		return err
	})
	if err != nil {
		return err
	}
	batch.Rows = slices.Grow(batch.Rows, len(all))
	for _, decoded := range all {
		row := decoded.row()
		if decoded.hasRow() {
			batch.Rows = append(batch.Rows, row)
		}
		switch {
		case decoded.Err != nil:
			letter := record.DeadLetter{Record: decoded.Record, ReviewKey: row.ReviewKey(), Reason: decoded.Err.Error()}
			batch.DeadLetters = append(batch.DeadLetters, letter)
		case decoded.Message.Skipped:
			batch.Skipped++
		case !decoded.Message.Deleted:
			for _, unknown := range decoded.Message.Unknown {
				d.log.Warn("stored a review without a field that could not be read", zap.Error(unknown),
					zap.Stringer("partition", row.Partition), zap.Int64("offset", row.Offset))
			}
		}
	}
	return nil
}

// read applies the mapping to each record. Its error is an outage, after which it can be called again.
func (d *decoder) read(ctx context.Context, batch record.Batch, known alreadyRead) ([]Decoded, error) {
	topic := d.topics[batch.Partition.Topic]
	all := make([]Decoded, len(batch.Records))
	for i, r := range batch.Records {
		var message source.Message
		var err error
		if i < len(known) && known[i] != nil {
			message = *known[i]
		} else {
			message, err = topic.Mapping.Read(ctx, r)
		}
		if errors.Is(err, wire.ErrOutage) {
			return nil, fmt.Errorf("read record %s: %w", r.Name(), err)
		}
		if r.Refusal != "" {
			err = errors.New(r.Refusal)
		}
		all[i] = Decoded{Record: r, Message: message, Err: err, backfillOf: topic.BackfillOf}
	}
	if err := d.skipUndone(ctx, all); err != nil {
		return nil, err
	}
	if topic.Mapping.Stateful() {
		return all, d.prior.fillUnchanged(ctx, topic.Mapping, all)
	}
	return all, nil
}

// skipUndone saves scoring the rest of an import that is undone while it is still in Kafka.
func (d *decoder) skipUndone(ctx context.Context, all []Decoded) error {
	if d.undos == nil || !slices.ContainsFunc(all, func(one Decoded) bool { return one.Message.Origin.Import != nil }) {
		return nil
	}
	undos, err := d.undos(ctx)
	for i, one := range all {
		if undos.Has(one.Message.Origin.ImportID()) {
			all[i].Message, all[i].Err = source.Message{Skipped: true}, nil
		}
	}
	return err
}

// forget frees what the decoder remembers of a batch. Call it once the batch is stored, or given up.
func (d *decoder) forget(batch record.Batch) { d.prior.forget(batch.Rows) }

// backfillOf returns the live topic of a partition's topic, or "" unless that is a backfill.
func (d *decoder) backfillOf(partition record.Partition) string {
	return d.topics[partition.Topic].BackfillOf
}

// Decoded is what one record was read as.
type Decoded struct {
	Record  record.Record
	Message source.Message
	// Err makes the record a dead letter.
	Err error

	backfillOf string
}

// hasRow reports whether the record changes a review. It does not if it is skipped, if its review is not
// known, or if it is a change event whose text cannot be found.
func (d Decoded) hasRow() bool { return d.Message.ID != "" && !errors.Is(d.Err, source.ErrTextLost) }

// row returns what is stored of the review. If the review has text to score, the row has no status yet.
func (d Decoded) row() record.Row {
	row := record.Row{
		Position:   d.Record.Position,
		BackfillOf: d.backfillOf,
		ReceivedAt: d.Record.Time,
		Columns:    d.Message.Columns,
		Result:     schemas.Result{Review: d.Message.Review},
		Origin:     d.Message.Origin,
	}
	switch {
	case d.Err != nil:
		// The row shows only if the review has no good state.
		row.Result.Status, row.Result.Reason = schemas.Failed, d.Err.Error()
		row.Result.Deleted, row.Result.Title, row.Result.Text = false, "", ""
	case d.Message.Deleted:
		row.Result.Status = schemas.Empty
	default:
		row.Body = d.Message.Text
	}
	return row
}
