package kafka

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/segmentio/kafka-go/compress"
	"github.com/twmb/franz-go/pkg/kmsg"

	"opine/internal/record"
)

func compressed(codec compress.Compression, data []byte) []byte {
	if codec == compress.None {
		return data
	}
	var out bytes.Buffer
	writer := codec.Codec().NewWriter(&out)
	_, _ = writer.Write(data) // A buffer takes anything.
	_ = writer.Close()
	return out.Bytes()
}

func encoded(records ...kmsg.Record) (data []byte) {
	for _, r := range records {
		r.Length = int32(len(r.AppendTo(nil)) - 1)
		data = r.AppendTo(data)
	}
	return data
}

// sealed gives a batch its length and checksum.
func sealed(b kmsg.RecordBatch) []byte {
	b.Magic, b.Length = 2, int32(49+len(b.Records))
	data := b.AppendTo(nil)
	binary.BigEndian.PutUint32(data[17:], crc32.Checksum(data[21:], crc32.MakeTable(crc32.Castagnoli)))
	return data
}

// batchOf has the offsets from first to last, of which those in kept are left. Each has its number as its value.
func batchOf(first, last int64, kept ...int64) []byte {
	var records []kmsg.Record
	for _, offset := range kept {
		records = append(records, kmsg.Record{OffsetDelta: int32(offset - first), Value: fmt.Append(nil, offset)})
	}
	return sealed(kmsg.RecordBatch{
		FirstOffset: first, LastOffsetDelta: int32(last - first), NumRecords: int32(len(kept)),
		Records: encoded(records...),
	})
}

func oldMessage(version, attributes int8, offset, millis int64, value []byte) []byte {
	data := (&kmsg.MessageV0{Offset: offset, Attributes: attributes, Value: value}).AppendTo(nil)
	if version == 1 {
		data = (&kmsg.MessageV1{Offset: offset, Magic: 1, Attributes: attributes, Timestamp: millis, Value: value}).
			AppendTo(nil)
	}
	binary.BigEndian.PutUint32(data[8:], uint32(len(data)-12))
	binary.BigEndian.PutUint32(data[12:], crc32.ChecksumIEEE(data[16:]))
	return data
}

func fetchOf(t *testing.T, batches ...[]byte) Fetched {
	t.Helper()
	stored, err := splitBatches(slices.Concat(batches...))
	if err != nil {
		t.Fatal(err)
	}
	return Fetched{stored: stored}
}

// summary spells each record as offset=value@millis, and then where reading resumes.
func summary(f Fetched, from int64) string {
	var parts []string
	compacted := ""
	for batch := range f.Batches(record.Checkpoint{Next: from}) {
		for _, r := range batch.Records {
			if r.Refusal != "" {
				parts = append(parts, fmt.Sprintf("%d:(%s)", r.Offset, r.Refusal))
			} else {
				parts = append(parts, fmt.Sprintf("%d=%.8s@%d", r.Offset, r.Value, r.Time.UnixMilli()))
			}
		}
		if from = batch.Checkpoint.Next; batch.Compacted {
			compacted = " compacted"
		}
	}
	return fmt.Sprint(strings.Join(append(parts, "next "), " "), from, compacted)
}

func TestWhatCompactionLeavesBehindIsSteppedOver(t *testing.T) {
	for want, batches := range map[string][][]byte{
		"5=5@0 6=6@0 next 7":     {batchOf(4, 5, 4, 5), batchOf(6, 6, 6), batchOf(7, 7, 7)[:30]},
		"next 9 compacted":       {batchOf(2, 8, 3)},
		"next 12 compacted":      {batchOf(2, 8, 3), batchOf(9, 11)},
		"7=7@0 next 8 compacted": {batchOf(7, 7, 7)},
		"5=5@0 next 6":           {batchOf(2, 5, 2, 5)},
		"next 5":                 {},
	} {
		if got := summary(fetchOf(t, batches...), 5); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEveryFormatAndCodecIsReadWithTheTimeThatItsTopicAsksFor(t *testing.T) {
	a, b := []byte("a"), []byte("b")
	for codec := compress.None; codec <= compress.Zstd; codec++ {
		for timeType, want := range map[int8]string{
			0: "7=a@100 8=b@105 next 9", int8(brokersTime): "7=a@900 8=b@900 next 9",
		} {
			attributes := int8(codec) | timeType
			formats := [][]byte{sealed(kmsg.RecordBatch{
				FirstOffset: 7, LastOffsetDelta: 1, NumRecords: 2, Attributes: int16(attributes),
				FirstTimestamp: 100, MaxTimestamp: 900,
				Records: compressed(codec,
					encoded(kmsg.Record{Value: a}, kmsg.Record{OffsetDelta: 1, TimestampDelta64: 5, Value: b})),
			})}
			if codec != compress.None {
				inner := slices.Concat(oldMessage(1, 0, 0, 100, a), oldMessage(1, 0, 1, 105, b))
				formats = append(formats, oldMessage(1, attributes, 8, 900, compressed(codec, inner)))
			}
			for _, data := range formats {
				if got := summary(fetchOf(t, data), 7); got != want {
					t.Errorf("format %d with attributes %d gave %q", data[versionAt], attributes, got)
				}
			}
		}
	}
	untimed := slices.Concat(oldMessage(0, 0, 9, 0, a), oldMessage(0, 0, 10, 0, b))
	got := summary(fetchOf(t, oldMessage(0, 0, 7, 0, a), oldMessage(1, 0, 8, 105, b),
		oldMessage(0, int8(compress.Gzip), 10, 0, compressed(compress.Gzip, untimed))), 7)
	if got != "7=a@0 8=b@105 9=a@0 10=b@0 next 11" {
		t.Errorf("got %q", got)
	}
}

// padded returns records of a size as one zstd batch. Their padding is compressed once, as a frame of its own.
func padded(first int64, count, mebibytes int) []byte {
	padding := compressed(compress.Zstd, bytes.Repeat([]byte("x"), 1<<20))
	var frames []byte
	for i := range count {
		start := []byte{0, 0, 0} // A length that is not looked at, the attributes and the time.
		for _, n := range []int{i, -1, mebibytes << 20} {
			start = binary.AppendVarint(start, int64(n))
		}
		frames = slices.Concat(frames, compressed(compress.Zstd, start), bytes.Repeat(padding, mebibytes),
			compressed(compress.Zstd, []byte{0}))
	}
	return sealed(kmsg.RecordBatch{
		FirstOffset: first, LastOffsetDelta: int32(count - 1), NumRecords: int32(count),
		Attributes: int16(compress.Zstd), Records: frames,
	})
}

func TestWhatAFetchExpandsToIsNeverHeldAtOnce(t *testing.T) {
	held := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	f, n := fetchOf(t, padded(0, 200, 1), padded(200, 1, 1)), 0
	before := held()
	for batch := range f.Batches(record.Checkpoint{}) {
		if n += len(batch.Records); n%50 == 0 && held() > before+32<<20 {
			t.Fatalf("%d MiB are held after %d records", (held()-before)>>20, n)
		}
		if r := batch.Records[0]; len(r.Value) != 1<<20 || r.Refusal != "" {
			t.Fatalf("offset %d has %d bytes: %s", r.Offset, len(r.Value), r.Refusal)
		}
	}
	if n != 200 { // The second batch waits for the partition's next turn.
		t.Errorf("got %d records", n)
	}
}

func TestWhatIsPastALimitIsRefusedAndTheRestIsRead(t *testing.T) {
	one := func(r kmsg.Record) []byte { return sealed(kmsg.RecordBatch{NumRecords: 1, Records: encoded(r)}) }
	const unread = "were not read, because of their batch: "
	for want, batch := range map[string][]byte{
		"0=xxxxxxxx@0 next 1": padded(0, 1, record.MaxBytes>>20),
		"0:(the message has 1072693248 bytes, and the limit is 4194304) next 1": padded(0, 1, 1023),
		"0:(the key has 4194305 bytes, and the limit is 4194304) next 1": one(
			kmsg.Record{Key: make([]byte, record.MaxBytes+1)}),
		"0:(the headers have 8000000 bytes, and the limit is 4194304) next 1": one(
			kmsg.Record{Headers: make([]kmsg.Header, 200_000)}),
		"0:(the message has 629145600 bytes, and the limit is 4194304) 1:(offsets 1 to 2 " + unread +
			"it expands to more than the limit of 1073741824 bytes) next 3": padded(0, 3, 600),
		"0:(offsets 0 to 4 " + unread + "its compression, number 7, is unknown) next 5": sealed(
			kmsg.RecordBatch{LastOffsetDelta: 4, NumRecords: 5, Attributes: 7}),
		"0:(offsets 0 to 0 " + unread + "window size exceeded) next 1": sealed(kmsg.RecordBatch{
			NumRecords: 1, Attributes: int16(compress.Zstd), Records: []byte("\x28\xb5\x2f\xfd\x00\x90\x01\x00\x00"),
		}),
		"0=a@0 1:(offsets 1 to 1 " + unread + "EOF) next 2": sealed(
			kmsg.RecordBatch{LastOffsetDelta: 1, NumRecords: 2, Records: encoded(kmsg.Record{Value: []byte("a")})}),
	} {
		if got := summary(fetchOf(t, batch), 0); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestABatchThatIsDamagedOnItsWayIsFetchedAgain(t *testing.T) {
	damaged := batchOf(1, 1, 1)
	damaged[len(damaged)-2]++
	if got := summary(fetchOf(t, batchOf(0, 0, 0), damaged, batchOf(2, 2, 2)), 0); got != "0=0@0 next 1" {
		t.Errorf("got %q", got)
	}
	if _, err := splitBatches(damaged); err == nil || !strings.Contains(err.Error(), "offset 1 is damaged") {
		t.Errorf("got %v", err)
	}
}
