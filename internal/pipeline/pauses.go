package pipeline

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"opine/internal/record"
)

// pausePercent of the watched records must fail.
const pausePercent = 95

// pauses stops a partition whose records nearly all fail, as after a field is renamed upstream.
// Going on would turn the topic into dead letters, and every edit would void a stored review.
// A pause lasts until the partition is assigned anew, so a restart with a mended mapping ends it.
type pauses struct {
	watched int
	// recent has the reasons of each partition's latest records, and "" for one that did not fail.
	recent map[record.Partition][]string

	mutex sync.Mutex
	at    map[record.Partition]record.Checkpoint
}

func newPauses(watched int) *pauses {
	return &pauses{watched: watched, recent: map[record.Partition][]string{}, at: map[record.Partition]record.Checkpoint{}}
}

func (p *pauses) paused(partition record.Partition) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	_, paused := p.at[partition]
	return paused
}

// hold empties a batch that was on its way when its partition was paused.
func (p *pauses) hold(batch *record.Batch) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if batch.StartsPartition {
		delete(p.at, batch.Partition)
	}
	at, paused := p.at[batch.Partition]
	if paused {
		*batch = record.Batch{Partition: batch.Partition, From: at, Checkpoint: at}
	}
	return paused
}

// judge looks at a decoded batch. If it pauses the partition, it empties the batch but for an incident.
func (p *pauses) judge(batch *record.Batch) bool {
	if p.watched == 0 {
		return false
	}
	// A dead letter and its failed row are one record, and a skipped record is neither.
	reasons := map[int64]string{}
	for _, row := range batch.Rows {
		reasons[row.Offset] = ""
	}
	for _, letter := range batch.DeadLetters {
		reasons[letter.Offset] = letter.Reason
	}
	recent := slices.Clone(p.recent[batch.Partition])
	for _, offset := range slices.Sorted(maps.Keys(reasons)) {
		recent = append(recent, reasons[offset])
	}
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
		return false
	}
	commonest := slices.MaxFunc(slices.Sorted(maps.Keys(counts)), func(a, b string) int { return cmp.Compare(counts[a], counts[b]) })
	*batch = record.Batch{Partition: batch.Partition, From: batch.From, Checkpoint: batch.From, Incidents: []record.Incident{{
		Type: record.Paused, From: batch.From.Next, To: batch.Checkpoint.Next,
		Detail: fmt.Sprintf("%d of the last %d fail, %d of them so: %s", failed, p.watched, counts[commonest], commonest),
	}}}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.at[batch.Partition] = batch.From
	return true
}
