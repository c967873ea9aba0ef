package sink

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"opine/internal/flow"
	"opine/internal/kafka"
	"opine/internal/record"
	"opine/schemas"
)

// The headers that say where a record came from. A result has the first, and a dead letter's copy all three.
const (
	TopicHeader     = "opine-topic"
	PartitionHeader = "opine-partition"
	OffsetHeader    = "opine-offset"
)

// publish sends the rows' results to their output topics. It leaves out a row that a later state
// of its review has already beaten, as a backfill's or a redelivered one may be, so that the last
// record of each id is what ClickHouse holds.
//
// Call it before the rows are inserted. Then every stored row has been published, so a row is left
// out only in favour of one that the topic has.
func (w *Writer) publish(ctx context.Context, batches []record.Batch) error {
	if len(w.config.OutputTopics) == 0 {
		return nil
	}
	rows := rowsOf(batches)
	var reviews []record.ReviewKey
	for _, row := range rows {
		if w.config.OutputTopics[row.Partition.Topic] != nil {
			reviews = append(reviews, row.ReviewKey())
		}
	}
	latest, err := w.db.Orders(ctx, w.config.Version.ID, reviews)
	if err != nil {
		return err
	}
	results := map[*kafka.Client][]record.Record{}
	for _, row := range rows {
		review := row.ReviewKey()
		output := w.config.OutputTopics[row.Partition.Topic]
		if output == nil {
			continue
		}
		order := row.Order()
		beaten := latest[review] != nil && latest[review].Cmp(order) > 0
		if beaten || row.IsMarker() && latest[review] == nil { // The topic never had that id.
			continue
		}
		latest[review] = order
		result, err := outputRecord(w.config.Version.ID, row)
		if err != nil {
			return flow.Permanent(err)
		}
		results[output] = append(results[output], result)
	}
	for output, records := range results {
		if err := output.Produce(ctx, records); err != nil {
			return err
		}
	}
	return nil
}

// Tombstone returns the record that withdraws a review from an output topic. A result has the same key and headers.
func Tombstone(version string, review record.ReviewKey) record.Record {
	return record.Record{Key: []byte(review.ID), Headers: []record.Header{
		{Key: TopicHeader, Value: []byte(review.Topic)},
		{Key: "opine-version", Value: []byte(version)},
	}}
}

// outputRecord returns a row's result, or its tombstone. A result that is too large for Kafka
// goes without its text and sentences, and says so.
func outputRecord(version string, row record.Row) (out record.Record, err error) {
	out = Tombstone(version, row.ReviewKey())
	if row.Result.Deleted {
		return out, nil
	}
	result := row.Result
	out.Value, err = encode(result)
	if err != nil || out.Size() <= kafka.MaxRecordBytes {
		return out, err
	}
	result.Title, result.Text, result.Attributes, result.Sentences = "", "", nil, nil
	result.Reason = fmt.Sprintf("the result has %d bytes, and the limit is %d: it is whole in ClickHouse",
		out.Size(), kafka.MaxRecordBytes)
	out.Headers = append(out.Headers, record.Header{Key: "opine-shortened", Value: []byte("true")})
	out.Value, err = encode(result)
	return out, err
}

func encode(result schemas.Result) ([]byte, error) {
	if result.Sentences == nil {
		result.Sentences = []schemas.Sentence{}
	}
	var value bytes.Buffer
	encoder := json.NewEncoder(&value)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(result)
	return bytes.TrimSpace(value.Bytes()), err
}
