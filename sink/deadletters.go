package sink

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strconv"

	"opine/internal/record"
)

//go:embed sql/insert_dead_letters.sql
var insertDeadLetters string

// What is kept of a dead letter. Together they fit a Kafka record of the default size.
const (
	keptValueBytes  = 900 << 10
	keptKeyBytes    = 16 << 10
	keptHeaderBytes = 32 << 10
)

func (w *Writer) insertLetters(ctx context.Context, batches []record.Batch) error {
	var rows [][]any
	for _, b := range batches {
		for _, letter := range b.DeadLetters {
			letter, shortened := shorten(letter)
			rows = append(rows, deadLetterColumns(w.config.Version.ID, letter, shortened))
		}
	}
	if err := w.db.Insert(ctx, insertDeadLetters, rows); err != nil {
		return fmt.Errorf("insert %d dead letters: %w", len(rows), err)
	}
	return nil
}

func (w *Writer) copyLetters(ctx context.Context, batches []record.Batch) error {
	var copies []record.Record
	for _, b := range batches {
		for _, letter := range b.DeadLetters {
			copies = append(copies, deadLetterCopy(shorten(letter)))
		}
	}
	if w.config.DeadLetterTopic == nil || len(copies) == 0 {
		return nil
	}
	return w.config.DeadLetterTopic.Produce(ctx, copies)
}

// shorten cuts a dead letter to what is kept, and reports whether anything was cut.
func shorten(letter record.DeadLetter) (record.DeadLetter, bool) {
	before := letter.Size()
	letter.Key = letter.Key[:min(len(letter.Key), keptKeyBytes)]
	letter.Value = letter.Value[:min(len(letter.Value), keptValueBytes)]
	size := 0
	for i, h := range letter.Headers {
		size += 16 + len(h.Key) + len(h.Value)
		if size > keptHeaderBytes {
			letter.Headers = letter.Headers[:i]
			return letter, true
		}
	}
	return letter, letter.Size() < before || letter.Refusal != ""
}

// deadLetterColumns returns the values in the order of sql/insert_dead_letters.sql.
func deadLetterColumns(version string, letter record.DeadLetter, shortened bool) []any {
	var names, values []string
	for _, h := range letter.Headers {
		names, values = append(names, h.Key), append(values, string(h.Value))
	}
	return []any{
		version, letter.Partition.Topic, letter.Partition.ID, letter.Offset, letter.Watermark, letter.Time,
		letter.ReviewKey.Topic, letter.ReviewKey.ID, letter.Reason, nullable(letter.Key), nullable(letter.Value), names,
		values, shortened, letter.Resolved,
	}
}

func nullable(b []byte) *string {
	if b == nil {
		return nil
	}
	return new(string(b))
}

// deadLetterCopy returns the record for the dead letter topic: the original, with headers that
// say where it stood and what was wrong.
func deadLetterCopy(letter record.DeadLetter, shortened bool) record.Record {
	letter.Headers = append(slices.Clip(letter.Headers),
		record.Header{Key: "opine-reason", Value: []byte(letter.Reason)},
		record.Header{Key: TopicHeader, Value: []byte(letter.Partition.Topic)},
		record.Header{Key: PartitionHeader, Value: strconv.AppendInt(nil, int64(letter.Partition.ID), 10)},
		record.Header{Key: OffsetHeader, Value: strconv.AppendInt(nil, letter.Offset, 10)},
		record.Header{Key: "opine-shortened", Value: strconv.AppendBool(nil, shortened)},
	)
	return letter.Record
}
