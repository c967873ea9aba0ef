package cli

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"
)

const variablePrefix = "OPINE_"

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

// fillFlags gives each flag that was not typed its value from the environment, or else from the
// --config file. The settings of a topic are left in a.file, since each topic can have its own.
func (a *app) fillFlags(cmd *cobra.Command) error {
	flags := cmd.Flags()
	var errs []error
	a.origins = map[string]string{}
	flags.VisitAll(func(flag *pflag.Flag) {
		variable := variablePrefix + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		if value := os.Getenv(variable); flag.Changed {
			a.origins[flag.Name] = "--" + flag.Name
		} else if value != "" && flag.Name != "help" {
			a.origins[flag.Name], errs = variable, append(errs, setFlag(flag, value, variable))
		}
	})
	if a.file.path = flags.Lookup("config").Value.String(); a.file.path == "" {
		return errors.Join(errs...)
	}
	if err := a.file.read(cmd.Root()); err != nil {
		return fmt.Errorf("--config %s: %w", a.file.path, err)
	}
	typedTopic := flags.Changed("topic")
	flags.VisitAll(func(flag *pflag.Flag) {
		if !flag.Changed && flag.Name != "help" && flag.Annotations[perTopic] == nil {
			if errs = append(errs, a.file.fill(flag, a.file.values)); flag.Changed {
				a.origins[flag.Name] = a.file.path
			}
		}
	})
	a.file.namesTopic = flags.Changed("topic") && !typedTopic
	return errors.Join(errs...)
}

func setFlag(flag *pflag.Flag, value, origin string) error {
	if flag.Value.Type() == "bool" {
		for truth, words := range map[string][]string{"true": {"true", "yes", "on"}, "false": {"false", "no", "off"}} {
			if slices.Contains(words, strings.ToLower(value)) {
				value = truth
			}
		}
	}
	if flag.Value.Set(value) != nil {
		return fmt.Errorf("%s must be of type %s, not %q", origin, flag.Value.Type(), value)
	}
	flag.Changed = true
	return nil
}

// read loads the file. One file serves all commands, so a key is refused only if no command knows it.
func (f *configFile) read(root *cobra.Command) error {
	content, err := os.ReadFile(f.path)
	if err != nil {
		return err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(content, &document); err != nil {
		return err
	}
	knownAs := func(is func(*pflag.Flag) bool) func(string) bool {
		return func(name string) bool { return anyTakes(root, name, is) }
	}
	known := knownAs(func(*pflag.Flag) bool { return true })
	if f.values, err = readSection(document, "", func(name string) bool { return name == "topics" || known(name) }); err != nil {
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
		if f.topics[name], err = readSection(node, " for one topic", knownAs(func(flag *pflag.Flag) bool { return flag.Annotations[perTopic] != nil })); err != nil {
			return err
		}
	}
	return nil
}

// anyTakes reports whether a command, or one below it, has a flag of a name and a kind.
func anyTakes(cmd *cobra.Command, name string, is func(*pflag.Flag) bool) bool {
	return cmd.Flag(name) != nil && is(cmd.Flag(name)) ||
		slices.ContainsFunc(cmd.Commands(), func(below *cobra.Command) bool { return anyTakes(below, name, is) })
}

// kubernetesVariable matches what Kubernetes sets for a Service whose name starts with opine.
var kubernetesVariable = regexp.MustCompile(`_(SERVICE_HOST|SERVICE_PORT\w*|PORT|PORT_\d+_\w+)$`)

// unknownVariables are most likely typos. They stop nothing, since a wrapper script may have its own.
func unknownVariables(root *cobra.Command) (unknown []string) {
	for _, assignment := range os.Environ() {
		variable, _, _ := strings.Cut(assignment, "=")
		name, ours := strings.CutPrefix(variable, variablePrefix)
		if !ours || name == "NATIVE" || name == "DATA" || kubernetesVariable.MatchString(variable) {
			continue
		}
		if name != strings.ToUpper(name) || !anyTakes(root, strings.ToLower(strings.ReplaceAll(name, "_", "-")), func(*pflag.Flag) bool { return true }) {
			unknown = append(unknown, variable)
		}
	}
	return unknown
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
	if takesList && err != nil && flag.Annotations[perTopic] != nil {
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
			if items = append(items, nested...); err != nil {
				return nil, err
			}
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
