package ops

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"opine/internal/edits"
	"opine/internal/kafka"
	"opine/internal/record"
	"opine/internal/source"
	"opine/internal/source/wire"
	"opine/internal/store"
)

// Eraser removes reviews from ClickHouse, and from Kafka as far as it can. All that it does can be repeated.
type Eraser struct {
	DB     *store.DB
	Active store.Version
	// Cluster is nil if no brokers are set.
	Cluster *kafka.Cluster
	// Mapping says how the command's settings read a topic that the version has not pinned. Registry may be nil.
	Mapping  func(topic string) (source.Settings, error)
	Registry *wire.Registry
	// Patience is how long to wait for ClickHouse to remove the files that it has replaced.
	Patience time.Duration
}

// Erased is what erasing did in one topic.
type Erased struct {
	Topic string
	// Found counts the ids of which there was something, and Absent those that are barred all the same.
	Found, Absent int
	// InKafka says what was done there and what remains, a sentence each.
	InKafka []string
}

// Erase removes reviews, and bars their ids for good. Unless forced, it changes nothing if one id is unknown.
func (e Eraser) Erase(ctx context.Context, topic string, ids []string, force bool) (Erased, error) {
	if err := edits.NewMover(e.DB).Finish(ctx); err != nil {
		return Erased{}, fmt.Errorf("find the reviews' edits: %w", err)
	}
	named := sortedOnce(ids)
	stored, err := findRemains(ctx, e.DB, topic, named)
	if err != nil {
		return Erased{}, err
	}
	if ids, err = e.withLaterIDs(ctx, topic, named); err != nil {
		return Erased{}, err
	}
	former, err := e.formerIDs(ctx, topic, ids)
	if err != nil {
		return Erased{}, err
	}
	// ClickHouse is cleared even if Kafka cannot be.
	copies, kafkaErr := e.findCopies(ctx, topic, ids)
	traceless := without(named, sortedOnce(slices.Concat(stored.ids, copies.ids)))
	found := len(named) - len(traceless)
	absent, err := e.neverSeen(ctx, topic, traceless)
	if err != nil {
		return Erased{}, err
	}
	if len(absent) > 0 && !force {
		return Erased{}, fmt.Errorf("nothing was erased, because topic %s has no review with the id %s\n"+
			"Try: check the spelling and --topic, and let a worker store what was published. "+
			"--force bars an id all the same, so that no review can ever be stored under it", topic, listed("%q", absent))
	}
	if len(copies.endangered) > 0 && !force {
		return Erased{}, fmt.Errorf("nothing was erased, because another review that is not stored yet "+
			"would be taken for an erased one: %s\nTry: let a worker store what was published, and erase then. "+
			"--force goes on, and may erase that review too", listed("%s", copies.endangered))
	}
	for id, hasText := range former {
		// An id that was never used stays free, since it may also lead to another review.
		if hasText || slices.Contains(copies.ids, id) {
			ids = append(ids, id)
		}
	}
	ids = sortedOnce(ids)
	done := Erased{Topic: topic, Found: found, Absent: len(absent)}
	err = e.eraseStored(ctx, topic, ids)
	if kafkaErr == nil {
		done.InKafka, kafkaErr = e.eraseCopies(ctx, topic, ids, copies.stored)
	}
	if err == nil && kafkaErr != nil {
		err = fmt.Errorf("they are gone from ClickHouse, but not from Kafka: %w", kafkaErr)
	}
	if err != nil && !strings.Contains(err.Error(), "\nTry: ") {
		err = fmt.Errorf("%w\nTry: the same command again, which goes on from here", err)
	}
	if err != nil {
		return done, fmt.Errorf("erase reviews of topic %s: %w", topic, err)
	}
	return done, nil
}

// neverSeen returns those of some ids without a trace that were not erased before either.
func (e Eraser) neverSeen(ctx context.Context, topic string, ids []string) ([]string, error) {
	erased, err := e.DB.Erased(ctx, reviewKeys(topic, ids))
	return slices.DeleteFunc(ids, func(id string) bool { return erased[record.ReviewKey{Topic: topic, ID: id}] }), err
}

// Again repeats every erasure that the database or Kafka has a note of, and reports each topic.
// Without Kafka's notes it does what it can, and then fails, since a restore takes the database's away.
func (e Eraser) Again(ctx context.Context, report func(Erased)) error {
	erasures, err := storedErasures(ctx, e.DB)
	if err != nil {
		return err
	}
	noted, notesErr := e.readNotes(ctx)
	for topic, ids := range noted {
		erasures[topic] = append(erasures[topic], ids...)
	}
	var errs []error
	for _, topic := range slices.Sorted(maps.Keys(erasures)) {
		done, err := e.Erase(ctx, topic, erasures[topic], true)
		if err == nil {
			done.Absent = 0
			report(done)
		}
		errs = append(errs, err)
	}
	if notesErr != nil {
		cause, _, _ := strings.Cut(notesErr.Error(), "\n")
		errs = append(errs, fmt.Errorf("cannot know which reviews were erased after a backup that was restored: %s\n"+
			"Try: --brokers, with a login that may read topic %s; or name those ids to opine erase", cause, notesTopic))
	}
	return errors.Join(errs...)
}

// without returns the ids that a sorted list lacks.
func without(ids, sorted []string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
		_, has := slices.BinarySearch(sorted, id)
		return has
	})
}

// listed spells the first few items, and counts the rest.
func listed(format string, items []string) string {
	const most = 20
	var spelt []string
	for _, item := range items[:min(len(items), most)] {
		spelt = append(spelt, fmt.Sprintf(format, item))
	}
	if len(items) > most {
		spelt = append(spelt, fmt.Sprintf("and %d more", len(items)-most))
	}
	return strings.Join(spelt, ", ")
}
