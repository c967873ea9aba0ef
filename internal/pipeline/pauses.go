package pipeline

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"opine/internal/record"
)

// pausePercent is the share of the watched records that must fail before their partition is paused.
const pausePercent = 95

// pauses stops a partition whose records nearly all fail, as after a field is renamed upstream.
// Going on would turn the topic into dead letters, and every edit would void a stored review.
// It also stops one before a record that would be misread, which habits.go finds.
// A pause lasts until the partition is assigned anew, so a restart with a mended mapping ends it.
type pauses struct {
	watched int
	// recent has the reasons of each partition's latest records, and "" for one that did not fail.
	recent map[record.Partition][]string

	mutex sync.Mutex
	// at has the checkpoint of each paused partition.
	at map[record.Partition]record.Checkpoint
}

func newPauses(watched int) *pauses {
	return &pauses{
		watched: watched, recent: map[record.Partition][]string{}, at: map[record.Partition]record.Checkpoint{},
	}
}

func (p *pauses) paused(partition record.Partition) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	_, paused := p.at[partition]
	return paused
}

// emptyIfPaused replaces a batch that was already fetched when its partition was paused.
// The empty batch in its place leaves the checkpoint where the pause began.
func (p *pauses) emptyIfPaused(batch record.Batch) (empty record.Batch, paused bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if batch.StartsPartition {
		delete(p.at, batch.Partition)
	}
	at, paused := p.at[batch.Partition]
	return record.Batch{Partition: batch.Partition, From: at, Checkpoint: at}, paused
}

// pauseIfFailing counts a decoded batch's failures. If they are too many, it pauses the partition
// before the batch, and returns one to store in its place, which holds only the incident.
func (p *pauses) pauseIfFailing(batch record.Batch) (incidentOnly record.Batch, paused bool) {
	if p.watched == 0 {
		return record.Batch{}, false
	}
	recent := slices.Concat(p.recent[batch.Partition], failureReasons(batch))
	recent = recent[max(0, len(recent)-p.watched):]
	counts, failed := map[string]int{}, 0
	for _, reason := range recent {
		if reason != "" {
			counts[reason]++
			failed++
		}
	}
	if len(batch.DeadLetters) == 0 || len(recent) < p.watched || failed*100 < pausePercent*p.watched {
		p.recent[batch.Partition] = recent
		return record.Batch{}, false
	}

	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.at[batch.Partition] = batch.From
	byCount := func(a, b string) int { return cmp.Compare(counts[a], counts[b]) }
	commonest := slices.MaxFunc(slices.Sorted(maps.Keys(counts)), byCount)
	incidentOnly = record.Batch{Partition: batch.Partition, From: batch.From, Checkpoint: batch.From}
	incidentOnly.Incidents = []record.Incident{{
		Type: record.Paused,
		From: batch.From.Next,
		To:   batch.Checkpoint.Next,
		Detail: fmt.Sprintf("%d of the last %d fail, %d of them so: %s",
			failed, p.watched, counts[commonest], commonest),
	}}
	return incidentOnly, true
}

// pauseAfter pauses a partition at the end of a batch, to which it adds the incident.
func (p *pauses) pauseAfter(batch *record.Batch, reason string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.at[batch.Partition] = batch.Checkpoint
	next := batch.Checkpoint.Next
	batch.Incidents = append(
		batch.Incidents,
		record.Incident{Type: record.Paused, From: next, To: next + 1, Detail: reason},
	)
}

// failureReasons returns why each of a batch's records failed, in order, with "" for one that did not.
// Skipped records are left out.
func failureReasons(batch record.Batch) (reasons []string) {
	byOffset := map[int64]string{} // A dead letter and its failed row are one record.
	for _, row := range batch.Rows {
		byOffset[row.Offset] = ""
	}
	for _, letter := range batch.DeadLetters {
		byOffset[letter.Offset] = letter.Reason
	}
	for _, offset := range slices.Sorted(maps.Keys(byOffset)) {
		reasons = append(reasons, byOffset[offset])
	}
	return reasons
}
