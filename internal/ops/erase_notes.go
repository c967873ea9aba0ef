package ops

import (
	"context"
	"errors"
	"math"
	"slices"

	"opine/internal/kafka"
	"opine/internal/record"
)

// notesTopic has a record for each erased id, so that erasures outlast a restore of ClickHouse.
// Its key is the id, and its value the review's topic. Every database on the cluster shares it.
const notesTopic = "opine-erasures"

const databaseHeader = "opine-database"

var errNoBrokers = errors.New("--brokers is not set, and opine local is not running")

// readNotes returns the ids that were erased from this database, by topic and in order.
func (e Eraser) readNotes(ctx context.Context) (map[string][]string, error) {
	if e.Cluster == nil {
		return nil, errNoBrokers
	}
	client := kafka.New(*e.Cluster, notesTopic)
	defer client.Close()
	batches, err := client.First(ctx, math.MaxInt)
	if errors.Is(err, kafka.ErrNoTopic) {
		return nil, nil
	}
	noted := map[string][]string{}
	for _, batch := range batches {
		for _, note := range batch.Records {
			if header(note, databaseHeader) == e.Active.Database() {
				noted[string(note.Value)] = append(noted[string(note.Value)], string(note.Key))
			}
		}
	}
	for _, ids := range noted {
		slices.Sort(ids)
	}
	return noted, err
}

// note adds the ids that have no note yet.
func (e Eraser) note(ctx context.Context, topic string, ids []string) error {
	noted, err := e.readNotes(ctx)
	if err != nil {
		return err
	}
	var notes []record.Record
	for _, id := range without(ids, noted[topic]) {
		notes = append(notes, record.Record{
			Key: []byte(id), Value: []byte(topic),
			Headers: []record.Header{{Key: databaseHeader, Value: []byte(e.Active.Database())}},
		})
	}
	if len(notes) == 0 {
		return nil
	}
	client := kafka.New(*e.Cluster, notesTopic)
	defer client.Close()
	if err := client.EnsureLasting(ctx); err != nil {
		return err
	}
	return client.Produce(ctx, notes)
}

// header returns the value of a record's last header of a name, or "".
func header(r record.Record, name string) string {
	for _, h := range slices.Backward(r.Headers) {
		if h.Key == name {
			return string(h.Value)
		}
	}
	return ""
}
