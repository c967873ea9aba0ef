package disk

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Both lie in the broker's folder, where it ignores them.
const (
	lockFile    = "opine-erase.lock"
	journalFile = "opine-erase.json"
)

// change is one batch's new bytes. It is in the journal while it is written, since half a batch fails its checksum,
// and a broker that finds one at its start drops all that follows.
type change struct {
	// Segment is a path within the folder.
	Segment string
	At      int64
	Content []byte
}

// Recover completes a write that a kill or a power cut interrupted. Call it before the broker starts.
func (f Folder) Recover(ctx context.Context) error {
	if _, err := os.Stat(filepath.Join(string(f), journalFile)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	unlock, err := f.lock(ctx)
	if err == nil {
		unlock()
	}
	return err
}

// lock keeps other processes from erasing in the folder, and completes what the last one left in the journal.
func (f Folder) lock(ctx context.Context) (unlock func(), _ error) {
	lock := flock.New(filepath.Join(string(f), lockFile))
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return nil, fmt.Errorf("lock the broker's folder: %w", err)
	}
	if err := f.applyJournal(); err != nil {
		return nil, errors.Join(fmt.Errorf("complete an interrupted erase: %w", err), lock.Close())
	}
	return func() { _ = lock.Close() }, nil // The end of the process would release it too.
}

func (f Folder) overwrite(s slot, content []byte) error {
	if err := f.writeJournal(s, content); err != nil {
		return err
	}
	return f.applyJournal()
}

func (f Folder) writeJournal(s slot, content []byte) error {
	segment, err := filepath.Rel(string(f), s.file.Name())
	if err != nil {
		return err
	}
	journal, err := os.Create(filepath.Join(string(f), journalFile))
	if err != nil {
		return err
	}
	err = json.NewEncoder(journal).Encode(change{Segment: segment, At: s.at, Content: content})
	if err := errors.Join(err, journal.Sync(), journal.Close()); err != nil {
		return err
	}
	return f.syncNames()
}

func (f Folder) applyJournal() error {
	path := filepath.Join(string(f), journalFile)
	written, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	// If the journal is not whole, the segment was never touched.
	if c := (change{}); err == nil && json.Unmarshal(written, &c) == nil && len(c.Content) >= headerBytes {
		err = f.apply(c)
	}
	if err != nil {
		return err
	}
	return os.Remove(path)
}

// apply does nothing if the broker has since deleted the batch, or compacted its segment.
func (f Folder) apply(c change) error {
	segment, err := os.OpenFile(filepath.Join(string(f), c.Segment), os.O_RDWR, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer segment.Close()
	offsetAndLength := make([]byte, lengthEnd)
	_, _ = segment.ReadAt(offsetAndLength, c.At) // A short read does not match.
	if !bytes.HasPrefix(c.Content, offsetAndLength) {
		return nil
	}
	_, err = segment.WriteAt(c.Content, c.At)
	return errors.Join(err, segment.Sync())
}

func (f Folder) syncNames() error {
	dir, err := os.Open(string(f))
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
