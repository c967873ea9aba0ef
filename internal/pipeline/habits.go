package pipeline

import (
	"context"
	"errors"
	"maps"
	"slices"

	"go.uber.org/zap"

	"opine/internal/flow"
	"opine/internal/kafka"
	"opine/internal/record"
	"opine/internal/source"
)

const (
	// openingReviews are the first of a partition. Its opening ends sooner if they take more than openingBytes.
	openingReviews = 100
	openingBytes   = 8 << 20
	// pooledReviews are enough of a topic's openings, however many partitions it has.
	pooledReviews = 1200
	// nearbyOffsets is how far on either side of a later record its neighbours are.
	nearbyOffsets = 100
)

// habits finds the records that a mapping would misread, such as a 5 among ratings out of 10.
//
// A record is always read by itself, and never by what other records suggest. Those only decide whether the
// partition must pause before it. They are read from Kafka, so that batches, restarts and other workers play no
// part: a partition's first reviews are judged by the first of all partitions, and a later one, if it is doubtful
// by itself, by its neighbours.
type habits struct {
	topics   map[string]Topic
	openings map[record.Partition]*opening
	log      *zap.Logger
}

// opening has the clues of a partition's first reviews, which are those before the offset next.
type opening struct {
	clues []source.Clue
	next  int64
	bytes int
}

func (o *opening) complete() bool { return len(o.clues) >= openingReviews || o.bytes >= openingBytes }

func newHabits(topics []Topic, log *zap.Logger) *habits {
	h := &habits{topics: map[string]Topic{}, openings: map[record.Partition]*opening{}, log: log}
	for _, topic := range topics {
		h.topics[topic.Client.Topic()] = topic
	}
	return h
}

// Misread says why a run would pause at one of the records that Preview gave, or is "" if it would not.
func Misread(ctx context.Context, topic Topic, previewed []Decoded) (reason string, err error) {
	h := newHabits([]Topic{topic}, zap.NewNop())
	byPartition := map[record.Partition][]record.Record{}
	for _, decoded := range previewed {
		byPartition[decoded.Record.Partition] = append(byPartition[decoded.Record.Partition], decoded.Record)
	}
	for _, partition := range slices.SortedFunc(maps.Keys(byPartition), record.Partition.Compare) {
		records := byPartition[partition]
		if _, reason, err = h.firstMisread(ctx, records, make(alreadyRead, len(records))); reason != "" || err != nil {
			break
		}
	}
	return reason, err
}

// cutBeforeMisread ends a batch that is not decoded yet before its first record that would be misread, and says
// why. That is "" if there is none. It waits out an outage. It also returns the reviews that it has read on the way.
func (h *habits) cutBeforeMisread(ctx context.Context, batch *record.Batch) (read alreadyRead, reason string, _ error) {
	if len(batch.Records) == 0 {
		return nil, "", nil
	}
	read = make(alreadyRead, len(batch.Records))
	var offset int64
	err := flow.Retry(ctx, h.log, "cannot decode records", func() (err error) {
		offset, reason, err = h.firstMisread(ctx, batch.Records, read)
		if errors.Is(err, kafka.ErrNoTopic) { // The consumer reports that, once this batch is out of its way.
			return nil
		}
		return err
	})
	if err != nil || reason == "" {
		return read, "", err
	}
	kept := slices.IndexFunc(batch.Records, func(r record.Record) bool { return r.Offset == offset })
	batch.Records, batch.Checkpoint = batch.Records[:kept], record.Checkpoint{
		Next:      offset,
		Watermark: batch.From.Watermark,
	}
	if kept > 0 {
		batch.Checkpoint.Watermark = batch.Records[kept-1].Watermark
	}
	return read[:kept], reason, nil
}

// firstMisread takes records of one partition, in order, and fills in read, which has a place for each.
func (h *habits) firstMisread(
	ctx context.Context, records []record.Record, read alreadyRead,
) (offset int64, reason string, _ error) {
	partition := records[0].Partition
	topic := h.topics[partition.Topic]
	clues := make([]source.Clue, 0, len(records))
	for i, r := range records {
		clue, review, err := topic.Mapping.Clue(ctx, r)
		if err != nil {
			return 0, "", err
		}
		if review != nil {
			clues, read[i] = append(clues, clue), review
		}
	}
	if len(clues) == 0 {
		return 0, "", nil
	}

	pooled, err := h.pooledOpenings(ctx, topic, partition, clues[0].Offset)
	if err != nil {
		return 0, "", err
	}
	verdict := source.Judge(pooled)
	var doubtful []source.Clue
	for _, clue := range clues {
		if clue.Offset >= h.openings[partition].next {
			if clue.Doubtful() {
				doubtful = append(doubtful, clue)
			}
		} else if reason := verdict.Against(clue); reason != "" {
			return clue.Offset, reason, nil
		}
	}
	return judgeByNeighbours(ctx, topic, partition, doubtful)
}

// pooledOpenings returns the clues that an offset is judged by, or none if it is past its partition's opening.
func (h *habits) pooledOpenings(
	ctx context.Context, topic Topic, own record.Partition, offset int64,
) (pooled []source.Clue, _ error) {
	if o := h.openings[own]; o != nil && o.complete() && offset >= o.next {
		return nil, nil
	}
	extents, err := topic.Client.Extents(ctx)
	if err == nil {
		err = h.extendOpening(ctx, topic, own, extents[own])
	}
	if err != nil || offset >= h.openings[own].next {
		return nil, err
	}
	pooled = slices.Clone(h.openings[own].clues)
	for _, partition := range slices.SortedFunc(maps.Keys(extents), record.Partition.Compare) {
		if partition == own || len(pooled) >= pooledReviews {
			continue
		}
		if err := h.extendOpening(ctx, topic, partition, extents[partition]); err != nil {
			return nil, err
		}
		pooled = append(pooled, h.openings[partition].clues...)
	}
	return pooled, nil
}

func (h *habits) extendOpening(ctx context.Context, topic Topic, partition record.Partition, in kafka.Extent) error {
	if h.openings[partition] == nil {
		h.openings[partition] = &opening{}
	}
	o := h.openings[partition]
	if o.complete() {
		return nil
	}
	for r, err := range topic.Client.Between(ctx, partition, max(o.next, in.Start), in.End) {
		if err != nil {
			return err
		}
		clue, review, err := topic.Mapping.Clue(ctx, r)
		if err != nil {
			return err
		}
		if review != nil {
			o.clues = append(o.clues, clue)
		}
		if o.next, o.bytes = r.Offset+1, o.bytes+r.Size(); o.complete() {
			return nil
		}
	}
	o.next = max(o.next, in.End)
	return nil
}

// judgeByNeighbours returns the first of some doubtful reviews whose neighbours show that it would be misread.
func judgeByNeighbours(
	ctx context.Context, topic Topic, partition record.Partition, doubtful []source.Clue,
) (offset int64, reason string, _ error) {
	if doubtful == nil {
		return 0, "", nil
	}
	extents, err := topic.Client.Extents(ctx)
	if err != nil {
		return 0, "", err
	}
	from := max(extents[partition].Start, doubtful[0].Offset-nearbyOffsets)
	to := min(extents[partition].End, doubtful[len(doubtful)-1].Offset+nearbyOffsets+1)
	var around []source.Clue
	for r, err := range topic.Client.Between(ctx, partition, from, to) {
		if err != nil {
			return 0, "", err
		}
		clue, review, err := topic.Mapping.Clue(ctx, r)
		if err != nil {
			return 0, "", err
		}
		if review != nil {
			around = append(around, clue)
		}
	}
	for _, clue := range doubtful {
		neighbours := slices.DeleteFunc(slices.Clone(around), func(other source.Clue) bool {
			return max(other.Offset-clue.Offset, clue.Offset-other.Offset) > nearbyOffsets
		})
		if reason := source.Judge(neighbours).Against(clue); reason != "" {
			return clue.Offset, reason, nil
		}
	}
	return 0, "", nil
}
