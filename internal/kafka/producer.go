package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"opine/internal/record"
)

// MaxRecordBytes is the most that Kafka takes in one record by default, less room for its framing.
const MaxRecordBytes = 1_000_000

// Produce sends the records' keys, values and headers, and returns once every in-sync replica
// has them. Records of one key stay in order, in the partition that the Java client would pick.
//
// They are stamped with the present, never with a review's date, because retention goes by the stamp.
func (c *Client) Produce(ctx context.Context, records []record.Record) error {
	writer := &kafkago.Writer{
		Addr:         c.client.Addr,
		Transport:    c.transport,
		Topic:        c.topic,
		Balancer:     kafkago.Murmur2Balancer{},
		RequiredAcks: kafkago.RequireAll,
		Compression:  kafkago.Snappy,
		BatchSize:    max(1, len(records)),
		BatchBytes:   MaxRecordBytes + 1<<10,
		BatchTimeout: 5 * time.Millisecond,
	}
	defer writer.Close()
	messages := make([]kafkago.Message, len(records))
	for i, r := range records {
		messages[i] = kafkago.Message{Key: r.Key, Value: r.Value}
		for _, h := range r.Headers {
			messages[i].Headers = append(messages[i].Headers, kafkago.Header(h))
		}
	}
	err := writer.WriteMessages(ctx, messages...)
	if each, ok := errors.AsType[kafkago.WriteErrors](err); ok {
		err = cmp.Or(each...) // One cause is enough.
	}
	if err != nil {
		return fmt.Errorf("send %d records to topic %s: %w", len(records), c.topic, err)
	}
	return nil
}
