// Package manual lets an error name the place in the manual that helps with it. The command line prints that
// place after the error, on a line that starts with "See:". This package's tests check every link of the manual.
package manual

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// Place is a page of the manual, by its path in the repository, and perhaps one of its headings.
type Place string

type marked struct {
	error
	place Place
}

func (m *marked) Unwrap() error { return m.error }

// See marks an error with a place. The error's text stays as it is, since that may also go to a log, a dead letter
// or a reader of the dashboard. An earlier mark is kept, because it was made nearer to the cause. Nil stays nil.
func See(place Place, err error) error {
	if err == nil || Of(err) != "" {
		return err
	}
	return &marked{err, place}
}

// Of returns the place that helps with an error, or "" if there is none.
func Of(err error) Place {
	if errors.Is(err, syscall.ENOSPC) { // Any write can meet it, so none has to mark it.
		return FullDisk
	}
	if m, ok := errors.AsType[*marked](err); ok {
		return m.place
	}
	return ""
}

// Path says where the user finds the place: in the installation or the clone that this program runs from.
func (p Place) Path() string {
	program, err := os.Executable()
	if err != nil {
		return string(p)
	}
	if target, err := filepath.EvalSymlinks(program); err == nil { // macOS names the link that was run.
		program = target
	}
	return p.pathUnder(filepath.Dir(filepath.Dir(program)))
}

// pathUnder looks in the folder that holds the program's bin folder. Without a manual there, it gives the
// path in the repository.
func (p Place) pathUnder(prefix string) string {
	page, _, _ := strings.Cut(string(p), "#")
	for _, root := range []string{filepath.Join(prefix, "share", "doc", "opine"), prefix} {
		if _, err := os.Stat(filepath.Join(root, page)); err == nil {
			return filepath.Join(root, string(p))
		}
	}
	return string(p)
}
