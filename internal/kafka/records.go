package kafka

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/twmb/franz-go/pkg/kmsg"

	"opine/internal/record"
)

const (
	// batchBytes keeps a batch small, so that checkpoints move often and queues stay even.
	batchBytes = 32 << 10
	// turnBytes is how much of a fetch is expanded for one partition before the others have their turn.
	// The rest is fetched again.
	turnBytes = 16 << 20
)

// Batch is a run of a partition's committed records.
type Batch struct {
	record.Batch
	// Compacted is set if compaction has removed some of its offsets.
	Compacted bool
}

// Batches returns the committed records from a checkpoint on. It decompresses them only as they are asked for.
// One of Kafka's batches that cannot be read to its end gives a record with a Refusal in place of the rest.
func (f Fetched) Batches(from record.Checkpoint) iter.Seq[Batch] {
	return func(yield func(Batch) bool) {
		c := cutter{open: Batch{Batch: record.Batch{Partition: f.Partition, Checkpoint: from}}, yield: yield}
		transactions := newTransactions(f.aborted)
		var e expander
		defer e.close()
		for _, stored := range f.stored {
			committed := transactions.committed(stored)
			if stored.last < c.open.Checkpoint.Next {
				continue
			}
			if !committed {
				c.skip(stored)
			} else if !c.read(&e, stored) {
				return
			}
			if e.expanded > turnBytes {
				break
			}
		}
		if c.open.Checkpoint.Next > from.Next {
			yield(c.open)
		}
	}
}

// cutter gathers a partition's records into batches. Its methods report whether more are wanted.
type cutter struct {
	open  Batch
	size  int
	yield func(Batch) bool
}

func (c *cutter) read(e *expander, stored storedBatch) bool {
	at := &c.open.Checkpoint
	for r := range e.records(stored, at.Next) {
		if !c.add(r) {
			return false
		}
	}
	if first := max(at.Next, stored.first); e.err != nil && first <= stored.last {
		// Fetching it again would give the same, and hold up the partition for ever.
		if !c.add(record.Record{
			Position: record.Position{Offset: first},
			Time:     timestamp(stored.maxMillis),
			Value:    []byte{},
			Refusal: fmt.Sprintf(
				"offsets %d to %d were not read, because of their batch: %v",
				first,
				stored.last,
				e.err,
			),
		}) {
			return false
		}
		at.Next = stored.last + 1
	}
	c.open.Compacted = c.open.Compacted || at.Next <= stored.last
	at.Next = stored.last + 1
	return true
}

// skip passes a transaction's marker, or records of one that was aborted.
func (c *cutter) skip(stored storedBatch) {
	c.open.Compacted = c.open.Compacted || stored.first > c.open.Checkpoint.Next ||
		stored.count <= stored.last-stored.first
	c.open.Checkpoint.Next = stored.last + 1
}

func (c *cutter) add(r record.Record) bool {
	if c.size >= batchBytes {
		if !c.yield(c.open) {
			return false
		}
		c.open.Records, c.open.Compacted, c.size = nil, false, 0
	}
	at := &c.open.Checkpoint
	c.open.Compacted = c.open.Compacted || r.Offset > at.Next
	at.Next, at.Watermark = r.Offset+1, max(at.Watermark, r.Time.UnixMilli())
	r.Partition, r.Watermark = c.open.Partition, at.Watermark
	c.open.Records = append(c.open.Records, r)
	c.size += r.Size()
	return true
}

type abortedTransaction = kmsg.FetchResponseTopicPartitionAbortedTransaction

// transactions follows the aborted transactions that a fetch lists, through its batches.
type transactions struct {
	// later have not begun yet, and are in order.
	later []abortedTransaction
	// aborting has the producers that are between such a transaction's first offset and its marker.
	aborting map[int64]bool
}

func newTransactions(aborted []abortedTransaction) *transactions {
	byStart := func(a, b abortedTransaction) int { return cmp.Compare(a.FirstOffset, b.FirstOffset) }
	return &transactions{slices.SortedFunc(slices.Values(aborted), byStart), map[int64]bool{}}
}

// committed reports whether a batch has records to deliver. Call it for each batch in turn.
func (t *transactions) committed(b storedBatch) bool {
	for ; len(t.later) > 0 && t.later[0].FirstOffset <= b.last; t.later = t.later[1:] {
		t.aborting[t.later[0].ProducerID] = true
	}
	if b.attributes.Control() { // Either marker ends the producer's transaction.
		delete(t.aborting, b.producer)
		return false
	}
	return !b.attributes.Transactional() || !t.aborting[b.producer]
}
