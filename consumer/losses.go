package consumer

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"go.uber.org/zap"

	"opine/internal/flow"
	"opine/internal/kafka"
	"opine/internal/manual"
	"opine/internal/record"
)

// identityInterval is how often a fetcher checks that its topic's id has not changed.
const identityInterval = time.Second

// topicFacts is what a fetcher knows of its topic, to tell when Kafka has lost something.
type topicFacts struct {
	retention kafka.Retention
	// compacted is set only if Kafka says so, while retention may be a guess.
	compacted bool
	id        string
	// since is when the version started on the topic.
	since time.Time

	mutex     sync.Mutex
	checkedAt time.Time
}

// learnTopic reads the topic's retention and id. It fails for good if the checkpoints belong to an earlier
// topic of the same name.
func (f *fetcher) learnTopic(ctx context.Context) (err error) {
	t, name := &f.topic, f.client.Topic()
	t.retention, err = f.client.Retention(ctx)
	t.compacted = t.retention.Compacted
	if kafka.Withheld(err) {
		// The worse case, with Kafka's default.
		t.retention = kafka.Retention{Compacted: true, Tombstones: 24 * time.Hour}
	} else if err != nil {
		return err
	}
	live, err := f.client.Identity(ctx)
	if err != nil {
		return err
	}
	accepted := slices.Contains(f.config.AcceptTopicIDs, live.ID)
	// What this fetcher has sent on may have no checkpoint yet.
	if t.id != "" && live.ID != "" && live.ID != t.id && !accepted &&
		slices.ContainsFunc(f.cursors, func(c *cursor) bool { return c.at.Next > 0 }) {
		return flow.Permanent(kafka.Replaced(name, t.id, live.ID))
	}
	if t.id, t.since, err = f.config.Ledger.TopicID(ctx, name); err != nil {
		return err
	}
	if live.ID != t.id && live.ID != "" {
		checkpoints, err := f.config.Ledger.Checkpoints(ctx)
		if err != nil {
			return err
		}
		for partition, checkpoint := range checkpoints {
			if partition.Topic == name && checkpoint.Next > 0 && t.id != "" && !accepted {
				return flow.Permanent(kafka.Replaced(name, t.id, live.ID))
			}
		}
		if err := f.config.Ledger.SetTopicID(ctx, name, live.ID); err != nil {
			return err
		}
		if t.id == "" {
			t.since = time.Now()
		}
	}
	t.id, t.checkedAt = live.ID, time.Now()
	return nil
}

// watchTopic fails once the topic is gone or replaced, also while the member has no partition to fetch from.
func (f *fetcher) watchTopic(ctx context.Context) (err error) {
	for err == nil {
		if err = flow.Sleep(ctx, identityInterval); err == nil {
			err = f.checkTopic(ctx)
		}
	}
	return err
}

// checkTopic fails if a response may be of another topic than learnTopic saw. A worker that was
// stopped or blocked while its topic was made anew gets no error from Kafka.
func (f *fetcher) checkTopic(ctx context.Context) error {
	t := &f.topic
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if time.Since(t.checkedAt) < identityInterval {
		return nil
	}
	live, err := f.client.Identity(ctx)
	if err == nil && live.ID != t.id {
		err = fmt.Errorf("topic %s has a new id", f.client.Topic())
	} else if err == nil {
		t.checkedAt = time.Now()
	}
	return err
}

// missedDeletes returns what to report if compaction has removed any of the offsets from a cursor on. That is an
// incident if they went unread for longer than Kafka keeps tombstones, since one may have deleted a stored review.
func (t *topicFacts) missedDeletes(c *cursor, to int64) []record.Incident {
	// The records may be as old as the last one that was read. Its timestamp may be in the future, so also
	// go by when it was read.
	waited := min(time.Since(t.since), max(time.Since(time.UnixMilli(c.at.Watermark)), time.Since(c.readAt)))
	if c.at.Next == 0 || !t.retention.Compacted || waited <= t.retention.Tombstones { // Erasing leaves gaps too.
		return nil
	}
	return []record.Incident{{
		Type: record.DeletesMissed, From: c.at.Next, To: to,
		Detail: fmt.Sprintf("unread for up to %s, and tombstones are kept for %s",
			waited.Round(time.Second), t.retention.Tombstones),
	}}
}

// handleOutOfRange skips the records that Kafka has removed, and reports them. It fails for good if the
// cursor is past the partition's end.
func (f *fetcher) handleOutOfRange(ctx context.Context, c *cursor) error {
	extents, err := f.client.Extents(ctx)
	if err != nil {
		return err
	}
	extent := extents[c.partition]
	if c.at.Next > extent.End {
		return flow.Permanent(manual.See(manual.RecordsLost, fmt.Errorf(
			"%s ends at offset %d, but was stored up to %d: the topic was deleted and created again, or lost records\n"+
				"Try: a topic of another name, or another database in --clickhouse",
			c.partition, extent.End, c.at.Next)))
	}
	if c.at.Next >= extent.Start {
		return fmt.Errorf("fetch from %s: %w", c.partition, kafkago.OffsetOutOfRange)
	}
	if err := f.loadLaterWatermarks(ctx, c); err != nil {
		return err
	}
	skip := record.Batch{
		Partition: c.partition, Checkpoint: record.Checkpoint{Next: extent.Start, Watermark: c.at.Watermark},
	}
	if c.started || c.at.Next > 0 {
		skip.Incidents = []record.Incident{{Type: record.RemovedUnread, From: c.at.Next, To: extent.Start}}
	} else {
		f.log.Warn("starting on a partition whose first records Kafka has removed",
			zap.Stringer("partition", c.partition), zap.Int64("offset", extent.Start))
	}
	return f.send(ctx, c, skip)
}

// loadLaterWatermarks looks up the rows that were stored past the cursors before a crash. The record that
// raised their watermark may be gone from Kafka now, and later edits must still beat them.
//
// It scans the whole version, so call it only where records are missing. Until then, reading gives the same
// watermarks as before.
func (f *fetcher) loadLaterWatermarks(ctx context.Context, cursors ...*cursor) error {
	from := map[int32]int64{}
	for _, c := range cursors {
		if !c.aheadLoaded {
			from[c.partition.ID] = c.at.Next
		}
	}
	if len(from) == 0 {
		return nil
	}
	ahead, err := f.config.Ledger.Ahead(ctx, f.client.Topic(), from)
	for _, c := range cursors {
		if err == nil && !c.aheadLoaded {
			c.ahead, c.aheadLoaded = ahead[c.partition.ID], true
		}
	}
	return err
}

// raiseWatermarks lifts a batch's watermarks to those of the rows that loadLaterWatermarks found.
// It returns the rows that lie past the batch.
func (c *cursor) raiseWatermarks(batch *record.Batch) []record.Position {
	ahead, floor := c.ahead, c.at.Watermark
	reach := func(offset int64) int64 {
		for ; len(ahead) > 0 && ahead[0].Offset <= offset; ahead = ahead[1:] {
			floor = max(floor, ahead[0].Watermark)
		}
		return floor
	}
	for i := range batch.Records {
		r := &batch.Records[i]
		r.Watermark = max(r.Watermark, reach(r.Offset))
	}
	batch.Checkpoint.Watermark = max(batch.Checkpoint.Watermark, reach(batch.Checkpoint.Next-1))
	return ahead
}
