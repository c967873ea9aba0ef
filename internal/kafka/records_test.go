package kafka

import (
	"testing"

	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/fetch"

	"opine/internal/record"
)

func TestWhatCompactionLeavesBehindIsSteppedOver(t *testing.T) {
	batch := func(base int64, records ...protocol.Record) protocol.RecordReader {
		return &protocol.RecordBatch{BaseOffset: base, Records: protocol.NewRecordReader(records...)}
	}
	for want, batches := range map[int64][]protocol.RecordReader{
		6:  {batch(2, protocol.Record{Offset: 3})},
		10: {batch(2, protocol.Record{Offset: 3}), batch(9)},
	} {
		response := fetch.ResponsePartition{
			RecordSet: protocol.RecordSet{Records: &protocol.RecordStream{Records: batches}},
		}
		got, compacted, err := ReadBatches(record.Partition{}, record.Checkpoint{Next: 5}, response)
		if err != nil || !compacted || len(got) != 1 || got[0].Records != nil || got[0].Checkpoint.Next != want {
			t.Errorf("got %+v, %v, want offset %d", got, err, want)
		}
	}
}
