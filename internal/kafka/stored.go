package kafka

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/segmentio/kafka-go/protocol"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// Every format of batch starts with an offset and the length of the rest, and has its version in the same place.
const (
	lengthAt  = 8
	lengthEnd = 12
	versionAt = 16
)

// brokersTime is the attribute of a batch whose records all have the time at which the broker stored it.
// A topic asks for that with message.timestamp.type=LogAppendTime.
const brokersTime protocol.Attributes = 1 << 3

var errChecksum = errors.New("its checksum is wrong")

// storedBatch is a batch as Kafka keeps it: a header, and records that may be compressed.
type storedBatch struct {
	// version is 2 since Kafka 0.11. Before, a batch had no first offset, count or producer.
	version    byte
	attributes protocol.Attributes
	// first and last are the offsets that it was written with. After compaction only count of them are left.
	first, last int64
	count       int64
	producer    int64
	// The records' times count from baseMillis, unless they have the broker's.
	baseMillis, maxMillis int64
	records               []byte
}

// splitBatches reads the headers of the batches in a fetch. It stops at one that the broker has cut short,
// or that is damaged. Damage is an error only in the first, which is where the next fetch meets it.
func splitBatches(data []byte) (batches []storedBatch, _ error) {
	for len(data) > versionAt {
		size := lengthEnd + int(binary.BigEndian.Uint32(data[lengthAt:]))
		if size > len(data) {
			break
		}
		batch, err := readHeader(data[versionAt], data[:size])
		if err != nil && len(batches) == 0 {
			return nil, fmt.Errorf("the batch at offset %d is damaged: %w", binary.BigEndian.Uint64(data), err)
		} else if err != nil {
			break
		}
		batches, data = append(batches, batch), data[size:]
	}
	return batches, nil
}

func readHeader(version byte, data []byte) (storedBatch, error) {
	if version < 2 {
		return readOldHeader(version, data)
	}
	var b kmsg.RecordBatch
	if err := b.ReadFrom(data); err != nil {
		return storedBatch{}, err
	}
	const checkedFrom = versionAt + 5 // After the version and the checksum.
	if crc32.Checksum(data[checkedFrom:], crc32.MakeTable(crc32.Castagnoli)) != uint32(b.CRC) {
		return storedBatch{}, errChecksum
	}
	return storedBatch{
		version: version, attributes: protocol.Attributes(b.Attributes),
		first: b.FirstOffset, last: b.FirstOffset + int64(b.LastOffsetDelta), count: int64(b.NumRecords),
		producer: b.ProducerID, baseMillis: b.FirstTimestamp, maxMillis: b.MaxTimestamp, records: b.Records,
	}, nil
}

// readOldHeader reads a message of version 0 or 1. It is one record, or else has compressed messages as its value.
func readOldHeader(version byte, data []byte) (storedBatch, error) {
	var m kmsg.MessageV1
	var err error
	if version == 0 {
		var untimed kmsg.MessageV0
		err = untimed.ReadFrom(data)
		m = kmsg.MessageV1{
			Offset:     untimed.Offset,
			CRC:        untimed.CRC,
			Attributes: untimed.Attributes,
			Value:      untimed.Value,
		}
	} else {
		err = m.ReadFrom(data)
	}
	if err != nil {
		return storedBatch{}, err
	}
	if crc32.ChecksumIEEE(data[versionAt:]) != uint32(m.CRC) {
		return storedBatch{}, errChecksum
	}
	batch := storedBatch{
		version: version, attributes: protocol.Attributes(m.Attributes), last: m.Offset, maxMillis: m.Timestamp,
		records: data,
	}
	if batch.attributes.Compression() != 0 {
		batch.records = m.Value
	}
	return batch, nil
}
