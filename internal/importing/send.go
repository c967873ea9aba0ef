package importing

import (
	"context"
	"errors"
	"fmt"

	"opine/internal/kafka"
	"opine/internal/record"
	"opine/internal/source/export"
	"opine/internal/text"
)

// EachMessage calls use with each good row's record.
func (f *Files) EachMessage(ctx context.Context, use func(record.Record) error) error {
	return f.Each(ctx, func(row *export.Row) error {
		if row.Err != nil {
			return nil
		}
		message, err := row.Record()
		if err != nil {
			return err
		}
		if message.Size() > kafka.MaxRecordBytes {
			row.Err = fmt.Errorf("the message has %d bytes, and the limit is %d", message.Size(), kafka.MaxRecordBytes)
			return nil
		}
		return use(message)
	})
}

// Send publishes the files, and tells progress how many messages Kafka has confirmed.
// What was read before a file breaks off is sent all the same.
func (f *Files) Send(ctx context.Context, client *kafka.Client, progress func(sent int)) error {
	var waiting []record.Record
	var size, sent int
	flush := func() error {
		batch := waiting
		waiting, size = waiting[:0], 0
		if err := client.Produce(ctx, batch); err != nil {
			if partly, ok := errors.AsType[kafka.PartlySentError](err); ok {
				sent += partly.Sent
				err = fmt.Errorf("%w\nTry: check Kafka and its disk, and publish again. No review counts twice", err)
			}
			return err
		}
		sent += len(batch)
		progress(sent)
		return nil
	}
	err := f.EachMessage(ctx, func(message record.Record) error {
		waiting = append(waiting, message)
		size += message.Size()
		if size < kafka.ProduceBytes {
			return nil
		}
		return flush()
	})
	if err = errors.Join(err, flush()); err != nil {
		return fmt.Errorf("stopped after %s: %w", text.Counted(sent, "review"), err)
	}
	return nil
}
