package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"opine/internal/source"
	"opine/internal/source/wire"
)

// perTopic annotates the flags that a config file can also set for each topic.
const perTopic = "per-topic"

// topicSettings say how one topic is read, and where its results go.
type topicSettings struct {
	source.Settings
	backfillOf, output string
}

// lists returns the settings of NAME=VALUE items, by flag.
func (s topicSettings) lists() map[string]pairs {
	return map[string]pairs{"map": s.Map, "only-if": s.OnlyIf, "skip-if": s.SkipIf, "delete-if": s.DeleteIf}
}

// topicPlan is a topic to read, with its settings checked.
type topicPlan struct {
	name     string
	settings source.Settings
	mapping  *source.Mapping
	// backfillOf is empty for a live topic.
	backfillOf, output string
}

// idsOf returns the topic that the reviews are stored under.
func (t topicPlan) idsOf() string { return cmp.Or(t.backfillOf, t.name) }

// topicFlags returns the flags of a topic's settings. Those of NAME=VALUE items are read by pairs.merge.
func topicFlags(s *topicSettings) *pflag.FlagSet {
	flags := pflag.NewFlagSet("topic", pflag.ContinueOnError)
	flags.StringSlice("map", nil, "read a field of the review from a path, as `FIELD=PATH`: text=review.body, id=key:review_id, source=fixed:shop")
	flags.StringSlice("only-if", nil, "skip a record unless `PATH=VALUE[,VALUE]`")
	flags.StringSlice("skip-if", nil, "skip a record if `PATH=VALUE[,VALUE]`")
	flags.StringSlice("delete-if", nil, "delete the review if `PATH=VALUE[,VALUE]`; * is any value but null")
	flags.StringVar(&s.Format, "value-format", source.FormatJSON, "json, text or debezium; with --schema-registry, each also reads Avro, Protobuf and JSON Schema")
	flags.BoolVar(&s.IDFromKey, "id-from-key", false, "take a record's key, not its position, as the id of a message without one")
	flags.StringVar(&s.DateOrder, "date-order", "", "dmy, mdy or ymd, for dates such as 03/04/2026")
	flags.StringVar(&s.Placeholder, "debezium-placeholder", source.DefaultPlaceholder, "the connector's unavailable.value.placeholder")
	flags.StringVar(&s.backfillOf, "backfill-of", "", "share the ids of this live `TOPIC`, whose records always win")
	flags.StringVar(&s.output, "output-topic", "", "`TOPIC` that also gets each result, keyed by id, and a tombstone for each delete")
	flags.VisitAll(func(flag *pflag.Flag) { flag.Annotations = map[string][]string{perTopic: {}} })
	return flags
}

// topicSettings lays a topic's own section over the file's top level, and flags and variables over both.
// A NAME=VALUE item replaces only the one of its name.
func (a *app) topicSettings(topic string, typed *pflag.FlagSet) (topicSettings, error) {
	s := topicSettings{Settings: source.Settings{Map: pairs{}, OnlyIf: pairs{}, SkipIf: pairs{}, DeleteIf: pairs{}}}
	merged := s.lists()
	var errs []error
	topicFlags(&s).VisitAll(func(flag *pflag.Flag) {
		list, isList := flag.Value.(pflag.SliceValue)
		for _, values := range []section{a.file.values, a.file.topics[topic]} {
			if errs = append(errs, a.file.fill(flag, values)); isList {
				errs = append(errs, merged[flag.Name].merge(flag.Name, list.GetSlice()), list.Replace(nil))
			}
		}
		switch given := typed.Lookup(flag.Name); {
		case given == nil:
		case isList:
			errs = append(errs, merged[flag.Name].merge(flag.Name, given.Value.(pflag.SliceValue).GetSlice()))
		case given.Changed:
			errs = append(errs, flag.Value.Set(given.Value.String()))
		}
	})
	if s.backfillOf == topic {
		s.backfillOf = ""
	}
	return s, cmp.Or(errs...)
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
			return fmt.Errorf("--%s takes NAME=VALUE with a single =, not %q. For \"is not\", use --only-if or --skip-if", flag, item)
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

// topicNames returns the topics that --topic names. Unless that was typed, they are all that the file names.
func (a *app) topicNames(flags *pflag.FlagSet) []string {
	var names []string
	if flags.Changed("topic") || len(a.file.topics) == 0 {
		names = splitList(a.topic)
	}
	if !flags.Changed("topic") || a.file.namesTopic {
		names = slices.AppendSeq(names, maps.Keys(a.file.topics))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// namesTopics reports whether topicNames has more to go by than the default.
func (a *app) namesTopics(flags *pflag.FlagSet) bool {
	return flags.Changed("topic") || len(a.file.topics) > 0
}

// liveTopic returns the topic whose ids a topic has, as far as the file says.
func (a *app) liveTopic(topic string) (string, error) {
	s, err := a.topicSettings(topic, &pflag.FlagSet{})
	return cmp.Or(s.backfillOf, topic), err
}

// planTopics checks the settings of each topic to read.
func (a *app) planTopics(flags *pflag.FlagSet, registry *wire.Registry) ([]topicPlan, error) {
	names := a.topicNames(flags)
	plans := make([]topicPlan, len(names))
	for i, name := range names {
		var err error
		if plans[i], err = a.planTopic(name, flags, registry); err != nil && len(names) > 1 {
			return nil, fmt.Errorf("topic %s: %w", name, err)
		} else if err != nil {
			return nil, err
		}
	}
	return plans, nil
}

func (a *app) planTopic(name string, flags *pflag.FlagSet, registry *wire.Registry) (topicPlan, error) {
	s, err := a.topicSettings(name, flags)
	plan := topicPlan{name: name, settings: s.Settings, backfillOf: s.backfillOf, output: s.output}
	if err = cmp.Or(checkTopic("a topic's name", name), err); err != nil {
		return plan, err
	}
	if s.backfillOf != "" {
		live, err := a.topicSettings(s.backfillOf, flags)
		switch err = cmp.Or(checkTopic("--backfill-of", s.backfillOf), err); {
		case err != nil:
			return plan, err
		case live.backfillOf != "":
			return plan, fmt.Errorf("--backfill-of names %s, which is a backfill itself: name the live topic", s.backfillOf)
		case s.output != live.output && a.file.topics[name]["output-topic"].Kind != 0:
			return plan, errors.New("a backfill's results go where those of its live topic go: set output-topic there")
		}
		plan.output = live.output
	}
	if plan.output != "" {
		if err := checkTopic("--output-topic", plan.output); err != nil {
			return plan, err
		}
	}
	plan.mapping, err = source.NewMapping(s.Settings, registry)
	return plan, err
}

// checkLoops refuses a topic that would be both read and written, or get both results and dead letters.
func checkLoops(plans []topicPlan, deadLetterTopic string) error {
	read := func(topic string) bool {
		return slices.ContainsFunc(plans, func(p topicPlan) bool { return topic == p.name || topic == p.idsOf() })
	}
	if read(deadLetterTopic) {
		return errors.New("--dead-letter-topic must differ from --topic")
	}
	for _, plan := range plans {
		if plan.output != "" && (read(plan.output) || plan.output == deadLetterTopic) {
			return errors.New("--output-topic must differ from --topic and --dead-letter-topic")
		}
	}
	return nil
}
