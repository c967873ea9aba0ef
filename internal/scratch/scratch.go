// Package scratch makes temporary folders that do not outlast their process, even if that is killed.
package scratch

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

const prefix = "opine-scratch-"

// removeAtEnd waits for its input to close, and removes a folder. It tries twice, since servers that are being
// killed may still write there.
const removeAtEnd = `read -r _; rm -rf -- "$1"; [ ! -e "$1" ] || { sleep 2; rm -rf -- "$1"; }`

// Folder is a temporary folder. If its process is killed, a shell that waits for that removes it. Where there is
// no shell, or that is killed too, the next [NewFolder] does.
type Folder struct {
	Path string
	// locked tells other processes that the folder is in use.
	locked *os.File
	shell  *exec.Cmd
	alive  io.Closer
}

// NewFolder makes a folder that only its owner can enter.
func NewFolder() (*Folder, error) {
	removeAbandoned()
	f := &Folder{}
	for f.locked == nil {
		var err error
		if f.Path, err = os.MkdirTemp("", prefix); err == nil {
			f.locked, err = lockNew(f.Path)
		}
		if err != nil {
			return nil, fmt.Errorf("make a temporary folder: %w\nTry: set TMPDIR to a folder with room", err)
		}
	}
	shell := exec.Command("/bin/sh", "-c", removeAtEnd, "opine-scratch", f.Path)
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // A signal to the whole group must not reach it.
	shell.Env = []string{"PATH=/usr/bin:/bin"}
	if alive, err := shell.StdinPipe(); err == nil && shell.Start() == nil {
		f.shell, f.alive = shell, alive
	}
	return f, nil
}

// lockNew returns nil if another process took the folder for an abandoned one before it was locked.
func lockNew(path string) (*os.File, error) {
	folder, err := os.Open(path)
	if err == nil {
		// On a file system without locks this fails for every process, so none removes the folder.
		_ = syscall.Flock(int(folder.Fd()), syscall.LOCK_EX)
		if _, err = os.Stat(path); err == nil {
			return folder, nil
		}
		folder.Close()
	}
	if os.IsNotExist(err) {
		return nil, nil
	}
	return nil, err
}

// Remove deletes the folder. What it cannot delete is left for the next [NewFolder].
func (f *Folder) Remove() {
	_ = os.RemoveAll(f.Path)
	if f.shell != nil {
		_ = f.alive.Close()
		_ = f.shell.Wait()
	}
	f.locked.Close()
}

// removeAbandoned deletes this user's folders that no process has locked.
func removeAbandoned() {
	entries, _ := os.ReadDir(os.TempDir()) // Making a folder there reports the fault.
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		path := filepath.Join(os.TempDir(), entry.Name())
		folder, err := os.OpenFile(path, os.O_RDONLY|syscall.O_DIRECTORY|syscall.O_NOFOLLOW, 0)
		if err != nil {
			continue
		}
		info, err := folder.Stat()
		if err == nil && int(info.Sys().(*syscall.Stat_t).Uid) == os.Getuid() &&
			syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil {
			_ = os.RemoveAll(path)
		}
		folder.Close()
	}
}
