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
	"opine/internal/store"
	"opine/schemas"
	"opine/sink"
)

// search reads the files of opine's own broker, for the records, results and dead letters of some reviews.
type search struct {
	*copies
	topic string
	// wanted are the reviews' ids, in order.
	wanted []string
	// suspects are the messages that may be theirs. A message's id does not say which review it is stored as.
	suspects []suspect
	// mappings has one for each topic that the reviews came from.
	mappings map[string]mappings
	// witnesses are records whose ids are known. A mapping that gives none of them its id is the wrong one,
	// and could take other reviews for the wanted ones.
	witnesses map[record.Position]string
}

// suspect is a message, and where it or its copy lies.
type suspect struct {
	record.Row
	lies record.Position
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

// rowOf reads a record as a worker does. One that fails may have its key as its id, as for
// [record.DeadLetter.ErasureKeys].
func (m mappings) rowOf(ctx context.Context, r record.Record) (record.Row, error) {
	row := record.Row{Position: r.Position, ReceivedAt: r.Time}
	message, err := m.whole.Read(ctx, r)
	if message.Skipped {
		if message, err = m.unconditional.Read(ctx, r); err != nil && !errors.Is(err, wire.ErrOutage) {
			return row, nil
		}
	}
	if errors.Is(err, wire.ErrOutage) {
		return row, err
	}
	row.Result.Review, row.Body, row.Origin = message.Review, message.Text, message.Origin
	if err != nil {
		row.Result.ID, row.Result.Status = cmp.Or(message.ID, string(r.Key)), schemas.Failed
	}
	return row, nil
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
		var watermark int64
		err := s.folder.Scan(ctx, partition, func(r record.Record) error {
			watermark = max(watermark, r.Time.UnixMilli())
			if !read {
				// Nothing lists the dead letter topics, so a partition's first record tells.
				if searched = searched || header(r, sink.TopicHeader) != ""; !searched {
					return errOtherTopic
				}
				return s.visitWritten(ctx, r, watermark)
			}
			if want, known := s.witnesses[r.Position]; known && want != r.Name() && !r.RubbedOut() {
				row, _ := m.rowOf(ctx, r) // An outage ends the search just below.
				// A published review may be stored under another id than its message has, which is its key.
				published := header(r, record.OriginHeader) != "" && row.Result.ID == string(r.Key)
				agreeing[partition.Topic] = agreeing[partition.Topic] || published ||
					slices.Contains(row.PossibleIDs(), want)
				differing[partition.Topic] = true
			}
			return s.visit(ctx, r, r.Position, watermark)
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
	return ctx.Err()
}

// visit looks at a record of the reviews' topic, which lies there or was copied to another place.
func (s *search) visit(ctx context.Context, r record.Record, lies record.Position, watermark int64) error {
	hasBytes := r.Size() > record.Record{}.Size()
	m, read := s.mappings[r.Partition.Topic]
	switch {
	case !hasBytes || r.RubbedOut():
		return nil
	case s.wants(r.Name()), !read && s.stored[r.Position]:
		s.add(lies, disk.RubOut, r.Name())
		return nil
	case !read || r.Value == nil: // A tombstone has no text.
		return nil
	}
	row, err := m.rowOf(ctx, r)
	if err == nil && (s.stored[r.Position] || slices.ContainsFunc(row.PossibleIDs(), s.wants)) {
		if row.Watermark = watermark; r.Partition.Topic != s.topic {
			row.BackfillOf = s.topic
		}
		s.suspects = append(s.suspects, suspect{row, lies})
	}
	return err
}

// judge takes those suspects that belong to the wanted reviews, by the rule that workers store them by.
func (s *search) judge(ctx context.Context, db *store.DB, version store.Version) error {
	slices.SortStableFunc(s.suspects, func(a, b suspect) int { return a.Compare(b.Position) })
	rows := make([]record.Row, len(s.suspects))
	for i, suspect := range s.suspects {
		rows[i] = suspect.Row
	}
	known, err := sink.LookUp(ctx, db, version, rows)
	if err != nil {
		return fmt.Errorf("look up the reviews that share these ids: %w", err)
	}
	undos, err := db.Undos(ctx)
	if err != nil {
		return err
	}
	owners, wanted := known.Owners(rows), map[string]bool{}
	for _, review := range reviewKeys(s.topic, s.wanted) {
		wanted[known.Follow(review)] = true // A message that no worker has read may move it.
	}
	for i, owner := range owners {
		at := record.Position{Partition: rows[i].Partition, Offset: rows[i].Offset}
		switch {
		case wanted[owner.ID], s.stored[at] && !owner.Current:
			s.stored[at] = true // Once its review is erased, less tells whose it is.
			s.add(s.suspects[i].lies, disk.RubOut, owner.ID, rows[i].Result.ID)
		case owner.Unstored && !undos.Has(rows[i].Origin.ImportID()):
			s.endangered = append(s.endangered, at.Name())
		}
	}
	s.ids = sortedOnce(s.ids)
	return nil
}

// visitWritten looks at a result, or at the copy of a dead letter.
func (s *search) visitWritten(ctx context.Context, r record.Record, watermark int64) error {
	from := header(r, sink.TopicHeader)
	partition, partitionErr := strconv.ParseInt(header(r, sink.PartitionHeader), 10, 32)
	offset, offsetErr := strconv.ParseInt(header(r, sink.OffsetHeader), 10, 64)
	switch isLetter := partitionErr == nil && offsetErr == nil; {
	case isLetter && slices.Contains(s.sources, from):
		lies := r.Position
		r.Position = record.Position{Partition: record.Partition{Topic: from, ID: int32(partition)}, Offset: offset}
		return s.visit(ctx, r, lies, watermark)
	case !isLetter && from == s.topic && r.Value != nil && s.wants(string(r.Key)):
		s.add(r.Position, disk.Tombstone, string(r.Key))
	}
	return nil
}

func (s *search) wants(id string) bool {
	_, wanted := slices.BinarySearch(s.wanted, id)
	return wanted
}

// add takes a record, and notes those of its ids that are wanted.
func (s *search) add(at record.Position, edit disk.Edit, ids ...string) {
	where := place{at.Partition, edit}
	s.records[where] = append(s.records[where], at.Offset)
	for _, id := range ids {
		if s.wants(id) {
			s.ids = append(s.ids, id)
		}
	}
}
