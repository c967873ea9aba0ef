package pipeline

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"opine/internal/kafka"
	"opine/internal/record"
	"opine/internal/source"
	"opine/internal/source/wire"
	"opine/internal/testenv"
)

func TestARecordThatWasNotReadWholeIsADeadLetterAndAnOutageNamesItsRecord(t *testing.T) {
	server := testenv.NewRegistry(t)
	registry, err := wire.NewRegistry(server.URL, "")
	testenv.Check(t, err)
	mapping, err := source.NewMapping(source.Settings{}, registry)
	testenv.Check(t, err)
	topics := []Topic{{Client: kafka.New(kafka.Cluster{}, "t"), Mapping: mapping}}
	d := newDecoder(topics, nil, func(time.Duration) {}, zap.NewNop())
	at := record.Position{Partition: record.Partition{Topic: "t"}, Offset: 7}

	batch := record.Batch{Partition: at.Partition, Records: []record.Record{
		{Position: at, Value: []byte(`{"id": "a", "text": "Good."}`), Refusal: "its headers are too large"},
	}}
	testenv.Check(t, d.decode(t.Context(), &batch))
	if len(batch.DeadLetters) != 1 || batch.DeadLetters[0].Reason != "its headers are too large" ||
		len(unscoredReviews(batch)) != 0 {
		t.Errorf("got %+v", batch)
	}

	server.FailWith.Store(http.StatusInternalServerError)
	batch.Records = []record.Record{{Position: at, Value: []byte{0, 0, 0, 0, 9}}}
	if _, err := d.read(t.Context(), batch, nil); err == nil || !strings.Contains(err.Error(), "t-0@7: get schema 9") {
		t.Errorf("got %v", err)
	}
}
