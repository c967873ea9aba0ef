package scratch

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"opine/internal/testenv"
)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestAKilledProcessLeavesNoFolder(t *testing.T) {
	const isChild = "SCRATCH_TEST_CHILD"
	if os.Getenv(isChild) != "" {
		folder, err := NewFolder()
		testenv.Check(t, err)
		defer folder.Remove()
		testenv.Check(t, os.WriteFile(filepath.Join(folder.Path, "reviews"), []byte("Good tea"), 0o600))
		fmt.Println(folder.Path)
		_, _ = io.ReadAll(os.Stdin)
		return
	}
	child := exec.Command(os.Args[0], "-test.run", t.Name())
	child.Env = append(os.Environ(), isChild+"=1", "TMPDIR="+t.TempDir())
	child.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	_, err := child.StdinPipe()
	testenv.Check(t, err)
	out, err := child.StdoutPipe()
	testenv.Check(t, err)
	testenv.Check(t, child.Start())
	path, _ := bufio.NewReader(out).ReadString('\n')
	if path = strings.TrimSpace(path); !exists(path) {
		t.Errorf("the child made no folder at %q", path)
	}
	testenv.Check(t, syscall.Kill(-child.Process.Pid, syscall.SIGKILL))
	_ = child.Wait()
	testenv.Eventually(t, "the folder is gone", func() bool { return !exists(path) })
}

func TestANewFolderRemovesThoseThatNobodyUses(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	used, err := NewFolder()
	testenv.Check(t, err)
	abandoned, other := filepath.Join(dir, prefix+"1"), filepath.Join(dir, "opine-other")
	for _, path := range []string{abandoned, other} {
		testenv.Check(t, os.MkdirAll(filepath.Join(path, "kafka"), 0o700))
	}
	next, err := NewFolder()
	testenv.Check(t, err)
	if exists(abandoned) || !exists(used.Path) {
		t.Errorf("the abandoned one exists: %v, and the one in use: %v", exists(abandoned), exists(used.Path))
	}
	used.Remove()
	next.Remove()
	if left, _ := os.ReadDir(dir); len(left) != 1 || !exists(other) {
		t.Errorf("left %v", left)
	}
}
