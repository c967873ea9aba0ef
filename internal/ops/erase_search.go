package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"opine/internal/kafka/disk"
	"opine/internal/record"
	"opine/internal/source"
	"opine/internal/source/wire"
	"opine/sink"
)

// search reads the files of opine's own broker, for the records, results and dead letters of some reviews.
type search struct {
	*copies
	topic string
	// wanted are the reviews' ids, in order.
	wanted []string
	// spare are the ids of reviews whose messages have the id of another.
	spare []string
	// mappings has one for each topic that the reviews came from.
	mappings map[string]mappings
	// witnesses are records whose ids are known. A mapping that gives none of them its id is the wrong one,
	// and could take other reviews for the wanted ones.
	witnesses map[record.Position]string
}

// mappings are a topic's, with and without its conditions. An event that is skipped, such as a review that
// awaits moderation, can hold the same text.
type mappings struct{ whole, unconditional *source.Mapping }

func newMappings(settings source.Settings, registry *wire.Registry) (m mappings, err error) {
	if m.whole, err = source.NewMapping(settings, registry); err != nil {
		return m, err
	}
	settings.OnlyIf, settings.SkipIf = nil, nil
	m.unconditional, err = source.NewMapping(settings, registry)
	return m, err
}

// idOf returns the id by which erasing knows a record, as for [record.DeadLetter.ErasureKeys], or "".
func (m mappings) idOf(ctx context.Context, r record.Record, spare []string) (string, error) {
	message, err := m.whole.Read(ctx, r)
	if message.Skipped {
		if message, err = m.unconditional.Read(ctx, r); err != nil && !errors.Is(err, wire.ErrOutage) {
			return "", nil
		}
	}
	switch {
	case errors.Is(err, wire.ErrOutage):
		return "", err
	case err != nil:
		return cmp.Or(message.ID, string(r.Key)), nil
	}
	return storedID(message, spare), nil
}

var errOtherTopic = errors.New("opine does not write this topic")

func (s *search) run(ctx context.Context) error {
	partitions, err := s.folder.Partitions()
	if err != nil {
		return err
	}
	s.records = map[place][]int64{}
	agreeing, differing := map[string]bool{}, map[string]bool{}
	for _, partition := range partitions {
		m, read := s.mappings[partition.Topic]
		searched := read || slices.Contains(s.outputs, partition.Topic)
		err := s.folder.Scan(ctx, partition, func(r record.Record) error {
			if !read {
				// Nothing lists the dead letter topics, so a partition's first record tells.
				if searched = searched || header(r, sink.TopicHeader) != ""; !searched {
					return errOtherTopic
				}
				return s.visitWritten(ctx, r)
			}
			if want, known := s.witnesses[r.Position]; known && want != r.Name() && !r.RubbedOut() {
				id, _ := m.idOf(ctx, r, []string{want}) // An outage ends the search just below.
				// A published review may be stored under another id than its message has, which is its key.
				published := header(r, record.OriginHeader) != "" && id == string(r.Key)
				agreeing[partition.Topic] = agreeing[partition.Topic] || id == want || published
				differing[partition.Topic] = true
			}
			return s.visit(ctx, r, r.Position)
		})
		if searched && err != nil {
			return err
		}
	}
	for topic := range differing {
		if !agreeing[topic] {
			return fmt.Errorf("these settings do not find the stored reviews' ids in topic %s\n"+
				"Try: the same command with the --config, or the --map and --schema-registry, of opine run", topic)
		}
	}
	s.ids = sortedOnce(s.ids)
	return ctx.Err()
}

// visit looks at a record of the reviews' topic, which lies there or was copied to another place.
func (s *search) visit(ctx context.Context, r record.Record, lies record.Position) error {
	id := r.Name()
	if r.RubbedOut() || r.Value == nil && !s.wants(id) { // A tombstone has no text.
		return nil
	}
	if m, read := s.mappings[r.Partition.Topic]; read && !s.wants(id) {
		var err error
		if id, err = m.idOf(ctx, r, s.spare); err != nil {
			return err
		}
	}
	hasBytes := r.Size() > record.Record{}.Size()
	if hasBytes && (s.wants(id) || s.stored[r.Position]) {
		s.add(id, lies, disk.RubOut)
	}
	return nil
}

// visitWritten looks at a result, or at the copy of a dead letter.
func (s *search) visitWritten(ctx context.Context, r record.Record) error {
	from := header(r, sink.TopicHeader)
	partition, partitionErr := strconv.ParseInt(header(r, sink.PartitionHeader), 10, 32)
	offset, offsetErr := strconv.ParseInt(header(r, sink.OffsetHeader), 10, 64)
	switch isLetter := partitionErr == nil && offsetErr == nil; {
	case isLetter && slices.Contains(s.sources, from):
		lies := r.Position
		r.Position = record.Position{Partition: record.Partition{Topic: from, ID: int32(partition)}, Offset: offset}
		return s.visit(ctx, r, lies)
	case !isLetter && from == s.topic && r.Value != nil && s.wants(string(r.Key)):
		s.add(string(r.Key), r.Position, disk.Tombstone)
	}
	return nil
}

func (s *search) wants(id string) bool {
	_, wanted := slices.BinarySearch(s.wanted, id)
	return wanted
}

func (s *search) add(id string, at record.Position, edit disk.Edit) {
	where := place{at.Partition, edit}
	s.records[where] = append(s.records[where], at.Offset)
	if s.wants(id) {
		s.ids = append(s.ids, id)
	}
}
