package consumer

import (
	"maps"
	"sync"

	kafkago "github.com/segmentio/kafka-go"

	"opine/internal/record"
)

// offsets tracks the batches on their way to ClickHouse, and the offsets that Kafka has yet to hear of.
type offsets struct {
	mutex       sync.Mutex
	inFlight    int
	idle        chan struct{} // Closed while nothing is in flight.
	stored      map[record.Partition]int64
	uncommitted map[record.Partition]int64
}

func newOffsets() *offsets {
	o := &offsets{
		idle: make(chan struct{}), stored: map[record.Partition]int64{}, uncommitted: map[record.Partition]int64{},
	}
	close(o.idle)
	return o
}

// track changes the number of batches in flight.
func (o *offsets) track(change int) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.inFlight == 0 {
		o.idle = make(chan struct{})
	}
	o.inFlight += change
	if o.inFlight == 0 {
		close(o.idle)
	}
}

// allStored returns a channel that is closed once nothing is in flight.
func (o *offsets) allStored() <-chan struct{} {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.idle
}

func (o *offsets) ack(b record.Batch) {
	o.setStored(b.Partition, b.Checkpoint.Next)
	o.track(-1)
}

// setStored notes how far a partition is stored.
func (o *offsets) setStored(partition record.Partition, next int64) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.stored[partition], o.uncommitted[partition] = next, next
}

// snapshot returns how far each partition is known to be stored.
func (o *offsets) snapshot() map[record.Partition]int64 {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return maps.Clone(o.stored)
}

// commit sends the offsets of the assigned partitions that have moved.
func (o *offsets) commit(
	assigned map[string][]kafkago.PartitionAssignment, send func(map[string]map[int]int64) error,
) error {
	moved := map[string]map[int]int64{}
	o.mutex.Lock()
	for topic, assignments := range assigned {
		for _, a := range assignments {
			if next, ok := o.uncommitted[record.Partition{Topic: topic, ID: int32(a.ID)}]; ok {
				if moved[topic] == nil {
					moved[topic] = map[int]int64{}
				}
				moved[topic][a.ID] = next
			}
		}
	}
	o.mutex.Unlock()
	if err := send(moved); err != nil {
		return err
	}
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for partition, next := range o.uncommitted {
		if sent, ok := moved[partition.Topic][int(partition.ID)]; ok && sent == next {
			delete(o.uncommitted, partition)
		}
	}
	return nil
}
