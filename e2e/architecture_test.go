package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"opine/internal/testenv"
)

func TestTheArchitecturePageNamesFilesThatExistEachOnce(t *testing.T) {
	t.Parallel()
	named := map[string]bool{}
	for _, match := range regexp.MustCompile("`([\\w/]+/\\w+\\.(?:go|sql|js))`").
		FindAllStringSubmatch(repositoryFile(t, "docs/background/architecture.md"), -1) {
		path := match[1]
		if _, err := os.Stat(filepath.Join(testenv.Root(), path)); err != nil {
			t.Error(err)
		}
		if named[path] {
			t.Errorf("%s is named twice", path)
		}
		named[path] = true
	}
	if !named["internal/pipeline/stages.go"] {
		t.Errorf("it does not name the pipeline's stages, only %v", named)
	}
}
