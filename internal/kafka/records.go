package kafka

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/fetch"

	"opine/internal/record"
)

const (
	// batchBytes keeps a batch small, so that checkpoints move often and queues stay even.
	batchBytes = 32 << 10
	// lastMillis is the end of 2199. Later timestamps would not fit ClickHouse's types.
	lastMillis = 7258118399999
)

// ReadBatches returns the committed records from a checkpoint on that a fetch response holds,
// and whether compaction has removed any among them.
func ReadBatches(
	partition record.Partition, from record.Checkpoint, p fetch.ResponsePartition,
) (_ []record.Batch, compacted bool, _ error) {
	stream, ok := p.RecordSet.Records.(*protocol.RecordStream)
	if !ok {
		return nil, false, nil
	}
	r := reader{open: record.Batch{Partition: partition, Checkpoint: from}}
	aborts := slices.SortedFunc(slices.Values(p.AbortedTransactions), func(a, b fetch.ResponseTransaction) int {
		return cmp.Compare(a.FirstOffset, b.FirstOffset)
	})
	aborted := map[int64]bool{} // Producers, from a transaction's first offset until its marker.
	for _, batch := range stream.Records {
		deliver, base := true, from.Next-1
		switch b := batch.(type) {
		case *protocol.RecordBatch:
			for ; len(aborts) > 0 && aborts[0].FirstOffset <= b.BaseOffset; aborts = aborts[1:] {
				aborted[aborts[0].ProducerID] = true
			}
			deliver, base = !b.Attributes.Transactional() || !aborted[b.ProducerID], b.BaseOffset
		case *protocol.ControlBatch:
			// Either marker ends the producer's transaction, even one whose records are not here.
			aborts = slices.DeleteFunc(aborts, func(a fetch.ResponseTransaction) bool {
				return a.ProducerID == b.ProducerID && a.FirstOffset <= b.BaseOffset
			})
			delete(aborted, b.ProducerID)
			deliver, base = false, b.BaseOffset
		}
		if err := r.read(batch, deliver); err != nil {
			return nil, false, err
		}
		// Compaction can leave a batch without records.
		r.open.Checkpoint.Next = max(r.open.Checkpoint.Next, base+1)
	}
	// Compaction can also remove a batch's last records, and the broker then sends that batch
	// for each of their offsets.
	r.open.Checkpoint.Next = max(r.open.Checkpoint.Next, from.Next+1)
	return append(r.closed, r.open), r.seen < r.open.Checkpoint.Next-from.Next, nil
}

// reader cuts a partition's records into batches.
type reader struct {
	closed []record.Batch
	open   record.Batch
	size   int
	seen   int64 // Offsets that still hold a record or a marker.
}

func (r *reader) read(records protocol.RecordReader, deliver bool) error {
	for {
		raw, err := records.ReadRecord()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		key, keyErr := take(raw.Key)
		value, valueErr := take(raw.Value)
		if err := errors.Join(keyErr, valueErr); err != nil {
			return err
		}
		if raw.Offset < r.open.Checkpoint.Next {
			continue // Brokers send whole batches, also from before the offset asked for.
		}
		if deliver {
			r.add(raw, key, value)
		}
		r.open.Checkpoint.Next = raw.Offset + 1
		r.seen++
	}
}

func (r *reader) add(raw *protocol.Record, key, value []byte) {
	if r.size >= batchBytes {
		r.closed = append(r.closed, r.open)
		r.open.Records, r.size = nil, 0
	}
	millis := min(max(raw.Time.UnixMilli(), 0), lastMillis)
	r.open.Checkpoint.Watermark = max(r.open.Checkpoint.Watermark, millis)
	rec := record.Record{
		Position: record.Position{
			Partition: r.open.Partition, Offset: raw.Offset, Watermark: r.open.Checkpoint.Watermark,
		},
		Time:  time.UnixMilli(millis).UTC(),
		Key:   key,
		Value: value,
	}
	for _, h := range raw.Headers {
		rec.Headers = append(rec.Headers, record.Header(h))
	}
	r.open.Records = append(r.open.Records, rec)
	r.size += rec.Size()
}

// take copies a key or a value out of kafka-go's pooled pages, keeping empty apart from nil.
func take(b protocol.Bytes) ([]byte, error) {
	if b == nil {
		return nil, nil
	}
	defer b.Close()
	content := make([]byte, b.Len())
	_, err := io.ReadFull(b, content)
	return content, err
}
