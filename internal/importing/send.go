package importing

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"opine/internal/kafka"
	"opine/internal/record"
	"opine/internal/source/export"
	"opine/internal/store"
	"opine/internal/text"
)

// Destination says where files go, and what the history is to say of them.
type Destination struct {
	Topic *kafka.Client
	// DB, if not nil, lists each import from its first moment. Without it, workers list an import as they read it.
	DB      *store.DB
	Author  string
	Reading Reading
	// Progress, if set, is told how many messages Kafka has confirmed, and Started when an import is about to be sent.
	Progress func(sent int)
	Started  func(record.Import)
}

func newImport(path string) *record.Import {
	return &record.Import{
		ID: strings.ToLower(rand.Text()[:10]), File: text.Printable(strings.ToValidUTF8(filepath.Base(path), "?"), 200),
		At: time.Now().UTC().Truncate(time.Millisecond),
	}
}

// EachMessage calls use with each good row's record, and makes no import.
func (f *Files) EachMessage(ctx context.Context, use func(record.Record) error) error {
	return f.Each(ctx, asMessages(nil, use))
}

// asMessages rejects a row that Kafka would not take.
func asMessages(of *record.Import, use func(record.Record) error) func(*export.Row) error {
	return func(row *export.Row) error {
		if row.Err != nil {
			return nil
		}
		row.Origin.Import = of
		message, err := row.Record()
		if err != nil {
			return err
		}
		if message.Size() > kafka.MaxRecordBytes {
			row.Err = fmt.Errorf("the message has %d bytes, and the limit is %d", message.Size(), kafka.MaxRecordBytes)
			return nil
		}
		return use(message)
	}
}

// Send publishes each file as an import. What was read before a file breaks off is sent all the same.
func (f *Files) Send(ctx context.Context, to Destination) (err error) {
	defer func() { err = errors.Join(err, f.rejects.close()) }()
	for _, in := range f.inputs {
		if err := f.send(ctx, in, to); err != nil {
			return fmt.Errorf("stopped after %s: %w", text.Counted(f.sent, "review"), err)
		}
	}
	return nil
}

// Imports returns the ids of those of which Send has sent anything.
func (f *Files) Imports() []string { return append([]string{}, f.imports...) }

func (f *Files) send(ctx context.Context, in File, to Destination) error {
	one, sentBefore, rejectedBefore := newImport(in.Name), f.sent, f.rejected
	reporter := startReporting(ctx, to, *one, in)
	if to.Started != nil {
		to.Started(*one)
	}
	var waiting []record.Record
	var size int
	flush := func() error {
		batch := waiting
		waiting, size = waiting[:0], 0
		if reporter.undone.Load() {
			return fmt.Errorf("import %s was undone meanwhile", one.ID)
		}
		err := to.Topic.Produce(ctx, batch)
		if partly, ok := errors.AsType[kafka.PartlySentError](err); ok {
			f.sent += partly.Sent
			err = fmt.Errorf("%w\nTry: check Kafka and its disk, and import again. No review counts twice", err)
		} else if err == nil {
			f.sent += len(batch)
		}
		reporter.count(f.sent-sentBefore, f.rejected-rejectedBefore)
		if to.Progress != nil {
			to.Progress(f.sent)
		}
		return err
	}
	err := f.eachOf(ctx, in, asMessages(one, func(message record.Record) error {
		waiting = append(waiting, message)
		if size += message.Size(); size < kafka.ProduceBytes {
			return nil
		}
		return flush()
	}))
	if err == nil || len(waiting) > 0 {
		err = errors.Join(err, flush())
	}
	if f.sent > sentBefore {
		f.imports = append(f.imports, one.ID)
	}
	if reportErr := reporter.end(err == nil); reportErr != nil {
		fmt.Fprintf(f.warnings, "Warning: the history will show import %s as interrupted: %v\n", one.ID, reportErr)
	}
	return err
}
