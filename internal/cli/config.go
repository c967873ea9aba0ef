package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"
)

// fillFlags gives each flag that was not typed its value from the environment, or else from the
// --config file.
func fillFlags(cmd *cobra.Command) error {
	flags := cmd.Flags()
	var errs []error
	fill := func(flag *pflag.Flag, value, origin string) {
		if flag == nil || flag.Changed || flag.Name == "help" {
			return
		}
		if flags.Set(flag.Name, value) != nil {
			errs = append(errs, fmt.Errorf("%s must be of type %s, not %q", origin, flag.Value.Type(), value))
		}
	}
	flags.VisitAll(func(flag *pflag.Flag) {
		variable := "OPINE_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		if value := os.Getenv(variable); value != "" {
			fill(flag, value, variable)
		}
	})
	if path := flags.Lookup("config").Value.String(); path != "" {
		values, err := readConfig(path, cmd.Root())
		if err != nil {
			return fmt.Errorf("--config %s: %w", path, err)
		}
		for name, value := range values {
			fill(flags.Lookup(name), value, name+" in "+path)
		}
	}
	return errors.Join(errs...)
}

// readConfig returns a file's values by flag name. One file serves all commands, so a key is
// refused only if no command knows it.
func readConfig(path string, root *cobra.Command) (map[string]string, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var nodes map[string]yaml.Node
	if err := yaml.Unmarshal(content, &nodes); err != nil {
		return nil, err
	}
	values := map[string]string{}
	for key, node := range nodes {
		name := strings.ToLower(strings.ReplaceAll(key, "_", "-"))
		if !slices.ContainsFunc(root.Commands(), func(c *cobra.Command) bool { return c.Flag(name) != nil }) {
			return nil, fmt.Errorf("line %d: there is no setting %q", node.Line, key)
		}
		if _, twice := values[name]; twice {
			return nil, fmt.Errorf("%q is set twice", name)
		}
		var value *string
		var list []string
		switch {
		case node.Decode(&value) == nil:
			if value != nil {
				values[name] = *value
			}
		case name == "brokers" && node.Decode(&list) == nil:
			values[name] = strings.Join(list, ",")
		default:
			return nil, fmt.Errorf("line %d: %q takes a single value", node.Line, key)
		}
	}
	return values, nil
}
