package kafka

import (
	"context"
	"fmt"
	"io"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/fetch"
	"github.com/twmb/franz-go/pkg/kmsg"

	"opine/internal/record"
)

const (
	// FetchBytes bounds what is held for each topic and broker, however many partitions it leads.
	// Kafka sends a larger batch all the same when it is first in line.
	FetchBytes = 512 << 10
	// FetchWait is how long a broker holds a fetch for which it has nothing.
	FetchWait = 500 * time.Millisecond
)

// Fetched is what a fetch gave for one partition. Its records are still compressed: Batches reads them.
type Fetched struct {
	Partition record.Partition
	// Err is the broker's error for this partition, or says that its first batch is damaged.
	Err error

	stored  []storedBatch
	aborted []abortedTransaction
}

// End is the offset after the last that was fetched, or 0 if none was.
func (f Fetched) End() int64 {
	if len(f.stored) == 0 {
		return 0
	}
	return f.stored[len(f.stored)-1].last + 1
}

// Fetch asks for committed records from each position on. The partitions must have one leader.
func (c *Client) Fetch(ctx context.Context, from []record.Position, bytes int32) ([]Fetched, error) {
	topic := fetch.RequestTopic{Topic: c.topic}
	for _, p := range from {
		topic.Partitions = append(topic.Partitions, fetch.RequestPartition{
			Partition:          p.Partition.ID,
			CurrentLeaderEpoch: -1,
			FetchOffset:        p.Offset,
			LogStartOffset:     -1,
			PartitionMaxBytes:  bytes,
		})
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	message, err := c.transport.RoundTrip(ctx, c.client.Addr, &fetchRequest{Request: &fetch.Request{
		ReplicaID:      -1,
		MaxWaitTime:    int32(FetchWait.Milliseconds()),
		MinBytes:       1,
		MaxBytes:       bytes,
		IsolationLevel: int8(kafkago.ReadCommitted),
		SessionEpoch:   -1,
		Topics:         []fetch.RequestTopic{topic},
	}})
	if err != nil {
		return nil, fmt.Errorf("fetch from topic %s: %w", c.topic, err)
	}
	response := message.(rawResponse).Response.(*kmsg.FetchResponse)
	if response.ErrorCode != 0 {
		return nil, fmt.Errorf("fetch from topic %s: %w", c.topic, kafkago.Error(response.ErrorCode))
	}
	var all []Fetched
	for _, topic := range response.Topics {
		for _, p := range topic.Partitions {
			f := Fetched{Partition: record.Partition{Topic: c.topic, ID: p.Partition}, aborted: p.AbortedTransactions}
			if p.ErrorCode != 0 {
				f.Err = kafkago.Error(p.ErrorCode)
			} else {
				f.stored, f.Err = splitBatches(p.RecordBatches)
			}
			all = append(all, f)
		}
	}
	return all, nil
}

// fetchRequest leaves the records of its answer as the broker sent them. kafka-go would decompress them all
// at once, whatever they expand to, and drop the time that the broker gave them.
type fetchRequest struct {
	raw
	*fetch.Request
}

func (r *fetchRequest) RawExchange(conn io.ReadWriter) (protocol.Message, error) {
	if err := protocol.WriteRequest(conn, r.version, 0, clientID, r.Request); err != nil {
		return nil, err
	}
	return receive(conn, &kmsg.FetchResponse{Version: r.version})
}
