package manual

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// repository is read without package testenv, so that these tests link no native library and start no server.
var repository = os.DirFS("../..")

// textFiles returns the content of each of the project's own files, less those that are large or not text.
func textFiles(t *testing.T, tree fs.FS) map[string]string {
	t.Helper()
	const largest = 500_000
	files := map[string]string{}
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && notOurs(name) {
			return fs.SkipDir
		}
		info, err := entry.Info()
		if err != nil || !info.Mode().IsRegular() || info.Size() > largest {
			return err
		}
		content, err := fs.ReadFile(tree, name)
		if !slices.Contains(content, 0) {
			files[name] = string(content)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// notOurs reports whether a folder is made by a tool, or holds what tests read.
func notOurs(folder string) bool {
	base := path.Base(folder)
	return slices.Contains([]string{"bin", "build", "dist", "shared", "train/build"}, folder) ||
		slices.Contains([]string{"node_modules", "testdata", "venv"}, base) ||
		strings.HasPrefix(base, ".") && !slices.Contains([]string{".", ".ci", ".github"}, base)
}

var (
	codeBlock   = regexp.MustCompile("(?ms)^ *```.*?^ *```$")
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]*)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ +(.+)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)
	// namedPlace is a path from the repository's root or an installation's, and not a part of a web address.
	namedPlace = regexp.MustCompile(`(?:^|[^\w/]|\.\./|doc/opine/)(docs/[\w/-]+\.\w+(?:#[\w-]+)?)`)
)

// anchors returns the names that GitHub gives to a page's headings.
func anchors(page string) (names []string) {
	seen := map[string]int{}
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		words := notInAnchor.ReplaceAllString(link.ReplaceAllString(match[1], ""), "")
		name := strings.ToLower(strings.ReplaceAll(words, " ", "-"))
		if seen[name]++; seen[name] > 1 {
			name += fmt.Sprint("-", seen[name]-1)
		}
		names = append(names, name)
	}
	return names
}

// links returns where a page's links lead, from the repository's root. It leaves out the web, and templates.
func links(name, page string) (places []string) {
	prose := codeSpan.ReplaceAllString(codeBlock.ReplaceAllString(page, ""), "")
	for _, match := range link.FindAllStringSubmatch(prose, -1) {
		switch target := match[1]; {
		case strings.Contains(target, ":"), strings.Contains(target, "{{"):
		case strings.HasPrefix(target, "#"):
			places = append(places, name+target)
		default:
			places = append(places, path.Join(path.Dir(name), target))
		}
	}
	return places
}

// deadEnds lists each link, and each place of the manual that any file names, that leads to no file or heading.
func deadEnds(t *testing.T, tree fs.FS) (found []string) {
	files := textFiles(t, tree)
	for name, content := range files {
		var places []string
		if path.Ext(name) == ".md" {
			places = links(name, content)
		}
		for _, match := range namedPlace.FindAllStringSubmatch(content, -1) {
			places = append(places, match[1])
		}
		for _, place := range places {
			file, anchor, _ := strings.Cut(place, "#")
			_, err := fs.Stat(tree, file)
			if err != nil || anchor != "" && !slices.Contains(anchors(files[file]), anchor) {
				found = append(found, name+" names "+place)
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func TestEveryLinkAndEveryPlaceThatCodeNamesExists(t *testing.T) {
	for _, deadEnd := range deadEnds(t, repository) {
		t.Errorf("%s, which does not exist", deadEnd)
	}
}

func TestTheCheckOfLinksFindsMissingFilesAndHeadings(t *testing.T) {
	const folder = "docs" + "/" // In one piece, these made-up paths would fail the test above.
	tree := fstest.MapFS{
		folder + "a.md": {Data: []byte("# A\n## The `x` flag, again\n```sh\n# comment\n[no link](none.md)\n```\n" +
			"[good](#the-x-flag-again) [bad](#comment) [bad](b.md) [good](../main.go) [web](https://example.com/c)")},
		"main.go": {Data: []byte("// See " + folder + "a.md#a, " + folder + "a.md#b and " + folder + "c.md.")},
	}
	want := []string{
		folder + "a.md names " + folder + "a.md#comment", folder + "a.md names " + folder + "b.md",
		"main.go names " + folder + "a.md#b", "main.go names " + folder + "c.md",
	}
	if got := deadEnds(t, tree); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheIndexListsEveryPage(t *testing.T) {
	files := textFiles(t, repository)
	listed := append(links(string(Index), files[string(Index)]), string(Index))
	for name := range files {
		if strings.HasPrefix(name, "docs/") && path.Ext(name) == ".md" && !slices.Contains(listed, name) {
			t.Errorf("%s does not list %s", Index, name)
		}
	}
}

var sourceFile = regexp.MustCompile("`([\\w/]+/\\w+\\.(?:go|sql|js))`")

func TestPagesNameSourceFilesThatExist(t *testing.T) {
	for name, content := range textFiles(t, repository) {
		if path.Ext(name) != ".md" || name == "CHANGELOG.md" { // That may name what is gone.
			continue
		}
		for _, match := range sourceFile.FindAllStringSubmatch(content, -1) {
			if _, err := fs.Stat(repository, match[1]); err != nil {
				t.Errorf("%s names %s, which does not exist", name, match[1])
			}
		}
	}
}

// The worked example of adding a field is left out, since it returns to files that the tour has shown.
func TestTheArchitecturePagesTourNamesEachFileOnce(t *testing.T) {
	page, err := fs.ReadFile(repository, "docs/background/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	named := map[string]bool{}
	for section := range strings.SplitSeq(string(page), "\n## ") {
		if strings.HasPrefix(section, "Adding a field") {
			continue
		}
		for _, match := range sourceFile.FindAllStringSubmatch(section, -1) {
			if named[match[1]] {
				t.Errorf("%s is named twice", match[1])
			}
			named[match[1]] = true
		}
	}
	if !named["internal/pipeline/stages.go"] {
		t.Errorf("it does not name the pipeline's stages, only %v", named)
	}
}
