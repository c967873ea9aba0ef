package cli

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"
)

func (a *app) showConfig() *cobra.Command {
	o := defaultRunOptions()
	cmd := &cobra.Command{
		Use:   "config",
		Short: "Check and print the settings in force, with secrets hidden",
		Long:  "Takes the settings of opine run, and prints them as a --config file, each with where it came from. It reaches no server.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := a.planRun(&o, cmd.Flags()); err != nil {
				return err
			}
			if _, err := a.cluster(nil); err != nil {
				return misuse{err}
			}
			if a.clickHouse != "" {
				db, err := a.openDB()
				if err != nil {
					return err
				}
				defer db.Close()
			}
			document, topics := &yaml.Node{Kind: yaml.MappingNode}, &yaml.Node{Kind: yaml.MappingNode}
			cmd.Flags().VisitAll(func(flag *pflag.Flag) {
				if flag.Annotations[perTopic] == nil && !slices.Contains([]string{"help", "config", "topic"}, flag.Name) {
					put(document, flag.Name, shown(flag)).LineComment = a.origins[flag.Name]
				}
			})
			for _, plan := range o.topics {
				s, _ := a.topicSettings(plan.name, cmd.Flags()) // planRun has checked them.
				put(topics, plan.name, s.describe())
			}
			put(document, "topics", topics)
			encoder := yaml.NewEncoder(os.Stdout)
			encoder.SetIndent(2)
			return cmp.Or(encoder.Encode(document), encoder.Close())
		},
	}
	o.declareAll(cmd.Flags())
	return cmd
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
	switch values, many := flag.Value.(pflag.SliceValue); {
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
	return scalar(hidePasswords(value))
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
