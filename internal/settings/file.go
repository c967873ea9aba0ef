package settings

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"
)

// configFile is what --config holds. Its values stay YAML until it is known which flag takes them.
type configFile struct {
	path   string
	values section
	// topics has the settings of each topic that the file names under `topics`.
	topics map[string]section
	// namesTopic is set if --topic has its value from the file.
	namesTopic bool
}

// section holds values by flag name.
type section map[string]yaml.Node

// read loads the file, and refuses a key that no command knows.
func (f *configFile) read(known Known) error {
	content, err := os.ReadFile(f.path)
	if err != nil {
		return err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(content, &document); err != nil {
		return err
	}
	f.values, err = readSection(document, "", func(name string) bool { return name == "topics" || known.has(name) })
	if err != nil {
		return err
	}
	topics, nodes := f.values["topics"], map[string]yaml.Node{}
	if names, err := listOf(topics); err == nil {
		for _, name := range names {
			nodes[name] = yaml.Node{}
		}
	} else if topics.Kind == yaml.SequenceNode {
		return fmt.Errorf(`line %d: write each of "topics" as NAME: with its settings below it`, topics.Line)
	} else if err := topics.Decode(&nodes); err != nil {
		return err
	}
	f.topics = map[string]section{}
	for name, node := range nodes {
		f.topics[name], err = readSection(node, " for one topic", known.hasPerTopic)
		if err != nil {
			return err
		}
	}
	return nil
}

func readSection(node yaml.Node, of string, known func(name string) bool) (section, error) {
	if len(node.Content) == 1 && node.Kind == yaml.DocumentNode {
		node = *node.Content[0]
	}
	var nodes map[string]yaml.Node
	if err := node.Decode(&nodes); err != nil && node.Kind != yaml.MappingNode {
		return nil, fmt.Errorf("line %d: settings must be written as NAME: VALUE", node.Line)
	} else if err != nil {
		return nil, err
	}
	values := section{}
	for key, value := range nodes {
		name := strings.ToLower(strings.NewReplacer("_", "-", " ", "-").Replace(strings.TrimPrefix(key, "--")))
		if !known(name) {
			return nil, fmt.Errorf("line %d: there is no setting %q%s", value.Line, key, of)
		}
		if _, twice := values[name]; twice {
			return nil, fmt.Errorf("%q is set twice", name)
		}
		values[name] = value
	}
	return values, nil
}

// fill sets a flag if the section has a value for it.
func (f *configFile) fill(flag *pflag.Flag, values section) error {
	node := values[flag.Name]
	var value *string
	if node.Decode(&value) == nil {
		if value == nil {
			return nil
		}
		return setFlag(flag, *value, flag.Name+" in "+f.path)
	}
	list, err := listOf(node)
	slice, takesList := flag.Value.(pflag.SliceValue)
	if takesList && err != nil && isPerTopic(flag) {
		list, err = pairsOf(node, "")
	}
	switch {
	case takesList && err == nil:
		flag.Changed = true
		return slice.Replace(list)
	case takesList:
		return fmt.Errorf("--config %s: line %d: %q: %w", f.path, node.Line, flag.Name, err)
	case err == nil && (flag.Name == "brokers" || flag.Name == "topic"):
		return setFlag(flag, strings.Join(list, ","), flag.Name+" in "+f.path)
	}
	return fmt.Errorf("--config %s: line %d: %q takes a single value", f.path, node.Line, flag.Name)
}

// listOf reads a list of single values, or one value with commas between its items.
func listOf(node yaml.Node) (list []string, _ error) {
	var one *string
	var many []*string
	switch {
	case node.Decode(&one) != nil:
		if node.Decode(&many) != nil {
			return nil, errors.New("it must be a value or a list of values")
		}
	case one != nil && strings.HasPrefix(*one, "fixed:"):
		many = []*string{one}
	case one != nil:
		for item := range strings.SplitSeq(*one, ",") {
			many = append(many, &item)
		}
	}
	for _, item := range many {
		if item == nil {
			item = new("")
		}
		list = append(list, strings.TrimSpace(*item))
	}
	return list, nil
}

// pairsOf spells a YAML mapping as NAME=VALUE items. The names of nested mappings are joined by dots.
func pairsOf(node yaml.Node, prefix string) (items []string, _ error) {
	const deepest = 16 // An alias can make a mapping hold itself.
	var children map[string]yaml.Node
	if err := node.Decode(&children); err != nil && node.Kind == yaml.MappingNode {
		return nil, err
	} else if err != nil || strings.Count(prefix, ".") > deepest {
		return nil, errors.New("write a line of NAME: VALUE for each entry, without dashes")
	}
	for name, child := range children {
		values, err := listOf(child)
		if err != nil {
			nested, err := pairsOf(child, prefix+name+".")
			if err != nil {
				return nil, err
			}
			items = append(items, nested...)
			continue
		}
		if len(values) == 0 {
			values = []string{""}
		}
		for _, value := range values {
			items = append(items, prefix+name+"="+value)
		}
	}
	return items, nil
}
