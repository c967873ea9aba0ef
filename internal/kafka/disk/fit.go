package disk

import (
	"bytes"
	"compress/gzip"
	"errors"
	"slices"

	"github.com/klauspost/compress/zstd"
	"github.com/segmentio/kafka-go/compress"
	"github.com/twmb/franz-go/pkg/kmsg"
)

var errNoRoom = errors.New("the batch's other records do not fit its place, since its producer packed it so tightly")

// encode returns the batch at exactly the length that it had, after some of its records were edited.
//
// Among records that are nearly alike, an erased one can take more room than its text did. Then it is left out,
// as compaction would leave it out. That is the second choice, since some clients stumble over gaps in offsets.
func (b batch) encode(edited []int) ([]byte, error) {
	var others []kmsg.Record
	for i, r := range b.records {
		if !slices.Contains(edited, i) {
			others = append(others, r)
		}
	}
	for _, records := range [][]kmsg.Record{b.records, others} {
		compression, packed := pack(records, len(b.header.Records))
		if len(packed) != len(b.header.Records) {
			continue
		}
		b.header.Attributes = b.header.Attributes&^codecBits | int16(compression)
		b.header.NumRecords, b.header.Records = int32(len(records)), packed
		b.header.CRC = checksum(b.header.AppendTo(nil))
		return b.header.AppendTo(nil), nil
	}
	return nil, errNoRoom
}

// pack returns records in exactly room bytes, if it can. Those that were not compressed and kept their lengths
// fit as they are. Others are compressed harder than producers do, and padded.
func pack(records []kmsg.Record, room int) (compress.Compression, []byte) {
	var plain []byte
	for _, r := range records {
		r.Length = 0 // Which takes one byte.
		r.Length = int32(len(r.AppendTo(nil)) - 1)
		plain = r.AppendTo(plain)
	}
	if len(plain) == room {
		return compress.None, plain
	}
	if packed := gzipTo(room, plain); len(packed) == room {
		return compress.Gzip, packed
	}
	// On a few hundred bytes, the best level is not always the smallest.
	for level := zstd.SpeedBestCompression; level >= zstd.SpeedFastest; level-- {
		if packed := zstdTo(room, plain, level); len(packed) == room {
			return compress.Zstd, packed
		}
	}
	return compress.None, nil
}

// gzipTo compresses, and pads to room if it can: with empty blocks, and the header's extra field for the remainder.
func gzipTo(room int, plain []byte) []byte {
	const emptyBlockBytes, extraLengthBytes = 5, 2
	padded := func(emptyBlocks int, extra []byte) []byte {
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
	packed := padded(0, nil)
	if spare := room - len(packed) - extraLengthBytes; spare >= 0 {
		return padded(spare/emptyBlockBytes, make([]byte, spare%emptyBlockBytes))
	}
	return packed
}

// zstdTo compresses, and pads to room if it can: with empty blocks, and for the remainder a dictionary's id
// of 0, which names none. Both are all zeros. RFC 8878 has the layout of a frame.
func zstdTo(room int, plain []byte, level zstd.EncoderLevel) []byte {
	const emptyBlockBytes, descriptorAt = 3, 4
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(level), zstd.WithEncoderCRC(false),
		zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true))
	if err != nil {
		return nil
	}
	defer encoder.Close()
	packed := encoder.EncodeAll(plain, nil)
	var header zstd.Header
	spare := room - len(packed)
	if spare < 0 || header.Decode(packed) != nil {
		return nil
	}
	idBytes, idAt := spare%emptyBlockBytes, descriptorAt+1
	if !header.SingleSegment {
		idAt++ // The window's size comes first.
	}
	packed[descriptorAt] |= byte(idBytes)
	return slices.Concat(packed[:idAt], make([]byte, idBytes), packed[idAt:header.HeaderSize],
		make([]byte, spare-idBytes), packed[header.HeaderSize:])
}
