package e2e

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"opine/internal/testenv"
)

// readmeCommand matches a line that runs the binary. One after a prompt has its output below it.
var readmeCommand = regexp.MustCompile("(?m)^(bin/opine .*)|^\\$ (bin/opine .*)\n((?:[^$`\n].*\n)*)")

const readmeExport = `Review ID,Product,Rating,Date,Review
a1,Jacket,1,2026-03-04,The zip is awful.
a2,Jacket,5,2026-03-15,"Lovely fabric. Bought it in March, for a trip."
`

// The commands go to a shell one by one, in a folder with the files that they name.
// Only their ports differ, since the usual ones may be taken.
func TestTheReadmesCommandsRunAsWritten(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	testenv.Check(t, errors.Join(
		os.Symlink(filepath.Dir(binary), filepath.Join(dir, "bin")),
		os.Symlink(contrarian(t), filepath.Join(dir, "my-model")),
		os.WriteFile(filepath.Join(dir, "reviews.csv"), []byte(readmeExport), 0o600)))
	shell := func(line string) *process {
		t.Log(line)
		return startProgram(t, "sh", []string{
			"FOLDER=" + dir, "XDG_DATA_HOME=" + dir, "OPINE_FREE_PORTS=true", "OPINE_LISTEN=0",
		},
			"-c", `cd "$FOLDER" && exec `+line)
	}
	// expectZip holds a dashboard to the export, which counts once however often it is published.
	expectZip := func(dashboard *process, sentiment string) {
		t.Helper()
		address := dashboardEndpoints(t, dashboard)
		for query, want := range map[string]int{"": 2, "?subject=zip&sentiment=" + sentiment: 1} {
			var found struct{ Total int }
			if _, body := address.get(t, "/api/reviews"+query); json.Unmarshal([]byte(body), &found) != nil ||
				found.Total != want {
				t.Errorf("/api/reviews%s has not %d reviews: %s", query, want, body)
			}
		}
	}

	var local, dashboard *process
	var ran []string
	for _, match := range readmeCommand.FindAllStringSubmatch(repositoryFile(t, "README.md"), -1) {
		line, shown := match[1]+match[2], match[3]
		p, command := shell(line), strings.Fields(line)[1]
		ran = append(ran, command)
		switch command {
		case "demo":
			expectZip(p, "negative")
			p.signal(t, os.Interrupt).exits(t, 0)
		case "local":
			testenv.Eventually(t, "the servers run", func() bool {
				return strings.Contains(p.stdout.String(), "Ctrl-C")
			})
			local = p
		case "dashboard":
			expectZip(p, "negative")
			dashboard = p
		default:
			// A confidence may differ in its last digit from one processor to another.
			rough := regexp.MustCompile(`\b0\.\d\d\b`)
			if got := p.exits(t, 0).stdout.String(); shown != "" &&
				rough.ReplaceAllString(got, "") != rough.ReplaceAllString(shown, "") {
				t.Errorf("%s prints\n%s\nand the README shows\n%s", line, got, shown)
			}
		}
		// The README's other model swaps praise and complaints, and its rollback swaps them back.
		switch command {
		case "replay":
			expectZip(dashboard, "positive")
		case "versions":
			expectZip(dashboard, "negative")
		}
	}
	for _, command := range []string{"score", "demo", "local", "publish", "run", "dashboard", "replay", "versions"} {
		if !slices.Contains(ran, command) {
			t.Fatalf("the README has no bin/opine %s, only %q", command, ran)
		}
	}

	dashboard.signal(t, os.Interrupt).exits(t, 0)
	local.signal(t, os.Interrupt).exits(t, 0)
}
