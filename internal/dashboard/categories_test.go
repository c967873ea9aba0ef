package dashboard

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"opine/internal/testenv"
	"opine/internal/text"
	"opine/schemas"
)

const categoriesScript = `// Written from internal/text/categories.go, by go test ./internal/dashboard -update.

/** @type {{name: string, label: string, covers: string}[]} */
export const CATEGORIES = [
%s];

/** What a reader calls a category. @param {string} name */
export const categoryLabel = (name) => CATEGORIES.find((c) => c.name === name)?.label ?? name;
`

func TestThePageHasALabelForEveryCategory(t *testing.T) {
	var lines []byte
	var names []string
	for _, c := range text.Categories() {
		lines = fmt.Appendf(lines, "  { name: %q, label: %q, covers: %q },\n", c.Name, c.Label, c.Covers)
		names = append(names, c.Name)
	}
	if diff := cmp.Diff(
		slices.Sorted(slices.Values(schemas.Categories())),
		slices.Sorted(slices.Values(names)),
	); diff != "" {
		t.Errorf("the categories with a label are not the model's:\n%s", diff)
	}
	const file = "web/static/categories.js"
	want := fmt.Sprintf(categoriesScript, lines)
	if *update {
		testenv.Check(t, os.WriteFile(file, []byte(want), 0o644))
	}
	committed, err := os.ReadFile(file)
	if diff := cmp.Diff(string(committed), want); err != nil || diff != "" {
		t.Errorf("%v\n%s\nTry: go test ./internal/dashboard -update", err, diff)
	}
}
