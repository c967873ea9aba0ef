package pipeline

import (
	"hash/crc32"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"opine/internal/kafka"
	"opine/internal/record"
	"opine/internal/source"
	"opine/internal/source/export"
	"opine/internal/store"
	"opine/internal/testenv"
	"opine/schemas"
	"opine/sink"
)

// topicLog is what a topic of three partitions holds, in the order of sending.
type topicLog struct {
	name      string
	settings  source.Settings
	compacted bool
	// now is the time of the next record, and moves on with each.
	now     time.Time
	records []record.Record
}

func (l *topicLog) add(r record.Record) {
	l.now = l.now.Add(time.Millisecond)
	r.Position = record.Position{
		Partition: record.Partition{Topic: l.name, ID: int32(crc32.ChecksumIEEE(r.Key) % 3)},
		Offset:    int64(len(l.records)), Watermark: l.now.UnixMilli(),
	}
	r.Time, r.Compacted = l.now, l.compacted
	l.records = append(l.records, r)
}

// send takes records written as "key => value". Without a value it is a tombstone.
func (l *topicLog) send(lines ...string) {
	for _, line := range lines {
		key, value, hasValue := strings.Cut(line, " => ")
		r := record.Record{Key: []byte(key)}
		if hasValue {
			r.Value = []byte(value)
		}
		l.add(r)
	}
}

// exported returns the records that opine publish sends for a file.
func exported(t *testing.T, content string, options export.Options) (records []record.Record) {
	t.Helper()
	file, err := export.Open(t.Context(), "-", strings.NewReader(content), options)
	testenv.Check(t, err)
	defer file.Close()
	for row, err := range file.Rows() {
		testenv.Check(t, err)
		testenv.Check(t, row.Err)
		r, err := row.Record()
		testenv.Check(t, err)
		records = append(records, r)
	}
	return records
}

// deliver decodes records of several topics and stores them in one insert, as a worker without a model would.
func deliver(t *testing.T, db *store.DB, version store.Version, logs []*topicLog, records []record.Record) {
	t.Helper()
	config := Config{Version: version}
	for _, l := range logs {
		mapping, err := source.NewMapping(l.settings, nil)
		testenv.Check(t, err)
		config.Topics = append(config.Topics, Topic{Client: kafka.New(kafka.Cluster{}, l.name), Mapping: mapping})
	}
	decoder := New(config, db, nil, zap.NewNop()).decoder
	in := make(chan record.Batch, len(records))
	for _, r := range records {
		batch := record.Batch{Partition: r.Partition, Records: []record.Record{r}}
		testenv.Check(t, decoder.decode(t.Context(), &batch))
		var results []schemas.Result
		for _, review := range unscoredReviews(batch) {
			results = append(results, schemas.Result{Review: review, Status: schemas.Scored})
		}
		attachResults(&batch, results)
		batch.Partition = record.Partition{} // It moves no checkpoint.
		in <- batch
	}
	close(in)
	writer := sink.New(sink.Config{Version: version, FlushInterval: time.Hour}, db, zap.NewNop())
	testenv.Check(t, writer.Run(t.Context(), in, decoder.forget))
}
