package disk

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"time"

	"github.com/klauspost/compress/zstd"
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

// encode returns the batch at exactly the length that it had. Records that were not compressed and kept
// their lengths fit as they are. Others are compressed harder than producers do, and padded.
func (b batch) encode() ([]byte, error) {
	var plain []byte
	for _, r := range b.records {
		r.Length = 0 // Which takes one byte.
		r.Length = int32(len(r.AppendTo(nil)) - 1)
		plain = r.AppendTo(plain)
	}
	room := len(b.header.Records)
	compression, packed := compress.None, plain
	if len(packed) != room {
		compression, packed = compress.Gzip, gzipTo(room, plain)
	}
	if len(packed) != room {
		compression, packed = compress.Zstd, zstdTo(room, plain)
	}
	if len(packed) != room {
		return nil, errors.New("the batch's other records do not fit its place, since its producer packed it so tightly")
	}
	b.header.Attributes = b.header.Attributes&^codecBits | int16(compression)
	b.header.Records = packed
	b.header.CRC = checksum(b.header.AppendTo(nil))
	return b.header.AppendTo(nil), nil
}

// gzipTo compresses, and pads to room if it can: with empty blocks, and the header's extra field for the remainder.
func gzipTo(room int, plain []byte) []byte {
	const emptyBlockBytes, extraLengthBytes = 5, 2
	pack := func(emptyBlocks int, extra []byte) []byte {
		var packed bytes.Buffer
		// The level is valid, and a buffer takes every write.
		writer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
		writer.Extra = extra
		for range emptyBlocks {
			_ = writer.Flush()
		}
		_, _ = writer.Write(plain)
		_ = writer.Close()
		return packed.Bytes()
	}
	packed := pack(0, nil)
	if spare := room - len(packed) - extraLengthBytes; spare >= 0 {
		return pack(spare/emptyBlockBytes, make([]byte, spare%emptyBlockBytes))
	}
	return packed
}

// zstdTo compresses, and pads to room if it can, with a frame that readers skip.
func zstdTo(room int, plain []byte) []byte {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBestCompression), zstd.WithEncoderCRC(false),
		zstd.WithEncoderConcurrency(1), zstd.WithEncoderPadding(room))
	if err != nil {
		return nil
	}
	defer encoder.Close()
	return encoder.EncodeAll(plain, nil)
}
