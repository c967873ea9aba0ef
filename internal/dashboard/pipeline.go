package dashboard

import (
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"opine/internal/insight"
	"opine/internal/kafka"
	"opine/internal/ops"
	"opine/internal/store"
	"opine/internal/versions"
)

const (
	// rateWindow is for how long the rates are measured.
	rateWindow = time.Second
	// kafkaTimeout is how long Kafka may take before the page does without the lag.
	kafkaTimeout = 8 * time.Second
	lettersShown = 100
)

type pipelineStatus struct {
	ops.Status
	Kafka string `json:"kafka" enum:"reached,unreachable,not_set" doc:"Lag and rates mean nothing unless it was reached"`
}

type newerModel struct {
	Name string `json:"newer_model" doc:"The built-in model if it is newer than the active one, and otherwise empty"`
}

type unreadReviews struct {
	Why string `json:"why" doc:"A sentence if they are many, and otherwise empty"`
}

type deadLetter struct {
	Position   string    `json:"position" doc:"As opine dlq takes it"`
	ReviewID   string    `json:"review_id"`
	ReceivedAt time.Time `json:"received_at"`
	Reason     string    `json:"reason"`
}

func (a api) pipeline() {
	route(a, "GET /api/status", "The active version's lag, rates and incidents", a.status)
	route(a, "GET /api/workers", "The workers that are alive",
		func(ctx context.Context, _ *struct{}) (store.Workers, error) { return a.db.Workers(ctx) })
	route(a, "GET /api/dead-letters", "The active version's first 100 dead letters", a.deadLetters)
	route(a, "GET /api/newer-model", "Whether opine replay --model builtin --promote would bring a newer model",
		a.newerModel)
	route(a, "GET /api/unread", "Whether opine replay --model multilingual --promote would read many more reviews",
		func(ctx context.Context, _ *struct{}) (unreadReviews, error) {
			why, err := insight.New(a.db).Unread(ctx, "")
			return unreadReviews{why}, err
		})
	route(a, "GET /api/versions", "The versions, with the progress of replays",
		func(ctx context.Context, _ *struct{}) ([]versions.Listed, error) {
			return versions.List(ctx, a.db)
		})
}

func (a api) status(ctx context.Context, _ *struct{}) (s pipelineStatus, _ error) {
	version, err := a.db.ActiveVersion(ctx)
	if err != nil {
		return s, err
	}
	s.Kafka = "not_set"
	if a.config.Kafka != nil {
		s.Status, err = a.statusWithLag(ctx, version.ID)
		if err == nil {
			s.Kafka = "reached"
			return s, nil
		}
		a.log.Warn("cannot read the lag", zap.Error(err))
		s.Kafka = "unreachable"
	}
	s.Status, err = ops.ReadStatus(ctx, a.db, version.ID, nil, 0)
	return s, err
}

func (a api) statusWithLag(ctx context.Context, version string) (ops.Status, error) {
	ctx, cancel := context.WithTimeout(ctx, kafkaTimeout)
	defer cancel()
	topics, err := ops.TopicsRead(ctx, a.db, version)
	if err != nil {
		return ops.Status{}, err
	}
	var clients []*kafka.Client
	for _, topic := range topics {
		client, err := a.config.Kafka(topic)
		if err != nil {
			return ops.Status{}, err
		}
		defer client.Close()
		clients = append(clients, client)
	}
	return ops.ReadStatus(ctx, a.db, version, clients, rateWindow)
}

func (a api) newerModel(ctx context.Context, _ *struct{}) (newerModel, error) {
	version, err := a.db.ActiveVersion(ctx)
	if err != nil {
		return newerModel{}, err
	}
	name, err := versions.NewerBuiltin(ctx, a.db, version)
	return newerModel{Name: name}, err
}

func (a api) deadLetters(ctx context.Context, _ *struct{}) ([]deadLetter, error) {
	version, err := a.db.ActiveVersion(ctx)
	if err != nil {
		return nil, err
	}
	letters, enough := []deadLetter{}, errors.New("enough")
	err = ops.Letters{Version: version.ID}.Each(ctx, a.db, func(page []ops.Letter) error {
		for _, l := range page[:min(len(page), lettersShown)] {
			letters = append(letters, deadLetter{l.Name(), l.ReviewKey.ID, l.Time, l.Reason})
		}
		return enough
	})
	if errors.Is(err, enough) {
		err = nil
	}
	return letters, err
}
