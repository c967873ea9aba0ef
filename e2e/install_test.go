package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"opine/internal/native"
	"opine/internal/testenv"
)

// tool runs another program than opine in a folder, and returns its standard output.
func tool(t testing.TB, dir string, variables []string, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = slices.Concat(cmd.Environ(), []string{"MAKEFLAGS=", "CACHE=" + os.Getenv("OPINE_NATIVE")}, variables)
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s%s", command, err, stdout, &stderr)
	}
	return string(stdout)
}

// newcomer has an installed opine, an empty home folder, and no other program.
type newcomer struct{ program, home string }

func (n newcomer) start(t testing.TB, args ...string) *process {
	t.Helper()
	p := &process{Cmd: exec.CommandContext(t.Context(), n.program, args...)}
	p.Env, p.Dir = []string{"HOME=" + n.home, "PATH=" + n.home, "OPINE_DEVICE=cpu"}, n.home
	p.Stdout, p.Stderr = &p.stdout, &p.stderr
	testenv.Check(t, p.Start())
	return p
}

// expectChecksums holds a folder's SHA256SUMS to every other file below it.
func expectChecksums(t *testing.T, dir string) {
	t.Helper()
	var want []string
	testenv.Check(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path == "SHA256SUMS" {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, path))
		want = append(want, fmt.Sprintf("%x  %s\n", sha256.Sum256(content), path))
		return err
	}))
	slices.Sort(want)
	if got := slices.Sorted(strings.Lines(readText(t, dir, "SHA256SUMS"))); !slices.Equal(got, want) {
		t.Errorf("SHA256SUMS has\n%s\nwant\n%s", got, want)
	}
}

func TestThePlainArchiveRunsAnywhereAndCarriesItsLicences(t *testing.T) {
	t.Parallel()
	dist, unpacked := t.TempDir(), filepath.Join(t.TempDir(), "my programs")
	tool(t, testenv.Root(), nil, "make", "dist", "EXTRAS=", "DIST="+dist)
	expectChecksums(t, dist)
	name := fmt.Sprintf("opine-%s-%s-%s", release(t), runtime.GOOS, runtime.GOARCH)
	testenv.Check(t, os.Mkdir(unpacked, 0o700))
	tool(t, unpacked, nil, "tar", "-xzf", filepath.Join(dist, name+".tar.gz"))
	tree := filepath.Join(unpacked, name)
	expectChecksums(t, tree)

	n := newcomer{filepath.Join(unpacked, "link"), t.TempDir()}
	testenv.Check(t, os.Symlink(filepath.Join(tree, "bin", "opine"), n.program))
	n.start(t, "version").exits(t, 0).
		says(t, "bdtf-", filepath.Join(name, "lib", "opine", string(native.Runtime)), "not installed")
	n.start(t, "score", "--text", "Rude staff").exits(t, 0).says(t, "staff", "negative")
	n.start(t, "demo").exits(t, 1).says(t, "-local.tar.gz")
	s := newSetup(t)
	s.produce(t, `{"text": "The zip is awful."}`)
	n.start(t, s.flags("run", "--until-idle")...).exits(t, 0)
	s.expect(t, "SELECT aspect, sentiment FROM triplets", "zip|negative")

	licences := filepath.Join(tree, "share", "doc", "opine", "licences")
	modules := readText(t, licences, "go-modules.txt")
	for _, module := range regexp.MustCompile(`\tdep\t(\S+)\t(\S+)`).
		FindAllStringSubmatch(tool(t, tree, nil, "go", "version", "-m", "bin/opine"), -1) {
		if !strings.Contains(modules, "= "+module[1]+" "+module[2]+"\n") {
			t.Errorf("the licence of %s is missing", module[1])
		}
	}
	for file, part := range map[string]string{
		"../LICENSE":      "Apache License",
		"go-modules.txt":  "spf13/cobra",
		"rust-crates.txt": "= tokenizers v",
		"onnxruntime.txt": "Microsoft",
		"dashboard.txt":   "Copyright",
		"model.txt":       "MiniLM",
		"lexicon.txt":     "wordfreq",
	} {
		if !strings.Contains(readText(t, licences, file), part) {
			t.Errorf("%s does not say %q", file, part)
		}
	}
}

func release(t testing.TB) string {
	var build struct{ Release string }
	testenv.Check(t, json.Unmarshal([]byte(start(t, "version", "--json").exits(t, 0).stdout.String()), &build))
	return build.Release
}

func TestAnInstallationKeepsReviewsWithoutJava(t *testing.T) {
	t.Parallel()
	prefix := t.TempDir()
	tool(t, testenv.Root(), nil, "make", "install", "PREFIX="+prefix)
	n := newcomer{filepath.Join(prefix, "bin", "opine"), t.TempDir()}
	n.start(t, "demo", "--no-serve", writeFile(t, `{"text": "The zip is awful."}`)).exits(t, 0).
		says(t, "embedded Kafka-protocol broker", "no Java", "1 review,", "zip")

	// What the broker confirmed outlasts a kill, and the folder stays with it where there is Java.
	killed := n.start(t, "local", "--free-ports")
	testenv.Eventually(t, "the servers run", func() bool { return strings.Contains(killed.stdout.String(), "Ctrl-C") })
	n.start(t, "publish", writeFile(t, `{"text": "Lovely fabric."}`)).exits(t, 0)
	if doctor := n.start(t, "doctor").exits(t, 0); strings.Contains(doctor.stdout.String(), "warning") {
		t.Errorf("doctor says:\n%s", &doctor.stdout)
	}
	killed.signal(t, syscall.SIGKILL).exits(t, -1)
	dir := filepath.Join(n.home, ".local", "share", "opine", "local")
	start(t, "local", "--free-ports", "--dir", dir, "--local-kafka", "apache").exits(t, 1).
		says(t, "--local-kafka embedded")
	startProgram(t, n.program, []string{
		"OPINE_LOCAL_KAFKA=auto", "XDG_DATA_HOME=" + filepath.Join(n.home, ".local", "share"),
	}, "demo", "--no-serve", writeFile(t, `{"text": "Rude staff"}`)).
		exits(t, 0).says(t, "it made this data folder", "3 reviews,", "zip", "fabric", "staff")

	n.start(t, "__complete", "versions", "ro").exits(t, 0).says(t, "rollback")
	if script := readText(t, prefix, "share/bash-completion/completions/opine"); !strings.Contains(script,
		"__complete") {
		t.Errorf("bash's completion is %.100q", script)
	}
	// kafka.txt names jars without their versions, and families of them with a star.
	notice := strings.Fields(strings.ReplaceAll(readText(t, prefix, "share/doc/opine/licences/kafka.txt"), ",", " "))
	jars, err := os.ReadDir(filepath.Join(prefix, "lib", "opine", string(native.Kafka)))
	testenv.Check(t, err)
	for _, jar := range jars {
		if !slices.ContainsFunc(notice, func(word string) bool {
			matched, _ := filepath.Match(word+"-[0-9]*.jar", jar.Name())
			return matched && word != "*"
		}) {
			t.Errorf("deploy/dist/kafka.txt has no licence for %s", jar.Name())
		}
	}

	tool(t, testenv.Root(), nil, "make", "uninstall", "PREFIX="+prefix)
	if left := tool(t, prefix, nil, "find", ".", "-type", "f"); left != "" {
		t.Errorf("uninstall left\n%s", left)
	}
}

func TestAnotherModuleScoresTextAsTheManualSays(t *testing.T) {
	t.Parallel()
	block := func(language, start string) string {
		match := regexp.MustCompile("(?s)```" + language + "\n(" + start + ".*?)```").
			FindStringSubmatch(repositoryFile(t, "docs/reference/go-library.md"))
		if match == nil {
			t.Fatalf("the manual has no %s that starts with %q", language, start)
		}
		return match[1]
	}
	dir := t.TempDir()
	testenv.Check(t, os.WriteFile(filepath.Join(dir, "main.go"), []byte(block("go", "package main")), 0o600))
	got := tool(t, dir, []string{"CLONE=" + testenv.Root()}, "sh", "-ec", block("sh", "go mod init"))
	if want := "screen Great positive\nspeaker awful negative\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAPlatformWithoutAPinnedPartIsRefusedWithAWayOut(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ system, machine, part, want string }{
		{"Darwin", "x86_64", string(native.Runtime), "no wheel for macOS on x86-64"},
		{"Darwin", "arm64", string(native.ClickHouse), "this is darwin-arm64"},
		{"Linux", "aarch64", string(native.ClickHouse), "this is linux-arm64"},
		{"Linux", "aarch64", string(native.RuntimeGPU), "pinned for linux-arm64"},
		{"FreeBSD", "amd64", string(native.Runtime), "this is FreeBSD-amd64"},
	} {
		dir := t.TempDir()
		uname := fmt.Sprintf("#!/bin/sh\n[ $1 = -s ] && echo %s || echo %s\n", c.system, c.machine)
		// A child process writes it, since a program that this one has open for writing cannot start.
		tool(t, dir, []string{"SCRIPT=" + uname}, "sh", "-c", `printf %s "$SCRIPT" >uname && chmod +x uname`)
		startProgram(t, filepath.Join(testenv.Root(), "deploy", "native", "fetch"),
			[]string{"PATH=" + dir + ":" + os.Getenv("PATH")}, filepath.Join(dir, c.part)).
			exits(t, 1).says(t, c.want, "Try: ")
	}
}
