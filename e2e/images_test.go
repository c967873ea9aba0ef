package e2e

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"opine/internal/testenv"
)

// exactImage matches an image whose tag names one release.
var exactImage = regexp.MustCompile(`^[\w./-]+:(v?\d+\.\d+\.\d+|12\.\d+-slim$)`)

// dockerStage has the arguments of a stage's instructions, by instruction.
type dockerStage map[string][]string

func dockerStages(t testing.TB) map[string]dockerStage {
	stages := map[string]dockerStage{}
	var stage dockerStage
	for line := range strings.Lines(strings.ReplaceAll(repositoryFile(t, "deploy/Dockerfile"), "\\\n", "")) {
		instruction, arguments, _ := strings.Cut(strings.TrimSpace(line), " ")
		if base, name, _ := strings.Cut(arguments, " AS "); instruction == "FROM" {
			if stages[base] == nil && !exactImage.MatchString(base) {
				t.Errorf("%s is not pinned", base)
			}
			stage = dockerStage{}
			stages[name] = stage
		} else if stage != nil {
			stage[instruction] = append(stage[instruction], arguments)
		}
	}
	return stages
}

// buildContext copies what .dockerignore lets through.
func buildContext(t *testing.T) string {
	dir, ignored := t.TempDir(), strings.Fields(repositoryFile(t, ".dockerignore"))
	testenv.Check(t, fs.WalkDir(os.DirFS(testenv.Root()), ".", func(path string, entry fs.DirEntry, err error) error {
		skipped := slices.ContainsFunc(ignored, func(pattern string) bool {
			anywhere, _ := filepath.Match(pattern, "**/"+filepath.Base(path))
			return anywhere || pattern == path
		})
		switch {
		case err != nil:
			return err
		case entry.IsDir() && skipped:
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(dir, path), 0o700)
		case skipped || !entry.Type().IsRegular():
			return nil
		}
		return os.WriteFile(filepath.Join(dir, path), []byte(repositoryFile(t, path)), 0o700)
	}))
	return dir
}

func TestTheImagesBuildStepWorksInACleanFolderThatIsThenDeleted(t *testing.T) {
	t.Parallel()
	stages, source, out := dockerStages(t), buildContext(t), t.TempDir()
	step := regexp.MustCompile(`--mount=\S+`).ReplaceAllString(stages["build-cpu"]["RUN"][0], "")
	tool(t, source, nil, "sh", "-ec", strings.ReplaceAll(step, "=/out", "="+out))
	testenv.Check(t, os.RemoveAll(source))
	n := newcomer{filepath.Join(out, "bin", "opine"), t.TempDir()}
	n.start(t, "score", "--text", "Rude staff").exits(t, 0).says(t, "staff", "negative")

	for _, target := range []string{"cpu", "cuda"} {
		stage := stages[target]
		if !slices.Equal(stage["USER"], []string{"65532:65532"}) ||
			!slices.Equal(stage["COPY"], []string{"--from=build-" + target + " /out /usr/local"}) {
			t.Errorf("%s runs as %v, and copies %v", target, stage["USER"], stage["COPY"])
		}
		// config takes the settings of run, and checks them without a server.
		var args []string
		testenv.Check(t, json.Unmarshal([]byte(stage["CMD"][0]), &args))
		if args[0] != "run" {
			t.Errorf("%s runs %v", target, args)
		}
		startProgram(t, n.program, stage["ENV"], append([]string{"config"}, args[1:]...)...).exits(t, 0).
			says(t, "device: "+target)
	}
}

func TestTheDeploymentNamesThisRelease(t *testing.T) {
	t.Parallel()
	want, tag := release(t), regexp.MustCompile(`(?:opine(?:-cuda)?[:-]|newTag: )(\d+\.\d+\.\d+)`)
	for _, path := range []string{
		"deploy/Dockerfile", "deploy/kubernetes/settings/kustomization.yaml", "docs/how-to/deploy.md", "docs/start/install.md",
	} {
		matches := tag.FindAllStringSubmatch(repositoryFile(t, path), -1)
		if len(matches) == 0 || slices.ContainsFunc(matches, func(match []string) bool { return match[1] != want }) {
			t.Errorf("%s names %v, and this is %s", path, matches, want)
		}
	}
}
