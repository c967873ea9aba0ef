package cli

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"
)

func configure(t *testing.T, yaml string, args ...string) (*app, error) {
	t.Helper()
	a, cmd := runCommand(t, yaml, args...)
	return a, a.fillFlags(cmd)
}

func runCommand(t *testing.T, yaml string, args ...string) (*app, *cobra.Command) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "opine.yaml")
	if err := os.WriteFile(path, []byte(yaml), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("OPINE_CONFIG", path)
	a := &app{}
	cmd, _, err := a.root().Find([]string{"run"})
	if err == nil {
		err = cmd.ParseFlags(args)
	}
	if err != nil {
		t.Fatal(err)
	}
	return a, cmd
}

func TestAFlagBeatsAVariableWhichBeatsTheFile(t *testing.T) {
	t.Setenv("OPINE_TOPIC", "variable")
	t.Setenv("OPINE_DEVICE", "cpu")
	a, err := configure(t, "topic: file\ndevice: cuda\nlog_level: warn\nbrokers: [a:1, b:2]\nmodel:\ntop: 3\n", "--topic", "flag")
	want := settings{topic: "flag", device: "cpu", logLevel: "warn", brokers: "a:1,b:2", gpuMiB: 4096, modelTimeout: time.Minute}
	if err != nil || !reflect.DeepEqual(a.settings, want) {
		t.Errorf("got %+v, %v", a.settings, err)
	}
}

func TestAWrongSettingIsNamed(t *testing.T) {
	for yaml, want := range map[string]string{
		"topic: a\ntopik: b":            `line 2: there is no setting "topik"`,
		"max-wait: soon":                `max-wait in`,
		"device: [a, b]":                `"device" takes a single value`,
		"log-level: a\nlog_level: warn": `"log-level" is set twice`,
	} {
		if _, err := configure(t, yaml); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
