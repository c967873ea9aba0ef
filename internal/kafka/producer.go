package kafka

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/compress"
	"github.com/segmentio/kafka-go/compress/snappy"

	"opine/internal/record"
)

// MaxRecordBytes is the most that Kafka takes in one record by default, less room for its framing.
const MaxRecordBytes = 1_000_000

// ProduceBytes is how many bytes of records to gather for each call to Produce, when there are many to send.
const ProduceBytes = 4 << 20

// batchRecords is kept low because the writer sets room for a whole batch aside for each partition.
const batchRecords = 1000

// useFastSnappy changes a level that kafka-go keeps in a global. Its default takes a seventh of the time of publishing.
var useFastSnappy = sync.OnceFunc(func() { compress.SnappyCodec.Compression = snappy.FasterCompression })

// Produce sends the records' keys, values and headers, and returns once every in-sync replica
// has them. Records of one key stay in order, in the partition that the Java client would pick.
//
// They are stamped with the present, never with a review's date, because retention goes by the stamp.
func (c *Client) Produce(ctx context.Context, records []record.Record) error {
	err := c.produce(ctx, records)
	refused := errors.Is(err, kafkago.UnsupportedForMessageFormat) || errors.Is(err, kafkago.UnsupportedCompressionType)
	if refused && !c.uncompressed.Swap(true) { // Event Hubs takes no Snappy.
		return c.produce(ctx, records)
	}
	return err
}

func (c *Client) produce(ctx context.Context, records []record.Record) error {
	useFastSnappy()
	writer := &kafkago.Writer{
		Addr:         c.client.Addr,
		Transport:    c.transport,
		Topic:        c.topic,
		Balancer:     kafkago.Murmur2Balancer{},
		RequiredAcks: kafkago.RequireAll,
		Compression:  kafkago.Snappy,
		BatchSize:    min(max(1, len(records)), batchRecords),
		BatchBytes:   MaxRecordBytes + 1<<10,
		BatchTimeout: 5 * time.Millisecond,
	}
	if c.uncompressed.Load() {
		writer.Compression = compress.None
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
		err = partlySent(each)
	}
	if err != nil {
		return fmt.Errorf("send %d records to topic %s: %w", len(records), c.topic, err)
	}
	return nil
}
