package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"opine/internal/testenv"
)

// expectPromisesKept fails on a line that a release promised, if it is gone and no later part of the changelog
// names it. Under -rewrite it first keeps the list of a release that is being made.
func (s surface) expectPromisesKept(t testing.TB) {
	current := filepath.Join(testenv.Root(), released, release(t), "surface.txt")
	if _, err := os.Stat(current); err != nil && *rewrite {
		testenv.Check(t, os.MkdirAll(filepath.Dir(current), 0o755))
		s.write(t, current)
	}
	lists, err := filepath.Glob(filepath.Join(testenv.Root(), released, "*", "surface.txt"))
	if err != nil || !slices.Contains(lists, current) {
		t.Fatalf("%s is missing (%v)\nTry: make reference", current, err)
	}
	changelog := repositoryFile(t, "CHANGELOG.md")
	for _, list := range lists {
		number := filepath.Base(filepath.Dir(list))
		since, _, found := strings.Cut(changelog, "\n## "+number+"\n")
		if !found {
			t.Errorf("CHANGELOG.md has no heading for %s", number)
		}
		if broken := unnamed(s.lacks(readText(t, list)), since); len(broken) > 0 {
			t.Errorf("%s promised these, and they are gone or changed:\n%s\n"+
				"Try: put them back. If users gain, name each in CHANGELOG.md, in backticks, with the upgrade step",
				number, strings.Join(broken, "\n"))
		}
	}
}

// unnamed returns the lines that a part of the changelog does not have in backticks. There, a line's start and
// a star, as in `go opine/sink.*`, name all lines with that start. It must go past the line's first word.
func unnamed(lines []string, changelog string) []string {
	for _, match := range regexp.MustCompile("`([^`\n]+)`").FindAllStringSubmatch(changelog, -1) {
		start, starred := strings.CutSuffix(match[1], "*")
		starred = starred && len(strings.Fields(start)) > 1
		lines = slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
			return line == match[1] || starred && strings.HasPrefix(line, start)
		})
	}
	return lines
}

func TestTheChangelogMustNameALineWholeOrByItsStart(t *testing.T) {
	t.Parallel()
	lines := []string{"flag opine run --pprof", "flag opine run --pprof-port VALUE", "go opine/sink.Writer struct"}
	for changelog, want := range map[string][]string{
		"`flag opine run --pprof` is gone":                   lines[1:],
		"`flag opine run --pprof*` and `go opine/sink.*`":    nil,
		"flag opine run --pprof, `--pprof`, `flag *` or `*`": lines,
	} {
		if got := unnamed(lines, changelog); !slices.Equal(got, want) {
			t.Errorf("%q leaves %q, want %q", changelog, got, want)
		}
	}
}
