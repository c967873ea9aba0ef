package settings

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"
)

// WriteYAML prints a planned worker's settings as a --config file, each with where it came from, and with
// secrets hidden. It first checks the logins and certificates, without reaching a server.
func (s *Settings) WriteYAML(out io.Writer, w *Worker, flags *pflag.FlagSet) error {
	if _, err := s.secureCluster(nil); err != nil {
		return InvalidError{err}
	}
	if s.ClickHouse != "" {
		db, err := s.OpenDB()
		if err != nil {
			return err
		}
		defer db.Close()
	}
	document, topics := &yaml.Node{Kind: yaml.MappingNode}, &yaml.Node{Kind: yaml.MappingNode}
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Name == "kafka-tls" && !flag.Changed { // Written as false, it would ask for plain text.
			return
		}
		if !isPerTopic(flag) && !slices.Contains([]string{"help", "config", "topic"}, flag.Name) {
			put(document, flag.Name, shown(flag)).LineComment = s.origins[flag.Name]
		}
	})
	for _, topic := range w.Topics {
		t, _ := s.settingsOf(topic.Name, flags) // PlanWorker has checked them.
		put(topics, topic.Name, t.describe())
	}
	put(document, "topics", topics)
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	return cmp.Or(encoder.Encode(document), encoder.Close())
}

func put(mapping *yaml.Node, name string, value *yaml.Node) *yaml.Node {
	mapping.Content = append(mapping.Content, scalar(name), value)
	return value
}

func scalar(value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
}

func list(values []string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, value := range values {
		node.Content = append(node.Content, scalar(value))
	}
	return node
}

func shown(flag *pflag.Flag) *yaml.Node {
	value := flag.Value.String()
	values, many := flag.Value.(pflag.SliceValue)
	switch {
	case many:
		return list(values.GetSlice())
	case flag.Value.Type() != "string":
		return &yaml.Node{Kind: yaml.ScalarNode, Value: value}
	case strings.HasSuffix(flag.Name, "password") && value != "":
		return scalar(hidden)
	}
	// A password with a space in it would end a URL within other text.
	if strings.Contains(value, "://") {
		value = strings.ReplaceAll(value, " ", "%20")
	}
	return scalar(HidePasswords(value))
}

func (s topicSettings) describe() *yaml.Node {
	described := &yaml.Node{Kind: yaml.MappingNode}
	var copied topicSettings
	flags := topicFlags(&copied)
	copied = s // The flags read from there.
	flags.VisitAll(func(flag *pflag.Flag) {
		node := shown(flag)
		if values, ok := s.lists()[flag.Name]; ok {
			node = &yaml.Node{Kind: yaml.MappingNode}
			for _, name := range slices.Sorted(maps.Keys(values)) {
				put(node, name, list(values[name]))
			}
		}
		put(described, flag.Name, node)
	})
	return described
}
