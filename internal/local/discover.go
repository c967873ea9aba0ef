package local

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

var errNotRunning = errors.New("opine local is not running")

// DefaultDir returns the data folder that is used unless another is named.
func DefaultDir() (string, error) { return userFolder("local") }

func userFolder(name string) (string, error) {
	if data := os.Getenv("XDG_DATA_HOME"); data != "" {
		return filepath.Join(data, "opine", name), nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share", "opine", name), err
}

// Announce lets the user's other commands find the servers, until Close.
// The note stays locked meanwhile, so one that a killed process left behind misleads nobody.
func (s *Servers) Announce() error {
	dir, err := userFolder("running")
	if err != nil {
		return err
	}
	content, err := json.Marshal(s.Addresses)
	if err != nil {
		return err
	}
	// It gets its name only once it is whole and locked.
	path := filepath.Join(dir, fmt.Sprintf("%020d-%d", time.Now().UnixNano(), os.Getpid()))
	if err := writeFile(path, string(content)); err != nil {
		return err
	}
	if err := s.lock(path); err != nil {
		return err
	}
	return os.Rename(path, path+".json")
}

// Discover returns the servers that were announced last among those still running.
func Discover() (Addresses, error) {
	dir, err := userFolder("running")
	if err != nil {
		return Addresses{}, errNotRunning
	}
	entries, _ := os.ReadDir(dir) // Without the folder nothing is running.
	for _, entry := range slices.Backward(entries) {
		path := filepath.Join(dir, entry.Name())
		if filepath.Ext(path) != ".json" {
			continue
		}
		lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
		if stale, err := lock.TryRLock(); stale || err != nil {
			_ = errors.Join(os.Remove(path), lock.Close()) // Tidying up is optional.
			continue
		}
		var addresses Addresses
		content, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(content, &addresses)
		}
		return addresses, err
	}
	return Addresses{}, errNotRunning
}
