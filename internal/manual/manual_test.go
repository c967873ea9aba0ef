package manual

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestAnErrorKeepsItsTextAndThePlaceNearestItsCause(t *testing.T) {
	err := See(FileRefused, fmt.Errorf("a.csv: %w", See(FileLimits, io.EOF)))
	if Of(err) != FileLimits || err.Error() != "a.csv: EOF" || !errors.Is(err, io.EOF) {
		t.Errorf("%q has the place %q", err, Of(err))
	}
	if See(FileRefused, nil) != nil || Of(nil) != "" || Of(io.EOF) != "" {
		t.Error("a place was made up")
	}
	if full := See(FileRefused, &fs.PathError{Op: "write", Err: syscall.ENOSPC}); Of(full) != FullDisk {
		t.Errorf("%q has the place %q", full, Of(full))
	}
}

func TestAPlaceIsFoundInAnInstallationAndInAClone(t *testing.T) {
	for _, root := range []string{"share/doc/opine", "."} {
		prefix := t.TempDir()
		if got := FullDisk.pathUnder(prefix); got != string(FullDisk) {
			t.Errorf("without a manual it is %s", got)
		}
		page := filepath.Join(prefix, root, string(Troubleshooting))
		if err := errors.Join(os.MkdirAll(filepath.Dir(page), 0o700), os.WriteFile(page, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
		if got, want := FullDisk.pathUnder(prefix), page+"#the-disk-is-full"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
