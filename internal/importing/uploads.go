package importing

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"go.uber.org/zap"

	"opine/internal/kafka"
	"opine/internal/scratch"
	"opine/internal/store"
)

const (
	// MaxUploadBytes is the most that one upload may hold.
	MaxUploadBytes = 1 << 30
	// mostUploads bounds the disk and the memory that uploads take together.
	mostUploads = 4
	// uploadLifetime is how long an upload that nobody looks at waits to be imported.
	uploadLifetime = time.Hour
)

// Why an upload is refused.
var (
	ErrTooLarge = errors.New("the file is larger than 1 GiB. Compress it with gzip, split it, or use opine publish")
	ErrNoWorker = errors.New("no worker would score these reviews")
	ErrCrowded  = errors.New("too many files are being imported at once. Try again when one is done")
	ErrGone     = errors.New("the dashboard no longer has that file. If it is not in the history, choose it again")
	ErrNotReady = errors.New("the file cannot be imported as it is being read now")
	ErrNotSaved = errors.New("the file could not be saved")
)

// Uploads are the files that users have given a dashboard. Each lies in a temporary folder from when it arrives
// until it is sent, so nothing is imported of a file that does not arrive whole. The caller must close it.
type Uploads struct {
	db    *store.DB
	topic string
	open  func(topic string) (*kafka.Client, error)
	log   *zap.Logger

	// ctx ends with Close. Reading and sending outlast the request that started them.
	ctx     context.Context
	cancel  context.CancelFunc
	working sync.WaitGroup

	mutex  sync.Mutex
	folder *scratch.Folder
	all    map[string]*Upload
}

// NewUploads starts nothing. The files go to a topic, for which open returns a client.
func NewUploads(db *store.DB, topic string, open func(string) (*kafka.Client, error), log *zap.Logger) *Uploads {
	ctx, cancel := context.WithCancel(context.Background())
	return &Uploads{db: db, topic: topic, open: open, log: log, ctx: ctx, cancel: cancel, all: map[string]*Upload{}}
}

// Close interrupts what is being sent, and removes every file.
func (u *Uploads) Close() {
	u.mutex.Lock()
	u.cancel()
	u.mutex.Unlock()
	u.working.Wait()
	if u.folder != nil {
		u.folder.Remove()
	}
}

// CheckWorkers returns [ErrNoWorker] unless a worker would score what is imported now.
func (u *Uploads) CheckWorkers(ctx context.Context) error {
	if u.open == nil {
		return fmt.Errorf("%w, since the dashboard knows no Kafka. Start it with --brokers", ErrNoWorker)
	}
	workers, err := u.db.Workers(ctx)
	if err == nil && !workers.Score(u.topic) {
		err = fmt.Errorf("%w. Start opine run on the topic %s", ErrNoWorker, u.topic)
	}
	return err
}

// Receive streams a file to disk, and starts to read it with the choices that are remembered for its layout.
func (u *Uploads) Receive(name string, content io.Reader) (*Upload, error) {
	upload, err := u.add(name)
	if err != nil {
		return nil, err
	}
	defer u.working.Done()
	file, err := os.OpenFile(upload.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		upload.Bytes, err = io.Copy(file, io.LimitReader(content, MaxUploadBytes+1))
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		err = fmt.Errorf("%w: %w", ErrNotSaved, err)
	} else if upload.Bytes > MaxUploadBytes {
		err = ErrTooLarge
	}
	if err != nil {
		upload.remove()
		return nil, err
	}
	upload.start()
	return upload, nil
}

// add makes room by dropping the upload that has waited longest, as that of a closed tab does.
func (u *Uploads) add(name string) (_ *Upload, err error) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	if err := u.ctx.Err(); err != nil {
		return nil, err
	}
	if len(u.all) >= mostUploads {
		var oldest *Upload
		for _, other := range u.all {
			if other.waiting && (oldest == nil || other.seenAt.Before(oldest.seenAt)) {
				oldest = other
			}
		}
		if oldest == nil {
			return nil, ErrCrowded
		}
		oldest.discard()
	}
	if u.folder == nil {
		if u.folder, err = scratch.NewFolder(); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrNotSaved, err)
		}
	}
	upload := &Upload{ID: rand.Text(), Name: newImport(name).File, of: u}
	upload.path = filepath.Join(u.folder.Path, upload.ID)
	u.all[upload.ID] = upload
	u.working.Add(1)
	return upload, nil
}

// Find returns an upload that waits to be imported, or [ErrGone].
func (u *Uploads) Find(id string) (*Upload, error) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	upload := u.all[id]
	if upload == nil || !upload.waiting {
		return nil, ErrGone
	}
	upload.seenAt = time.Now()
	upload.expiry.Reset(uploadLifetime)
	return upload, nil
}
