package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"opine/internal/settings"
	"opine/internal/testenv"
)

func TestAnEmptyLoginStopsTheDashboard(t *testing.T) {
	for name, c := range map[string]struct{ flag, emptyVariable, yaml, want string }{
		"flag":          {flag: "--dashboard-password=", want: "--dashboard-password is empty"},
		"file's name":   {flag: "--dashboard-password-file=", want: "--dashboard-password-file is empty"},
		"variable":      {emptyVariable: "OPINE_DASHBOARD_PASSWORD", want: "OPINE_DASHBOARD_PASSWORD is empty"},
		"key":           {yaml: "dashboard-password:", want: "opine.yaml is empty"},
		"another login": {emptyVariable: "OPINE_DASHBOARD_PASSWORD_FILE", yaml: "dashboard-password: sesame"},
		"no editor":     {emptyVariable: "OPINE_EDITOR_PASSWORD", want: "everyone could edit"},
		"no login":      {},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "opine.yaml")
			testenv.Check(t, os.WriteFile(path, []byte(c.yaml), 0o600))
			if c.emptyVariable != "" {
				t.Setenv(c.emptyVariable, "")
			}
			var given settings.Settings
			var page dashboardFlags
			var known settings.Known
			flags := pflag.NewFlagSet("dashboard", pflag.ContinueOnError)
			given.Declare(flags)
			page.declare(flags)
			flags.VisitAll(func(flag *pflag.Flag) { known = append(known, flag) })
			testenv.Check(t, flags.Parse([]string{"--config", path, c.flag}))
			testenv.Check(t, given.Fill(flags, known))
			err := page.check(&given)
			if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}
