package disk

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"time"

	"github.com/segmentio/kafka-go/compress"
	"github.com/twmb/franz-go/pkg/kmsg"

	"opine/internal/record"
)

// Bits of a batch's attributes.
const (
	codecBits  = 0x07
	controlBit = 0x20
)

// mostExpandedBytes bounds the memory that one batch takes.
const mostExpandedBytes = 256 << 20

var errDamaged = errors.New("the batch is damaged")

// batch is one of Kafka's record batches. One that marks the end of a transaction has no records.
type batch struct {
	header  kmsg.RecordBatch
	records []kmsg.Record
}

func checksum(content []byte) int32 {
	return int32(crc32.Checksum(content[checksumEnd:], crc32.MakeTable(crc32.Castagnoli)))
}

func decode(content []byte) (b batch, _ error) {
	if b.header.ReadFrom(content) != nil || b.header.Magic != 2 || b.header.CRC != checksum(content) {
		return b, errDamaged
	}
	if b.header.Attributes&controlBit != 0 || b.header.NumRecords == 0 {
		return b, nil
	}
	rest, err := expand(compress.Compression(b.header.Attributes&codecBits), b.header.Records)
	if err != nil {
		return b, err
	}
	for range b.header.NumRecords {
		var r kmsg.Record
		length, prefix := binary.Varint(rest)
		if prefix <= 0 || length < 0 || length > int64(len(rest)-prefix) || r.ReadFrom(rest) != nil {
			return b, errDamaged
		}
		b.records, rest = append(b.records, r), rest[prefix+int(length):]
	}
	return b, nil
}

func expand(compression compress.Compression, packed []byte) ([]byte, error) {
	if compression == compress.None {
		return packed, nil
	}
	codec := compression.Codec()
	if codec == nil {
		return nil, errDamaged
	}
	reader := codec.NewReader(bytes.NewReader(packed))
	defer reader.Close()
	plain, err := io.ReadAll(io.LimitReader(reader, mostExpandedBytes+1))
	if len(plain) > mostExpandedBytes {
		err = fmt.Errorf("the batch expands to over %d bytes", mostExpandedBytes)
	}
	return plain, err
}

// record returns one of the batch's records, which shares its bytes.
func (b batch) record(p record.Partition, i int) record.Record {
	raw := b.records[i]
	r := record.Record{
		Position: record.Position{Partition: p, Offset: b.header.FirstOffset + int64(raw.OffsetDelta)},
		Time:     time.UnixMilli(b.header.FirstTimestamp + raw.TimestampDelta64).UTC(),
		Key:      raw.Key,
		Value:    raw.Value,
	}
	for _, h := range raw.Headers {
		r.Headers = append(r.Headers, record.Header(h))
	}
	return r
}
