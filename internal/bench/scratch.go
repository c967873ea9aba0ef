package bench

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"

	"go.uber.org/zap"

	"opine/infer"
	"opine/internal/kafka"
	"opine/internal/pipeline"
	"opine/internal/record"
	"opine/internal/source"
	"opine/internal/store"
)

// scratch is the topic and the database of the stages that need servers.
type scratch struct {
	*bench
	// published counts the reviews, and so says which of the sample is next.
	published int
	created   bool
}

func (s *scratch) create(ctx context.Context, bundle *infer.Bundle) (err error) {
	if err := s.DB.Reach(ctx); err != nil {
		return err
	}
	if err := s.Topic.EnsureTopic(ctx, s.Partitions); err != nil {
		return err
	}
	s.created = true
	if _, err := s.DB.Migrate(ctx); err != nil {
		return err
	}
	s.Pipeline.Topics = []pipeline.Topic{{Client: s.Topic, Mapping: &source.Mapping{}}}
	s.Pipeline.Version, err = s.DB.RegisterFirst(ctx, store.Version{Bundle: bundle.ID(), Model: bundle.Name()}, nil)
	return err
}

// remove also works after an interrupt.
func (s *scratch) remove(ctx context.Context) error {
	if !s.created {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	_, groupErr := s.Topic.DeleteGroup(ctx, s.Pipeline.Version.Group(s.Pipeline.GroupPrefix))
	err := errors.Join(groupErr, s.Topic.DeleteTopic(ctx), s.DB.Drop(ctx))
	if err != nil {
		return fmt.Errorf("remove topic %s and database %s: %w\nTry: remove them by hand",
			s.Topic.Topic(), s.DB.Name(), err)
	}
	return nil
}

// load is an amount of work.
type load struct{ reviews, sentences int }

func ofSentences(n float64) load { return load{sentences: int(math.Ceil(n))} }

func (l load) covers(other load) bool {
	return l.reviews >= other.reviews && l.sentences >= other.sentences
}

// publish repeats the sample under fresh ids, until it has sent at least some load.
func (s *scratch) publish(ctx context.Context, least load) (sent load, _ error) {
	for !sent.covers(least) {
		var records []record.Record
		for size := 0; size < kafka.ProduceBytes && !sent.covers(least); s.published++ {
			i := s.published % len(s.reviews)
			review := s.reviews[i]
			review.ID = rand.Text()
			value, err := json.Marshal(&review)
			if err != nil {
				return sent, err
			}
			records, size = append(records, record.Record{Key: []byte(review.ID), Value: value}), size+len(value)
			sent.reviews, sent.sentences = sent.reviews+1, sent.sentences+s.sentences[i]
		}
		if err := s.Topic.Produce(ctx, records); err != nil {
			return sent, err
		}
	}
	return sent, nil
}

// work runs a worker until task returns and all that it fetched is stored.
func (s *scratch) work(
	ctx context.Context, fetched, stored func(record.Batch), task func(context.Context) error,
) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	config, failure := s.Pipeline, error(nil)
	config.Fetched, config.Stored = fetched, func(batch record.Batch) {
		if len(batch.DeadLetters) > 0 {
			failure = fmt.Errorf("a review could not be scored: %s", batch.DeadLetters[0].Reason)
		}
		for _, incident := range batch.Incidents {
			if incident.Type == record.Paused { // The backlog would never end.
				failure = fmt.Errorf("a worker would pause at these reviews: %s", incident.Detail)
				stop()
			}
		}
		stored(batch)
	}
	err := pipeline.New(config, s.DB, s.scorer,
		s.Log.WithOptions(zap.IncreaseLevel(max(zap.WarnLevel, s.Log.Level())))).RunDuring(ctx, task)
	return cmp.Or(failure, err)
}
