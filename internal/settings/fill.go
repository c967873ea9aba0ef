package settings

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

const variablePrefix = "OPINE_"

// Known holds the flags of all commands. One config file and one environment serve every command,
// so a name in them is wrong only if no command takes it.
type Known []*pflag.Flag

func (k Known) has(name string) bool {
	return slices.ContainsFunc(k, func(flag *pflag.Flag) bool { return flag.Name == name })
}

func (k Known) hasPerTopic(name string) bool {
	return slices.ContainsFunc(k, func(flag *pflag.Flag) bool { return flag.Name == name && isPerTopic(flag) })
}

// Fill gives each of a command's flags that was not typed its value from the environment, or else from the
// --config file. The file's settings for a topic are applied later, since each topic can have its own.
func (s *Settings) Fill(flags *pflag.FlagSet, known Known) error {
	s.origins = map[string]string{}
	variablesErr := errors.Join(known.checkVariables(), s.fillFromVariables(flags))
	s.file.path = flags.Lookup("config").Value.String()
	if s.file.path == "" {
		return variablesErr
	}
	if err := s.file.read(known); err != nil {
		return fmt.Errorf("--config %s: %w", s.file.path, err)
	}
	return errors.Join(variablesErr, s.fillFromFile(flags))
}

// Typed reports whether a flag was given on the command line, and not by a variable or the file.
func (s *Settings) Typed(name string) bool { return s.origins[name] == "--"+name }

// LeftEmpty returns the flag, the variable or the file that names a setting but gives it no value, as an
// unset variable of the shell does. It is "" if none does. Ask it only of a setting whose value is empty.
func (s *Settings) LeftEmpty(name string) string {
	if _, set := os.LookupEnv(variableOf(name)); set && !s.Typed(name) {
		return variableOf(name)
	}
	if _, set := s.file.values[name]; set && !s.Typed(name) {
		return name + " in " + s.file.path
	}
	return s.origins[name]
}

func variableOf(flag string) string {
	return variablePrefix + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

func (s *Settings) fillFromVariables(flags *pflag.FlagSet) error {
	var errs []error
	flags.VisitAll(func(flag *pflag.Flag) {
		variable := variableOf(flag.Name)
		value := os.Getenv(variable)
		if flag.Changed {
			s.origins[flag.Name] = "--" + flag.Name
		} else if value != "" && flag.Name != "help" {
			s.origins[flag.Name] = variable
			errs = append(errs, setFlag(flag, value, variable))
		}
	})
	return errors.Join(errs...)
}

func (s *Settings) fillFromFile(flags *pflag.FlagSet) error {
	var errs []error
	hadTopic := flags.Changed("topic")
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed || flag.Name == "help" || isPerTopic(flag) {
			return
		}
		errs = append(errs, s.file.fill(flag, s.file.values))
		if flag.Changed {
			s.origins[flag.Name] = s.file.path
		}
	})
	s.file.namesTopic = flags.Changed("topic") && !hadTopic
	return errors.Join(errs...)
}

func setFlag(flag *pflag.Flag, value, origin string) error {
	if flag.Value.Type() == "bool" {
		switch strings.ToLower(value) {
		case "true", "yes", "on":
			value = "true"
		case "false", "no", "off":
			value = "false"
		}
	}
	if err := flag.Value.Set(value); err != nil {
		return fmt.Errorf("%s must be of type %s, not %q", origin, flag.Value.Type(), value)
	}
	flag.Changed = true
	return nil
}

// kubernetesVariable matches what Kubernetes sets for a Service whose name starts with opine.
var kubernetesVariable = regexp.MustCompile(`_(SERVICE_HOST|SERVICE_PORT\w*|PORT|PORT_\d+_\w+)$`)

// checkVariables refuses an OPINE_ variable that names no setting. A typo would otherwise leave a setting,
// such as a password, at its default.
func (k Known) checkVariables() error {
	var unknown []string
	for _, assignment := range os.Environ() {
		variable, _, _ := strings.Cut(assignment, "=")
		name, ours := strings.CutPrefix(variable, variablePrefix)
		if !ours || name == "NATIVE" || name == "DATA" || kubernetesVariable.MatchString(variable) {
			continue
		}
		if name != strings.ToUpper(name) || !k.has(strings.ToLower(strings.ReplaceAll(name, "_", "-"))) {
			unknown = append(unknown, variable)
		}
	}
	if unknown == nil {
		return nil
	}
	return fmt.Errorf("no setting has the variable %s\n"+
		"Try: spell it as a flag (--log-level is OPINE_LOG_LEVEL), or unset it", strings.Join(unknown, " or "))
}
