package dashboard

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"opine/internal/testenv"
)

// An analyst knows findings, figures and imports. The other words are those of the papers and of the pipeline.
func TestWhatAnalystsReadIsFreeOfJargon(t *testing.T) {
	jargon := regexp.MustCompile(`(?i)(triplet|roll-?up|publish).{0,40}`)
	// These are names that a program reads: those in the API, the views and the metrics, and that of a command.
	names := regexp.MustCompile(`_triplet|_rollup|\.triplets|\["triplet",|\{triplet=|FROM triplets|opine publish`)
	check := func(files fs.FS, patterns ...string) {
		for _, pattern := range patterns {
			paths, _ := fs.Glob(files, pattern)
			if len(paths) == 0 {
				t.Errorf("no file matches %s", pattern)
			}
			for _, path := range paths {
				if strings.HasPrefix(filepath.Base(path), "libraries.") {
					continue
				}
				content, err := fs.ReadFile(files, path)
				testenv.Check(t, err)
				for _, found := range jargon.FindAll(names.ReplaceAll(content, nil), -1) {
					t.Errorf("%s says %q. Say finding, figures or import", path, found)
				}
			}
		}
	}
	check(web, "web/index.html", "web/static/*.js", "web/static/*/*.js")
	check(os.DirFS(testenv.Root()), "deploy/grafana/dashboards/*.json", "internal/digest/digest.*")
}
