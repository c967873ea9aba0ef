package ops

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/kafka"
	"opine/internal/kafka/disk"
	"opine/internal/record"
	"opine/internal/versions"
	"opine/sink"
)

var (
	//go:embed sql/select_positions.sql
	selectPositions string
	//go:embed sql/select_witnesses.sql
	selectWitnesses string
	//go:embed sql/select_outputs.sql
	selectOutputs string
)

// copies is what Kafka has of some reviews of one topic.
type copies struct {
	// stored are the positions that ClickHouse has for them, or that a search has found, without watermarks.
	stored map[record.Position]bool
	// sources are the topic and its backfills, and outputs the topics that have had its results.
	sources, outputs []string
	// folder is empty unless the broker is opine's own. Only then are the fields below it filled in.
	folder disk.Folder
	// records are those to edit, and ids the reviews that they belong to.
	records map[place][]int64
	ids     []string
	// endangered names the records of other reviews that only these, while they are stored, tell apart.
	endangered []string
}

// place is a partition, with what becomes of an erased record there.
type place struct {
	record.Partition
	edit disk.Edit
}

func (c copies) count() (records int) {
	for _, offsets := range c.records {
		records += len(offsets)
	}
	return records
}

// findCopies changes nothing.
func (e Eraser) findCopies(ctx context.Context, topic string, ids []string) (copies, error) {
	stored := map[record.Position]bool{}
	err := e.DB.Each(withRoomForIDs(ctx), selectPositions, []any{
		clickhouse.Named("version", e.Active.ID), clickhouse.Named("topic", topic), clickhouse.Named("ids", ids),
	}, func(rows driver.Rows) error {
		var p record.Position
		err := rows.Scan(&p.Partition.Topic, &p.Partition.ID, &p.Offset)
		stored[p] = true
		return err
	})
	if err != nil {
		return copies{}, fmt.Errorf("look up the reviews' records: %w", err)
	}
	return e.searchKafka(ctx, topic, ids, stored)
}

func (e Eraser) searchKafka(
	ctx context.Context, topic string, ids []string, stored map[record.Position]bool,
) (copies, error) {
	c := copies{stored: stored, sources: []string{topic}}
	witnesses := map[record.Position]string{}
	err := e.DB.Each(ctx, selectWitnesses,
		[]any{clickhouse.Named("version", e.Active.ID), clickhouse.Named("topic", topic)},
		func(rows driver.Rows) error {
			var p record.Position
			var id string
			err := rows.Scan(&p.Partition.Topic, &p.Partition.ID, &p.Offset, &id)
			witnesses[p], c.sources = id, append(c.sources, p.Partition.Topic)
			return err
		})
	if err != nil {
		return c, fmt.Errorf("look up the topics: %w", err)
	}
	pins, err := versions.ReadPins(ctx, e.DB, e.Active.ID)
	for name, pin := range pins.Topics {
		if pin.BackfillOf == topic {
			c.sources = append(c.sources, name)
		}
	}
	for p := range stored {
		c.sources = append(c.sources, p.Partition.Topic)
	}
	c.sources = sortedOnce(c.sources)
	if err == nil {
		err = e.DB.QueryRow(ctx, selectOutputs, clickhouse.Named("topics", c.sources)).Scan(&c.outputs)
	}
	if err != nil {
		return c, fmt.Errorf("look up the topics: %w", err)
	}
	if e.Cluster == nil {
		return c, nil
	}
	former, err := e.formerIDs(ctx, topic, ids)
	if err != nil {
		return c, err
	}
	s := search{
		topic: topic, wanted: sortedOnce(slices.AppendSeq(slices.Clone(ids), maps.Keys(former))),
		copies: &c, witnesses: witnesses, mappings: map[string]mappings{},
	}
	for _, name := range slices.Concat(c.sources, c.outputs) {
		if err := e.addTopic(ctx, &s, name, pins); err != nil {
			return c, err
		}
	}
	if c.folder == "" {
		return c, nil
	}
	if err = s.run(ctx); err == nil {
		err = s.judge(ctx, e.DB, e.Active)
	}
	return c, err
}

// addTopic lets a search read a source or an output, unless that has been deleted.
func (e Eraser) addTopic(ctx context.Context, s *search, name string, pins versions.Pins) error {
	client := kafka.New(*e.Cluster, name)
	defer client.Close()
	live, err := client.Identity(ctx)
	if errors.Is(err, kafka.ErrNoTopic) {
		return nil
	}
	if err != nil {
		return err
	}
	known, _, err := e.DB.Ledger(e.Active.ID).TopicID(ctx, name)
	if err != nil {
		return err
	}
	if known != "" && live.ID != "" && known != live.ID {
		return fmt.Errorf("topic %s of these brokers is not the one that database %s has read\n"+
			"Try: the --brokers of opine run", name, e.DB.Name())
	}
	if s.folder, err = ownFolder(ctx, client); err != nil || s.folder == "" || !slices.Contains(s.sources, name) {
		return err
	}
	pin, pinned := pins.Topics[name]
	if !pinned {
		pin.Mapping, err = e.Mapping(name)
	}
	if err == nil {
		s.mappings[name], err = newMappings(pin.Mapping, e.Registry)
	}
	return err
}

var errFilesElsewhere = errors.New("the broker is opine's own, but its files are not on this machine")

// ownFolder returns the folder that holds a client's topic, or "" if the broker is not opine's own.
func ownFolder(ctx context.Context, client *kafka.Client) (disk.Folder, error) {
	rack, err := client.Rack(ctx)
	folder := disk.FolderOf(rack)
	if folder == "" {
		return "", err
	}
	identity, err := client.Identity(ctx)
	if err == nil && !folder.Holds(client.Topic(), identity.ID) {
		err = fmt.Errorf("%w\nTry: run this as the user of opine local, or with docker compose run --rm pipeline",
			errFilesElsewhere)
	}
	return folder, err
}

// RubOut erases some records of a client's topic, if the broker is opine's own.
func RubOut(ctx context.Context, client *kafka.Client, partition record.Partition, offsets []int64) error {
	folder, err := ownFolder(ctx, client)
	if err != nil || folder == "" {
		return err
	}
	return folder.Erase(ctx, partition, offsets, disk.RubOut)
}

// eraseCopies says what it did, and what remains. It searches anew, since workers may have published
// results until the ids were barred.
func (e Eraser) eraseCopies(
	ctx context.Context, topic string, ids []string, stored map[record.Position]bool,
) (said []string, _ error) {
	c, err := e.searchKafka(ctx, topic, ids, stored)
	if err != nil {
		return nil, err
	}
	if e.Cluster == nil {
		return []string{fmt.Sprintf("Kafka was left as it is, because %s. The text remains in %s, "+
			"and in any dead letter topic. To deal with those, run opine erase --again with --brokers.",
			errNoBrokers, listed("topic %s", slices.Concat(c.sources, c.outputs)))}, nil
	}
	if err := e.note(ctx, topic, ids); kafka.Refused(err) {
		said = append(said, "The login may not keep a note in topic "+notesTopic+
			", so after a restore, opine erase --again cannot know these ids: keep a list of them.")
	} else if err != nil {
		return said, err
	}
	var errs []error
	for place, offsets := range c.records {
		errs = append(errs, c.folder.Erase(ctx, place.Partition, offsets, place.edit))
	}
	for _, output := range c.outputs {
		errs = append(errs, e.sendTombstones(ctx, output, topic, ids))
	}
	if err := errors.Join(errs...); err != nil {
		return said, err
	}
	if len(c.outputs) > 0 {
		said = append(said, fmt.Sprintf("Sent a tombstone for each id to %s.", listed("topic %s", c.outputs)))
	}
	if c.folder != "" {
		return append(said, fmt.Sprintf("Records overwritten in opine's own Kafka: %d. None is left.", c.count())), nil
	}
	return append(said, e.describeRemains(ctx, c)...), nil
}

func (e Eraser) sendTombstones(ctx context.Context, output, topic string, ids []string) error {
	client := kafka.New(*e.Cluster, output)
	defer client.Close()
	if _, err := client.Leaders(ctx); errors.Is(err, kafka.ErrNoTopic) {
		return nil
	}
	tombstones := make([]record.Record, len(ids))
	for i, id := range ids {
		tombstones[i] = sink.Tombstone(e.Active.ID, record.ReviewKey{Topic: topic, ID: id})
	}
	return client.Produce(ctx, tombstones)
}

// describeRemains is for a cluster that is not opine's own.
func (e Eraser) describeRemains(ctx context.Context, c copies) []string {
	said := []string{"Kafka is not opine's own, so opine cannot remove records from it. These remain:"}
	for _, topic := range c.sources {
		var names []string
		for _, p := range slices.SortedFunc(maps.Keys(c.stored), comparePositions) {
			if p.Partition.Topic == topic {
				names = append(names, p.Name())
			}
		}
		what := "every record of these reviews"
		if len(names) > 0 {
			what = listed("%s", names) + ", and any other record of these reviews"
		}
		said = append(said, fmt.Sprintf("  In topic %s: %s. %s", topic, what, e.lifetime(ctx, topic)))
	}
	for _, topic := range c.outputs {
		said = append(said, fmt.Sprintf("  In topic %s: their earlier results. %s", topic, e.lifetime(ctx, topic)))
	}
	return append(said, "  In the workers' --dead-letter-topic, if they have one: any of those records that failed.")
}

// lifetime says in a sentence when Kafka removes a topic's records.
func (e Eraser) lifetime(ctx context.Context, topic string) string {
	client := kafka.New(*e.Cluster, topic)
	defer client.Close()
	if _, err := client.Leaders(ctx); errors.Is(err, kafka.ErrNoTopic) {
		return "These brokers have no such topic."
	}
	retention, err := client.Retention(ctx)
	switch {
	case err != nil:
		return "Its retention cannot be read with this login."
	case retention.Compacted:
		return "Compaction removes a record some time after a tombstone with its key."
	case retention.Age > 0:
		return "Kafka removes a record once it is over " + span(retention.Age) + " old."
	case retention.Bytes > 0:
		return fmt.Sprintf("Kafka removes a record once %d bytes follow it in its partition.", retention.Bytes)
	}
	return "Kafka keeps them for ever, unless you delete them."
}

func comparePositions(a, b record.Position) int {
	if a.Partition != b.Partition {
		return a.Partition.Compare(b.Partition)
	}
	return int(a.Offset - b.Offset)
}
