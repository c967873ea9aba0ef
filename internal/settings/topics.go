package settings

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"opine/internal/manual"
	"opine/internal/source"
	"opine/internal/source/wire"
	"opine/internal/worker"
)

// perTopic annotates the flags that a config file can also set for each topic.
const perTopic = "per-topic"

func isPerTopic(flag *pflag.Flag) bool { return flag.Annotations[perTopic] != nil }

// topicSettings say how one topic is read, and where its results go.
type topicSettings struct {
	source.Settings
	backfillOf, output string
}

// lists returns the settings of NAME=VALUE items, by flag.
func (s topicSettings) lists() map[string]pairs {
	return map[string]pairs{"map": s.Map, "only-if": s.OnlyIf, "skip-if": s.SkipIf, "delete-if": s.DeleteIf}
}

// topicFlags returns the flags of a topic's settings. Those of NAME=VALUE items are read by pairs.merge.
func topicFlags(s *topicSettings) *pflag.FlagSet {
	flags := pflag.NewFlagSet("topic", pflag.ContinueOnError)
	flags.StringSlice("map", nil,
		"where a review's field is in a record, as `FIELD=PATH`: text=review.body, id=key:review_id, "+
			"source=fixed:shop")
	flags.StringSlice("only-if", nil, "read only the records that match `PATH=VALUE[,VALUE]`, and skip the others")
	flags.StringSlice("skip-if", nil, "skip the records that match `PATH=VALUE[,VALUE]`")
	flags.StringSlice(
		"delete-if",
		nil,
		"delete a review if its record matches `PATH=VALUE[,VALUE]`; * matches all but null, 0, false and a zero date",
	)
	flags.StringVar(&s.Format, "value-format", source.FormatJSON,
		"what records hold: json, text or debezium; for Avro, Protobuf or JSON Schema, add --schema-registry")
	flags.BoolVar(&s.IDFromKey, "id-from-key", false,
		"use a record's key as the review's id, if the record has no id")
	flags.StringVar(&s.DateOrder, "date-order", "",
		"how to read dates such as 03/04/2026: dmy for the day first, mdy for the month first, or ymd")
	flags.StringVar(&s.Placeholder, "debezium-placeholder", source.DefaultPlaceholder,
		"what Debezium sends in place of an unchanged column: its unavailable.value.placeholder")
	flags.StringVar(&s.backfillOf, "backfill-of", "",
		"store these reviews as the older ones of this live `TOPIC`; where both have an id, the live one wins")
	flags.StringVar(&s.output, "output-topic", "",
		"also send each result to this `TOPIC`, keyed by id, and a tombstone for each delete")
	flags.VisitAll(func(flag *pflag.Flag) { flag.Annotations = map[string][]string{perTopic: {}} })
	return flags
}

// settingsOf lays a topic's own section over the file's top level, and flags and variables over both.
// A NAME=VALUE item replaces only the one of its name.
func (s *Settings) settingsOf(topic string, given *pflag.FlagSet) (topicSettings, error) {
	t := topicSettings{Settings: source.Settings{Map: pairs{}, OnlyIf: pairs{}, SkipIf: pairs{}, DeleteIf: pairs{}}}
	merged := t.lists()
	var errs []error
	topicFlags(&t).VisitAll(func(flag *pflag.Flag) {
		list, isList := flag.Value.(pflag.SliceValue)
		for _, values := range []section{s.file.values, s.file.topics[topic]} {
			errs = append(errs, s.file.fill(flag, values))
			if isList {
				errs = append(errs, merged[flag.Name].merge(flag.Name, list.GetSlice()), list.Replace(nil))
			}
		}
		typed := given.Lookup(flag.Name)
		switch {
		case typed == nil:
		case isList:
			errs = append(errs, merged[flag.Name].merge(flag.Name, typed.Value.(pflag.SliceValue).GetSlice()))
		case typed.Changed:
			errs = append(errs, flag.Value.Set(typed.Value.String()))
		}
	})
	if t.backfillOf == topic {
		t.backfillOf = ""
	}
	return t, cmp.Or(errs...)
}

// pairs holds values by name.
type pairs map[string][]string

// merge reads NAME=VALUE items, where an item without = is one more value of the name before it.
func (p pairs) merge(flag string, items []string) error {
	layer, name := pairs{}, ""
	for _, item := range items {
		before, value, named := strings.Cut(item, "=")
		switch {
		case !named && name != "":
			value = item
		case !named || strings.TrimSpace(before) == "":
			return fmt.Errorf("--%s takes NAME=VALUE, not %q", flag, item)
		case strings.HasSuffix(before, "!") || strings.HasPrefix(value, "="):
			return fmt.Errorf(
				"--%s takes NAME=VALUE with a single =, not %q. For \"is not\", use --only-if or --skip-if", flag, item)
		case flag == "map":
			name = source.FieldName(strings.TrimSpace(before))
		default:
			name = strings.TrimSpace(before)
		}
		layer[name] = append(layer[name], strings.TrimSpace(value))
	}
	maps.Copy(p, layer)
	return nil
}

// TopicNames returns the topics that --topic names. Unless that was typed, they are all that the file names.
func (s *Settings) TopicNames(flags *pflag.FlagSet) []string {
	var names []string
	if flags.Changed("topic") || len(s.file.topics) == 0 {
		names = SplitList(s.Topic)
	}
	if !flags.Changed("topic") || s.file.namesTopic {
		names = slices.AppendSeq(names, maps.Keys(s.file.topics))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// NamesTopics reports whether TopicNames has more to go by than the default.
func (s *Settings) NamesTopics(flags *pflag.FlagSet) bool {
	return flags.Changed("topic") || len(s.file.topics) > 0
}

// DefaultTopics makes the topic that the active version has read the default of --topic.
// If it has read several, the user must name those that go on.
func (s *Settings) DefaultTopics(read []string, flags *pflag.FlagSet) error {
	switch {
	case s.NamesTopics(flags) || len(read) == 0:
		return nil
	case len(read) > 1:
		return InvalidError{fmt.Errorf(
			"the active version reads the topics %s: name those that go on, with the --topic or --config of opine run",
			strings.Join(read, ", "))}
	}
	s.Topic = read[0]
	return nil
}

// LiveTopic returns the topic that a topic's reviews are stored under, as far as the file says.
func (s *Settings) LiveTopic(topic string) (string, error) {
	t, err := s.settingsOf(topic, &pflag.FlagSet{})
	return cmp.Or(t.backfillOf, topic), err
}

// MappingOf returns how the flags and the file say that a topic is read, whether or not --topic names it.
func (s *Settings) MappingOf(topic string, flags *pflag.FlagSet) (source.Settings, error) {
	t, err := s.settingsOf(topic, flags)
	return t.Settings, err
}

// planTopics checks the settings of each topic to read.
func (s *Settings) planTopics(flags *pflag.FlagSet, registry *wire.Registry) ([]worker.Topic, error) {
	names := s.TopicNames(flags)
	var topics []worker.Topic
	for _, name := range names {
		topic, err := s.planTopic(name, flags, registry)
		if err != nil && len(names) > 1 {
			err = fmt.Errorf("topic %s: %w", name, err)
		}
		if err != nil {
			return nil, err
		}
		topics = append(topics, topic)
	}
	return topics, nil
}

// PlainTopic returns a topic of opine's own messages, exactly as `opine run` reads one without any setting.
// A version that such a run or replay filled takes it for its own mapping.
func PlainTopic(name string) (worker.Topic, error) {
	return new(Settings).planTopic(name, new(pflag.FlagSet), nil)
}

func (s *Settings) planTopic(name string, flags *pflag.FlagSet, registry *wire.Registry) (worker.Topic, error) {
	t, err := s.settingsOf(name, flags)
	topic := worker.Topic{Name: name, BackfillOf: t.backfillOf, Output: t.output}
	if err = cmp.Or(checkTopic("a topic's name", name), err); err != nil {
		return topic, err
	}
	if t.backfillOf != "" {
		live, err := s.settingsOf(t.backfillOf, flags)
		err = cmp.Or(checkTopic("--backfill-of", t.backfillOf), err)
		_, hasOwnOutput := s.file.topics[name]["output-topic"]
		switch {
		case err != nil:
			return topic, err
		case live.backfillOf != "":
			return topic, fmt.Errorf("--backfill-of names %s, which is a backfill itself: name the live topic",
				t.backfillOf)
		case t.output != live.output && hasOwnOutput:
			return topic, errors.New("a backfill's results go where those of its live topic go: set output-topic there")
		}
		topic.Output = live.output
	}
	if topic.Output != "" {
		if err := checkTopic("--output-topic", topic.Output); err != nil {
			return topic, err
		}
	}
	topic.Mapping, err = source.NewMapping(t.Settings, registry)
	return topic, manual.See(manual.Mapping, err)
}

// checkLoops refuses a topic that would be both read and written, or get both results and dead letters.
func checkLoops(topics []worker.Topic, deadLetterTopic string) error {
	read := func(name string) bool {
		return slices.ContainsFunc(topics, func(t worker.Topic) bool { return name == t.Name || name == t.Live() })
	}
	if read(deadLetterTopic) {
		return errors.New("--dead-letter-topic must differ from --topic")
	}
	for _, topic := range topics {
		if topic.Output != "" && (read(topic.Output) || topic.Output == deadLetterTopic) {
			return errors.New("--output-topic must differ from --topic and --dead-letter-topic")
		}
	}
	return nil
}
