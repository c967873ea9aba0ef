package versions

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
	"go.uber.org/zap"

	"opine/internal/kafka"
	"opine/internal/pipeline"
	"opine/internal/record"
	"opine/internal/store"
)

//go:embed sql/select_first_offsets.sql
var selectFirstOffsets string

// errOutOfReach means that the topics no longer have what a version needs.
var errOutOfReach = errors.New("cannot catch up from the topics")

// chooseFilledFrom returns the version whose rows a new replay takes, or "" for the topics, and says why.
func (w Work) chooseFilledFrom(ctx context.Context, active *store.State, from string) (string, error) {
	if from == FromStored {
		return active.ID, nil
	}
	gap, err := w.findGap(ctx, active.ID, nil)
	switch {
	case err != nil:
		return "", err
	case gap != "" && from == "":
		w.Log.Warn(
			"replaying from the stored text (--from stored), which keeps the mapping that each review was read with",
			zap.String("because", gap))
		return active.ID, nil
	case gap != "":
		w.Log.Warn("a replay from the topics will lack reviews, and its promotion will need --force",
			zap.String("because", gap))
	}
	return "", nil
}

// checkResumable returns errOutOfReach unless a version can get all that the active one has.
func (w Work) checkResumable(ctx context.Context, active, v *store.State) error {
	if v.FilledFrom == active.ID {
		return nil
	}
	checkpoints, err := w.DB.Ledger(v.ID).Checkpoints(ctx)
	if err != nil || len(checkpoints) == 0 && v.FilledFrom == "" {
		// It has not begun, and chooseFilledFrom has warned of any gap.
		return err
	}
	gap := fmt.Sprintf("it was being filled from %s, which is no longer active", v.FilledFrom)
	if len(checkpoints) > 0 {
		gap, err = w.findGap(ctx, active.ID, checkpoints)
		if err != nil || gap == "" {
			return err
		}
	}
	return fmt.Errorf("version %s %w: %s", v.ID, errOutOfReach, gap)
}

// findGap says what the active version has read that cannot be read again from some checkpoints on,
// or from the start if they are nil. It is empty if the topics have it all.
func (w Work) findGap(ctx context.Context, active string, from map[record.Partition]store.Stored) (string, error) {
	ledger := w.DB.Ledger(active)
	read, err := ledger.Checkpoints(ctx)
	if err != nil {
		return "", err
	}
	first, err := w.firstOffsets(ctx, active)
	if err != nil {
		return "", err
	}
	extents := map[record.Partition]kafka.Extent{}
	for _, topic := range w.Pipeline.Topics {
		if gap, err := w.topicGap(ctx, ledger, topic, from == nil); gap != "" || err != nil {
			return gap, err
		}
		ofTopic, err := topic.Client.Extents(ctx)
		if err != nil {
			return "", err
		}
		maps.Copy(extents, ofTopic)
	}
	for _, partition := range slices.SortedFunc(maps.Keys(first), record.Partition.Compare) {
		needed := max(first[partition], from[partition].Next)
		extent, named := extents[partition]
		switch {
		case needed >= read[partition].Next:
		case !named && from == nil:
			return fmt.Sprintf("reviews came from %s, which is not among the topics to read", partition), nil
		case extent.Start > needed:
			return fmt.Sprintf("Kafka has dropped the records of %s before offset %d", partition, extent.Start), nil
		}
	}
	return "", nil
}

// topicGap fails if the topic was created again. For a replay of the whole topic, it also says if compaction may
// have dropped change events.
func (w Work) topicGap(ctx context.Context, ledger store.Ledger, topic pipeline.Topic, whole bool) (string, error) {
	name := topic.Client.Topic()
	known, _, err := ledger.TopicID(ctx, name)
	if err != nil {
		return "", err
	}
	live, err := topic.Client.Identity(ctx)
	if err != nil {
		return "", err
	}
	if known != "" && known != live.ID && !slices.Contains(w.Pipeline.AcceptTopicIDs, live.ID) {
		return "", kafka.Replaced(name, known, live.ID)
	}
	if !whole || !topic.Mapping.Stateful() {
		return "", nil
	}
	retention, err := topic.Client.Retention(ctx)
	if retention.Compacted || kafka.Refused(err) {
		return fmt.Sprintf("compaction may have dropped change events of %s that later ones rest on", name), nil
	}
	return "", err
}

// firstOffsets returns the earliest record of each partition of which a version holds anything.
func (w Work) firstOffsets(ctx context.Context, version string) (map[record.Partition]int64, error) {
	first := map[record.Partition]int64{}
	if err := w.DB.Each(ctx, selectFirstOffsets, []any{clickhouse.Named("version", version)},
		func(rows driver.Rows) error {
			var p record.Partition
			var offset int64
			err := rows.Scan(&p.Topic, &p.ID, &offset)
			first[p] = offset
			return err
		}); err != nil {
		return nil, fmt.Errorf("find where version %s begins: %w", version, err)
	}
	return first, nil
}
