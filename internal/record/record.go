// Package record holds what the pipeline's stages hand to each other: positions, batches and rows.
package record

import (
	"cmp"
	"fmt"
	"time"

	"opine/schemas"
)

// MaxTextBytes bounds a review's title and text together, and so the memory that scoring it takes.
// Real ones stay under a tenth of it.
const MaxTextBytes = 256 << 10

// CheckText refuses a review whose title and text are past the limit.
func CheckText(r schemas.Review) error {
	if size := len(r.Title) + len(r.Text); size > MaxTextBytes {
		return fmt.Errorf("title and text have %d bytes, and the limit is %d", size, MaxTextBytes)
	}
	return nil
}

// Partition is one partition of one topic.
type Partition struct {
	Topic string
	ID    int32
}

func (p Partition) String() string { return fmt.Sprintf("%s-%d", p.Topic, p.ID) }

// Compare orders partitions by topic, and then by number.
func (p Partition) Compare(other Partition) int {
	return cmp.Or(cmp.Compare(p.Topic, other.Topic), cmp.Compare(p.ID, other.ID))
}

// Position is where a record stands in Kafka, and so which of two records for one id wins.
type Position struct {
	Partition Partition
	Offset    int64
	// Watermark is the highest record timestamp so far in the partition, in milliseconds.
	// It never falls, so within a partition offsets decide, whatever the producers' clocks say.
	Watermark int64
}

// Name spells the position, as in reviews-0@17. It is the id of a review that has no other.
func (p Position) Name() string { return fmt.Sprintf("%s@%d", p.Partition, p.Offset) }

// Checkpoint is where reading a partition resumes.
type Checkpoint struct {
	Next      int64
	Watermark int64
}

// Header is a Kafka record's header.
type Header struct {
	Key   string
	Value []byte
}

const (
	// MaxBytes bounds a record's key, its value, and its headers together. Kafka's own default is 1 MB for all.
	MaxBytes = 4 << 20
	// HeaderOverhead is what a header counts for beside its bytes.
	HeaderOverhead = 40
)

// Record is a Kafka record. A nil Value is a tombstone, and an empty one is not.
type Record struct {
	Position
	Time    time.Time
	Key     []byte
	Value   []byte
	Headers []Header
	// Refusal, if set, says why the record was not read whole. It is then a dead letter.
	Refusal string
	// Compacted is set where the topic is known to keep only the last record of a key.
	Compacted bool
}

// Size estimates the bytes that r holds.
func (r Record) Size() int {
	size := 128 + len(r.Key) + len(r.Value)
	for _, h := range r.Headers {
		size += HeaderOverhead + len(h.Key) + len(h.Value)
	}
	return size
}

// Batch is a run of one partition's records, with what the stages have made of them.
// It may have no records, and then only moves the checkpoint past transaction markers.
type Batch struct {
	Partition Partition
	Records   []Record
	// From is where reading stood before this batch.
	From Checkpoint
	// StartsPartition marks the empty batch with which a worker starts on a partition, or starts again.
	StartsPartition bool
	// Checkpoint holds once this batch, and every one before it, is stored.
	Checkpoint Checkpoint
	Rows       []Row
	// Implied are the rows for what those do to other ids, as when a tombstone ends the reviews under its key.
	Implied []Row
	// Journal has what it takes to undo the imports among them.
	Journal     []Entry
	DeadLetters []DeadLetter
	Incidents   []Incident
	// Skipped counts the records that gave neither a row nor a dead letter.
	Skipped int
	// StoredBytes is the size of rows that were read back from ClickHouse, in place of records.
	// Such a batch belongs to no partition.
	StoredBytes int
}

// Size estimates the bytes that b came from.
func (b Batch) Size() int {
	size := b.StoredBytes
	for _, r := range b.Records {
		size += r.Size()
	}
	return size
}

// Row is all that is stored of one review.
type Row struct {
	Position
	// BackfillOf is the live topic whose ids a backfill's row has. It loses to any row from there.
	BackfillOf string
	// Erased marks the row that stands for an erased review. It beats every other.
	Erased     bool
	ReceivedAt time.Time
	// Columns is the JSON of what a later change event may leave out, or empty for another kind of record.
	Columns string
	// Body is the message's text before cleaning, kept so that it can be scored again.
	Body   string
	Result schemas.Result
	// Origin is not stored. History is nil until the row is settled, and in rows of release 0.1.0.
	Origin  Origin
	History *History
	// Generation is raised by the undo of an import, so that the row which it puts back beats the import's.
	// Later rows of the review keep it.
	Generation uint32
}

// DeadLetter is a record that can never be scored.
type DeadLetter struct {
	Record
	// ReviewKey has no ID where that is not known.
	ReviewKey ReviewKey
	Reason    string
	// Resolved marks one that a retry has mended. It stays so when the record is delivered again.
	Resolved bool
}
