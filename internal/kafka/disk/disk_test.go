package disk

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/segmentio/kafka-go/compress"
	"github.com/twmb/franz-go/pkg/kmsg"

	"opine/internal/record"
)

var partition = record.Partition{Topic: "my-reviews", ID: 3}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// produced returns a batch as a producer sends it. A value's key is its first byte.
func produced(t *testing.T, compression compress.Compression, first int64, values []string) []byte {
	var plain []byte
	for i, value := range values {
		r := kmsg.Record{
			OffsetDelta:      int32(i),
			TimestampDelta64: int64(i),
			Key:              []byte(value[:1]),
			Value:            []byte(value),
		}
		r.Length = int32(len(r.AppendTo(nil)) - 1)
		plain = r.AppendTo(plain)
	}
	if compression != compress.None {
		var packed bytes.Buffer
		writer := compression.Codec().NewWriter(&packed)
		_, err := writer.Write(plain)
		check(t, err)
		check(t, writer.Close())
		plain = packed.Bytes()
	}
	b := kmsg.RecordBatch{
		FirstOffset:     first,
		Length:          int32(headerBytes - lengthEnd + len(plain)),
		Magic:           2,
		Attributes:      int16(compression),
		LastOffsetDelta: int32(len(values) - 1),
		FirstTimestamp:  1e12,
		NumRecords:      int32(len(values)),
		Records:         plain,
	}
	b.CRC = checksum(b.AppendTo(nil))
	return b.AppendTo(nil)
}

func newFolder(t *testing.T, content []byte) (_ Folder, segment string) {
	f := Folder(t.TempDir())
	check(t, os.Mkdir(f.partitionPath(partition), 0o700))
	segment = filepath.Join(f.partitionPath(partition), "00000000000000000000.log")
	check(t, os.WriteFile(segment, content, 0o600))
	return f, segment
}

// lines spells each record with its offset and time.
func lines(t *testing.T, f Folder) (all []string) {
	check(t, f.Scan(t.Context(), partition, func(r record.Record) error {
		content := fmt.Sprintf("%s %s", r.Key, r.Value)
		if r.RubbedOut() {
			content = "erased"
		}
		all = append(all, fmt.Sprint(r.Offset, r.Time.UnixMilli(), " ", content))
		return nil
	}))
	return all
}

func TestErasingKeepsEveryOtherRecordAndEveryBatchsLengthUnderEachCompression(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("the soup was cold and staff rude but a lovely view never came")
	review := func() string {
		text := ""
		for range 3 + random.IntN(40) {
			text += words[random.IntN(len(words))] + " "
		}
		value, _ := json.Marshal(map[string]any{"id": random.Uint32(), "text": text})
		return string(value)
	}
	for _, compression := range []compress.Compression{
		compress.None, compress.Gzip, compress.Snappy, compress.Lz4, compress.Zstd,
	} {
		var content []byte
		var first int64
		var erased []int64
		for _, size := range []int{1, 1, 2, 3, 5, 10, 30, 100, 1000} {
			values := make([]string, size)
			for i := range values {
				values[i] = review()
			}
			content = append(content, produced(t, compression, first, values)...)
			erased, first = append(erased, first+random.Int64N(int64(size))), first+int64(size)
		}
		content = append(content, produced(t, compress.None, first, []string{"x"})...)
		erased = append(erased, first)
		beingWritten := produced(t, compression, first+1, []string{review()})[:headerBytes+5]
		f, segment := newFolder(t, append(content, beingWritten...))

		want := lines(t, f)
		for _, offset := range erased {
			want[offset] = fmt.Sprint(offset, " ", want[offset][len(fmt.Sprint(offset))+1:][:13], " erased")
		}
		for range 2 {
			check(t, f.Erase(t.Context(), partition, erased, RubOut))
			if diff := cmp.Diff(want, lines(t, f)); diff != "" {
				t.Errorf("%s (-want +got):\n%s", compression, diff)
			}
		}
		after, err := os.ReadFile(segment)
		check(t, err)
		if len(after) != len(content)+len(beingWritten) || !bytes.HasSuffix(after, beingWritten) {
			t.Errorf("%s: the segment's batches have moved", compression)
		}
	}
}

func TestARecordAmongNearlyEqualOnesIsErasedThoughItTookAlmostNoRoom(t *testing.T) {
	for _, compression := range []compress.Compression{compress.Gzip, compress.Snappy, compress.Zstd} {
		for _, size := range []int{2, 5} {
			var values []string
			for i := range size {
				values = append(values, fmt.Sprintf(`{"id":"r%d","text":"The soup was cold."}`, i))
			}
			f, _ := newFolder(t, produced(t, compression, 0, values))
			want := slices.Delete(lines(t, f), 1, 2)
			check(t, f.Erase(t.Context(), partition, []int64{1}, RubOut))
			got := slices.DeleteFunc(lines(t, f), func(line string) bool { return strings.HasSuffix(line, "erased") })
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("%d under %s (-want +got):\n%s", size, compression, diff)
			}
		}
	}
}

func TestAnInterruptedWriteIsCompletedBeforeTheBrokerStarts(t *testing.T) {
	values := []string{"a secret that must go, and is long enough to be worth it", "b stays"}
	before := produced(t, compress.Snappy, 0, values)
	f, segment := newFolder(t, before)
	b, err := decode(slices.Clone(before))
	check(t, err)
	b.records[0].Value = nil
	after, err := b.encode([]int{0})
	check(t, err)
	file, err := os.Open(segment)
	check(t, err)
	defer file.Close()
	check(t, f.writeJournal(slot{file: file}, after))
	check(t, os.WriteFile(segment, slices.Concat(after[:headerBytes+9], before[headerBytes+9:]), 0o600))
	if f.Scan(t.Context(), partition, func(record.Record) error { return nil }) == nil {
		t.Fatal("half a batch passes for a whole one")
	}

	check(t, f.Recover(t.Context()))
	want := []string{"0 1000000000000 a ", "1 1000000000001 b b stays"}
	if diff := cmp.Diff(want, lines(t, f)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestOnlyARackOfOpinesNamesAFolder(t *testing.T) {
	odd := Folder("/home/é, b\\c=d/kafka")
	for rack, want := range map[string]Folder{
		odd.Rack(): odd, "opine:/var/lib/kafka/data": "/var/lib/kafka/data", "eu-west-1a": "", "/data": "", "opine:x": "",
	} {
		if got := FolderOf(rack); got != want {
			t.Errorf("%q names %q, want %q", rack, got, want)
		}
	}
}
