package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"opine/internal/kafka"
	"opine/internal/record"
	"opine/internal/source/export"
)

func (a *app) publish() *cobra.Command {
	var dryRun, asJSON bool
	var partitions int
	var files *fileFlags
	cmd := &cobra.Command{
		Use:   "publish FILE...",
		Short: "Send reviews to the topic",
		Long: "Sends review exports to the topic, creating it if need be. " +
			"A review that was sent before is not counted twice, and an old export undoes no edit or delete.\n\n" + filesHelp,
		Example: "  opine publish reviews.csv\n  opine publish reviews.xlsx --text-column Answer --dry-run --json",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if partitions < 1 {
				return misusef("--partitions must be at least 1")
			}
			rows, err := a.openFiles(cmd, files, paths, false)
			if err != nil {
				return err
			}
			defer rows.close()
			if err := rows.checkIDs(); err != nil {
				return err
			}
			summary := "Published %s to topic %s.\n"
			if dryRun {
				summary = "Would publish %s to topic %s.\n"
				err = preview(cmd.Context(), rows, asJSON)
			} else {
				err = a.send(cmd.Context(), rows, partitions)
			}
			switch {
			case err != nil:
				return err
			case !asJSON:
				fmt.Printf(summary, rows.published(), a.Topic)
			case !dryRun:
				counts := rows.counts()
				counts["topic"] = a.Topic
				err = newJSON(os.Stdout).Encode(counts)
			}
			return errors.Join(err, rows.finish())
		},
	}
	files = declareFileFlags(cmd)
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "read the files and send nothing")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the counts as JSON, or with --dry-run the messages")
	cmd.Flags().IntVar(&partitions, "partitions", kafka.DefaultPartitions,
		"partitions of the topic, if it must be created")
	return cmd
}

// eachMessage calls use with each good row's record.
func eachMessage(ctx context.Context, rows *fileRows, use func(record.Record) error) error {
	return rows.each(ctx, func(row *export.Row) error {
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

func preview(ctx context.Context, rows *fileRows, printed bool) error {
	out := bufio.NewWriter(os.Stdout)
	err := eachMessage(ctx, rows, func(message record.Record) (err error) {
		if printed {
			_, err = fmt.Fprintf(out, "%s\n", message.Value)
		}
		return err
	})
	return errors.Join(err, out.Flush())
}

// send publishes the inputs. What was read before a file breaks off is sent all the same.
func (a *app) send(ctx context.Context, rows *fileRows, partitions int) error {
	client, err := a.OpenKafka(a.Topic)
	if err != nil {
		return err
	}
	defer client.Close()
	if err := client.EnsureTopic(ctx, partitions); err != nil {
		return err
	}
	defer a.stderr.endProgress()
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
		a.stderr.progress("Publishing", int64(sent), rows.total())
		return nil
	}
	err = eachMessage(ctx, rows, func(message record.Record) error {
		waiting = append(waiting, message)
		size += message.Size()
		if size < kafka.ProduceBytes {
			return nil
		}
		return flush()
	})
	if err = errors.Join(err, flush()); err != nil {
		return fmt.Errorf("stopped after %s: %w", counted(sent, "review"), err)
	}
	return nil
}
