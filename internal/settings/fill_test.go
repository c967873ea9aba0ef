package settings

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"
)

// configure reads the settings of a worker from a config file, the environment and arguments.
func configure(t *testing.T, yaml string, args ...string) (*Settings, *Worker, *pflag.FlagSet, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "opine.yaml")
	if err := os.WriteFile(path, []byte(yaml), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("OPINE_CONFIG", path)
	s, w, flags := &Settings{}, DefaultWorker(), pflag.NewFlagSet("run", pflag.ContinueOnError)
	s.Declare(flags)
	w.DeclareAll(flags)
	if err := flags.Parse(args); err != nil {
		t.Fatal(err)
	}
	known := Known{{Name: "top"}} // It is another command's.
	flags.VisitAll(func(flag *pflag.Flag) { known = append(known, flag) })
	return s, w, flags, s.Fill(flags, known)
}

func TestAFlagBeatsAVariableWhichBeatsTheFile(t *testing.T) {
	t.Setenv("OPINE_TOPIC", "variable")
	t.Setenv("OPINE_DEVICE", "cpu")
	s, _, _, err := configure(t, "topic: file\ndevice: cuda\nlog_level: warn\nbrokers: [a:1, b:2]\nmodel:\ntop: 3\n",
		"--topic", "flag")
	want := Settings{
		Topic: "flag", device: "cpu", LogLevel: "warn", Brokers: "a:1,b:2", gpuMiB: 4096, modelTimeout: time.Minute,
	}
	want.file, want.origins = s.file, s.origins
	if err != nil || !reflect.DeepEqual(*s, want) {
		t.Errorf("got %+v, %v", *s, err)
	}
}

func TestAWrongSettingIsNamed(t *testing.T) {
	for yaml, want := range map[string]string{
		"topic: a\ntopik: b":            `line 2: there is no setting "topik"`,
		"max-wait: soon":                `max-wait in`,
		"device: [a, b]":                `"device" takes a single value`,
		"log-level: a\nlog_level: warn": `"log-level" is set twice`,
	} {
		if _, _, _, err := configure(t, yaml); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAMistypedVariableStopsTheStartAndKubernetesOwnDoNot(t *testing.T) {
	for _, name := range []string{
		"OPINE_PORT", "OPINE_SERVICE_HOST", "OPINE_DASHBOARD_SERVICE_PORT_HTTP", "OPINE_DASHBOARD_PORT_8080_TCP_ADDR",
		"OPINE_TOP",
	} {
		t.Setenv(name, "1")
	}
	if _, _, _, err := configure(t, ""); err != nil {
		t.Error(err)
	}
	t.Setenv("OPINE_DASHBORD_PASSWORD", "sesame")
	if _, _, _, err := configure(t, ""); err == nil || !strings.Contains(err.Error(), "OPINE_DASHBORD_PASSWORD") ||
		strings.Contains(err.Error(), "sesame") {
		t.Errorf("got %v", err)
	}
}
