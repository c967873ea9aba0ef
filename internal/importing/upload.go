package importing

import (
	"context"
	"io"
	"os"
	"time"

	"go.uber.org/zap"

	"opine/internal/kafka"
	"opine/internal/record"
	"opine/internal/source/export"
	"opine/internal/source/table"
)

// Upload is one of the [Uploads].
type Upload struct {
	ID, Name string
	Bytes    int64

	of   *Uploads
	path string

	// The mutex of the Uploads guards the rest. waiting is set from its arrival until it is imported or discarded.
	waiting bool
	seenAt  time.Time
	expiry  *time.Timer
	latest  *attempt
}

// attempt is one reading of an upload. Its other fields may be read once done is closed.
type attempt struct {
	cancel context.CancelFunc
	done   chan struct{}

	preview FilePreview
	// files is nil unless the upload can be imported so. It stays open for that.
	files *Files
}

// end stops the attempt, and returns once its files are closed.
func (a *attempt) end() {
	a.cancel()
	<-a.done
	if a.files != nil {
		a.files.Close()
	}
}

func (u *Upload) start() {
	u.of.mutex.Lock()
	defer u.of.mutex.Unlock()
	u.waiting, u.seenAt, u.expiry = true, time.Now(), time.AfterFunc(uploadLifetime, u.Discard)
	u.read(nil)
}

// Read starts to read the file again, with other choices.
func (u *Upload) Read(r Reading) error {
	u.of.mutex.Lock()
	defer u.of.mutex.Unlock()
	if !u.waiting || u.of.ctx.Err() != nil {
		return ErrGone
	}
	u.read(&r)
	return nil
}

// read takes the remembered choices if it is given none. The caller holds the mutex.
func (u *Upload) read(r *Reading) {
	ctx, cancel := context.WithCancel(u.of.ctx)
	before, a := u.latest, &attempt{cancel: cancel, done: make(chan struct{})}
	if u.latest = a; before != nil {
		before.cancel()
	}
	u.of.working.Go(func() {
		defer close(a.done)
		if before != nil {
			before.end()
		}
		var err error
		if a.preview = emptyPreview(Reading{}); r != nil {
			a.preview.Reading = *r
		} else {
			a.preview.Reading, a.preview.RememberedFrom, err = remembered(ctx, u.of.db,
				func(options table.Options) ([]string, error) { return u.header(ctx, options) })
			if r := &a.preview.Reading; r.Encoding != "" && !u.needsEncoding(ctx) {
				r.Encoding = "" // Only the last file had been through a spreadsheet.
			}
		}
		if err == nil {
			a.files, err = u.open(ctx, &a.preview)
		}
		if err != nil {
			a.preview.fail(err)
		}
	})
}

func (u *Upload) needsEncoding(ctx context.Context) bool {
	content, err := os.Open(u.path)
	if err != nil {
		return true
	}
	defer content.Close()
	return table.NeedsEncoding(ctx, u.Name, content)
}

func (u *Upload) header(ctx context.Context, options table.Options) ([]string, error) {
	content, err := os.Open(u.path)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return export.Header(ctx, u.Name, content, options)
}

// open fills in a preview, and returns the file if it can be imported so.
func (u *Upload) open(ctx context.Context, p *FilePreview) (_ *Files, err error) {
	header, err := u.header(ctx, p.Reading.tableOptions())
	if err != nil {
		return nil, err
	}
	p.offer(header)
	options, err := p.Reading.Options()
	if err != nil {
		return nil, err
	}
	content, err := os.Open(u.path)
	if err != nil {
		return nil, err
	}
	files, file := NewFiles(io.Discard, ""), File{Name: u.Name, layout: layoutOf(header)}
	files.OnClose(func() { content.Close() })
	var first *record.Record
	if file.File, err = export.Open(ctx, u.Name, content, options); err == nil {
		files.Add(file)
		first, err = p.read(ctx, u.of.db, file)
	}
	if err == nil {
		err = checkMapping(ctx, u.of.db, u.of.topic, *first)
	}
	if err != nil {
		files.Close()
		return nil, err
	}
	return files, nil
}

// Preview waits for the latest reading. It returns nil if ctx ends first, or if another reading has begun.
func (u *Upload) Preview(ctx context.Context) *FilePreview {
	latest := func() *attempt {
		u.of.mutex.Lock()
		defer u.of.mutex.Unlock()
		return u.latest
	}
	a := latest()
	select {
	case <-a.done:
		if a == latest() {
			return &a.preview
		}
	case <-ctx.Done():
	}
	return nil
}

// Discard removes the file, unless it is being imported.
func (u *Upload) Discard() {
	u.of.mutex.Lock()
	defer u.of.mutex.Unlock()
	if u.waiting && u.of.ctx.Err() == nil {
		u.discard()
	}
}

// discard is for a caller that holds the mutex.
func (u *Upload) discard() {
	u.waiting = false
	u.expiry.Stop()
	delete(u.of.all, u.ID)
	u.of.working.Go(func() {
		u.latest.end()
		_ = os.Remove(u.path) // At the latest it goes with the folder.
	})
}

func (u *Upload) remove() {
	u.of.mutex.Lock()
	defer u.of.mutex.Unlock()
	delete(u.of.all, u.ID)
	_ = os.Remove(u.path)
}

// Import starts to send the file as the latest preview shows it, and returns the import's id once the history has
// it. The sending goes on whatever becomes of ctx.
func (u *Upload) Import(ctx context.Context, author string) (id string, _ error) {
	if err := u.of.CheckWorkers(ctx); err != nil {
		return "", err
	}
	client, err := u.of.open(u.of.topic)
	if err != nil {
		return "", err
	}
	err = client.EnsureTopic(ctx, kafka.DefaultPartitions)
	if err == nil {
		err = u.take()
	}
	if err != nil {
		client.Close()
		return "", err
	}
	started, a := make(chan string), u.latest
	go func() {
		defer u.of.working.Done()
		defer client.Close()
		defer u.remove()
		defer a.end()
		if err := a.files.Send(u.of.ctx, Destination{
			Topic: client, DB: u.of.db, Author: author, Reading: a.preview.Reading,
			Started: func(one record.Import) { started <- one.ID },
		}); err != nil {
			u.of.log.Warn("an import stopped before the end of its file", zap.Error(err))
		}
	}()
	return <-started, nil
}

// take ends the upload's wait, so that of two requests to import it only one does.
func (u *Upload) take() error {
	u.of.mutex.Lock()
	defer u.of.mutex.Unlock()
	if !u.waiting || u.of.ctx.Err() != nil {
		return ErrGone
	}
	select {
	case <-u.latest.done:
	default:
		return ErrNotReady
	}
	if u.latest.files == nil {
		return ErrNotReady
	}
	u.waiting = false
	u.expiry.Stop()
	u.of.working.Add(1)
	return nil
}
