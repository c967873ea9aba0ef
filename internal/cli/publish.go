package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"opine/internal/importing"
	"opine/internal/kafka"
	"opine/internal/record"
	"opine/internal/store"
)

func (a *app) publish() *cobra.Command {
	var dryRun, asJSON bool
	var partitions int
	var files *fileFlags
	cmd := &cobra.Command{
		Use:   "publish FILE...",
		Short: "Import files of reviews, for opine run to score",
		Long: "Sends the reviews in the files to the Kafka topic, which it creates if need be. It is safe to\n" +
			"send a file twice: no review is counted twice, and an old export undoes no edit or delete.\n\n" +
			filesHelp,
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
			defer rows.Close()
			if err := rows.CheckIDs(); err != nil {
				return err
			}
			summary := "Sent %s to topic %s.\n"
			if dryRun {
				summary = "Would send %s to topic %s.\n"
				err = preview(cmd.Context(), rows, asJSON)
			} else {
				err = a.send(cmd.Context(), rows, partitions)
			}
			switch {
			case err != nil:
				return err
			case !asJSON:
				fmt.Printf(summary, rows.Published(), a.Topic)
				for _, id := range rows.Imports() {
					fmt.Fprintln(a.stderr, "To take it back: opine imports undo", id)
				}
			case !dryRun:
				counts := rows.Counts()
				counts["topic"], counts["imports"] = a.Topic, rows.Imports()
				err = newJSON(os.Stdout).Encode(counts)
			}
			a.adviseOnLanguages(cmd.Context(), rows)
			return errors.Join(err, rows.Finish())
		},
	}
	files = declareFileFlags(cmd)
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show how the files would be read, and send nothing")
	cmd.Flags().BoolVar(&asJSON, "json", false,
		"print the counts as JSON; with --dry-run, print each message that would be sent")
	cmd.Flags().IntVar(&partitions, "partitions", kafka.DefaultPartitions,
		"how many partitions the topic gets, if it must be created")
	return cmd
}

func preview(ctx context.Context, rows *importing.Files, printed bool) error {
	out := bufio.NewWriter(os.Stdout)
	err := rows.EachMessage(ctx, func(message record.Record) (err error) {
		if printed {
			_, err = fmt.Fprintf(out, "%s\n", message.Value)
		}
		return err
	})
	return errors.Join(err, out.Flush())
}

// databaseOfTopic returns nil if none is known. The local ClickHouse says nothing of a Kafka that is elsewhere.
func (a *app) databaseOfTopic() *store.DB {
	if a.ClickHouse != "" || a.Brokers == "" {
		if db, err := a.OpenDB(); err == nil {
			return db
		}
	}
	return nil
}

// adviseOnLanguages tells of the rows that only the multilingual model would read.
func (a *app) adviseOnLanguages(ctx context.Context, rows *importing.Files) {
	db := a.databaseOfTopic()
	if db != nil {
		defer db.Close()
	}
	if advice := rows.LanguageAdvice(ctx, db); advice != nil {
		writeUnread(a.stderr, advice.Why, advice.Command)
	}
}

// send publishes the files. It lists them in the history at once if there is a database, and needs none.
func (a *app) send(ctx context.Context, rows *importing.Files, partitions int) error {
	to := importing.Destination{Progress: func(sent int) { a.stderr.progress("Sending", int64(sent), rows.Total()) }}
	if to.DB = a.databaseOfTopic(); to.DB != nil {
		defer to.DB.Close()
	}
	client, err := a.OpenKafka(a.Topic)
	if err != nil {
		return err
	}
	defer client.Close()
	if err := client.EnsureTopic(ctx, partitions); err != nil {
		return err
	}
	defer a.stderr.endProgress()
	to.Topic = client
	return rows.Send(ctx, to)
}
