package kafka

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/segmentio/kafka-go/compress"

	"opine/internal/record"
)

const (
	// maxBatchBytes is what one of Kafka's batches may expand to. It bounds time: memory does not depend on it.
	maxBatchBytes = 1 << 30
	// maxZstdWindow is the most memory that a batch may ask for to be decompressed. zstd's highest level needs it.
	maxZstdWindow = 128 << 20
	// lastMillis is the end of 2199. Later timestamps would not fit ClickHouse's types.
	lastMillis = 7258118399999
)

// expander reads the records of stored batches. It decompresses them as it goes, and so holds one at a time.
type expander struct {
	// err is why the latest batch could not be read to its end. What is read after it means nothing.
	err error
	// expanded counts the bytes of all batches so far.
	expanded int64

	buffer  bufio.Reader
	limited io.LimitedReader
	zstd    *zstd.Decoder
}

func (e *expander) close() {
	if e.zstd != nil {
		e.zstd.Close()
	}
}

// records returns a batch's records from an offset on, without their partition and watermark. Check err afterwards.
func (e *expander) records(b storedBatch, from int64) iter.Seq[record.Record] {
	return func(yield func(record.Record) bool) {
		var shift int64
		if b.version < 2 {
			// The offsets within an old batch are relative, and its header has only that of the last record.
			e.each(b, func(r record.Record) bool {
				shift = b.last - r.Offset
				return true
			})
			if e.err != nil {
				return
			}
		}
		e.each(b, func(r record.Record) bool {
			r.Offset += shift
			if b.attributes&brokersTime != 0 {
				r.Time = timestamp(b.maxMillis)
			}
			if r.Offset > b.last {
				e.err = errors.New("a record's offset lies past its end")
				return false
			}
			return r.Offset < from || yield(r) // Brokers send whole batches, also from before the offset asked for.
		})
	}
}

func (e *expander) each(b storedBatch, yield func(record.Record) bool) {
	var content io.ReadCloser
	if content, e.err = e.decompress(b); e.err != nil {
		return
	}
	defer content.Close()
	e.limited = io.LimitedReader{R: content, N: maxBatchBytes + 1}
	e.buffer.Reset(&e.limited)
	for i := int64(0); e.more(b, i); i++ {
		r := e.next(b)
		if e.limited.N == 0 && e.buffer.Buffered() == 0 {
			e.err = fmt.Errorf("it expands to more than the limit of %d bytes", maxBatchBytes)
		}
		if e.err != nil || !yield(r) {
			break
		}
	}
	e.expanded += maxBatchBytes + 1 - e.limited.N
}

func (e *expander) decompress(b storedBatch) (_ io.ReadCloser, err error) {
	stored := bytes.NewReader(b.records)
	switch compression := b.attributes.Compression(); {
	case compression == compress.None:
		return io.NopCloser(stored), nil
	case compression.Codec() == nil:
		return nil, fmt.Errorf("its compression, number %d, is unknown", compression)
	case compression != compress.Zstd:
		return compression.Codec().NewReader(stored), nil
	}
	if e.zstd == nil { // kafka-go's would set aside whatever window a batch asks for.
		e.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return nil, err
		}
	}
	return io.NopCloser(e.zstd), e.zstd.Reset(stored)
}

// more reports whether a batch has another record after those that were read.
func (e *expander) more(b storedBatch, read int64) bool {
	if b.version >= 2 {
		return read < b.count
	}
	_, err := e.buffer.Peek(1)
	return !errors.Is(err, io.EOF)
}

func (e *expander) next(b storedBatch) (r record.Record) {
	if b.version < 2 {
		r.Offset = e.fixed(8)
		e.skip(10) // The length, checksum, version and attributes.
		r.Time = timestamp(e.fixed(8 * int64(b.version)))
		r.Key = e.field(&r, "key", int64(int32(e.fixed(4))))
		r.Value = e.field(&r, "message", int64(int32(e.fixed(4))))
		return r
	}
	e.varint() // The length.
	e.skip(1)  // The attributes.
	r.Time = timestamp(b.baseMillis + e.varint())
	r.Offset = b.first + e.varint()
	r.Key = e.field(&r, "key", e.varint())
	r.Value = e.field(&r, "message", e.varint())
	e.headers(&r)
	return r
}

// field reads a key or a value. Of one past the limit it keeps just enough for that to show.
func (e *expander) field(r *record.Record, name string, length int64) []byte {
	if length > record.MaxBytes {
		r.Refusal = fmt.Sprintf("the %s has %d bytes, and the limit is %d", name, length, record.MaxBytes)
	}
	return e.bytes(length, record.MaxBytes+1)
}

// headers reads those that fit the limit.
func (e *expander) headers(r *record.Record) {
	room := int64(record.MaxBytes)
	take := func() []byte {
		length := e.varint()
		room -= max(length, 0)
		if room < 0 {
			return e.bytes(length, 0)
		}
		return e.bytes(length, length)
	}
	for n := e.varint(); n > 0 && e.err == nil; n-- {
		room -= record.HeaderOverhead
		if header := (record.Header{Key: string(take()), Value: take()}); room >= 0 {
			r.Headers = append(r.Headers, header)
		}
	}
	if room < 0 {
		r.Refusal = fmt.Sprintf("the headers have %d bytes, and the limit is %d", record.MaxBytes-room, record.MaxBytes)
	}
}

// bytes reads past length bytes, and returns the first of them. A negative length is a null, and gives nil.
func (e *expander) bytes(length, most int64) []byte {
	if length < 0 || e.err != nil {
		return nil
	}
	kept := make([]byte, min(length, most))
	_, e.err = io.ReadFull(&e.buffer, kept)
	e.skip(length - int64(len(kept)))
	return kept
}

func (e *expander) skip(length int64) {
	if e.err == nil {
		_, e.err = e.buffer.Discard(int(length))
	}
}

func (e *expander) varint() int64 {
	n, err := binary.ReadVarint(&e.buffer)
	e.err = cmp.Or(e.err, err)
	return n
}

// fixed reads a number of some bytes, the highest first.
func (e *expander) fixed(size int64) (n int64) {
	for _, b := range e.bytes(size, size) {
		n = n<<8 | int64(b)
	}
	return n
}

func timestamp(millis int64) time.Time { return time.UnixMilli(min(max(millis, 0), lastMillis)).UTC() }
