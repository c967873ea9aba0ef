package cli

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"opine/internal/kafka"
	"opine/internal/ops"
	"opine/internal/record"
	"opine/internal/store"
	"opine/internal/versions"
)

func (a *app) status() *cobra.Command {
	var asJSON bool
	var window time.Duration
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show the lag, the rate, dead letters and incidents",
		Long: "Shows whether the workers keep up, and what has gone wrong in the last day. It covers every\n" +
			"topic that they have read, unless you name some with --topic or in the --config file.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			if window <= 0 {
				return misusef("--window must be above 0")
			}
			db, version, err := a.OpenActive(ctx)
			if err != nil {
				return err
			}
			defer db.Close()
			topics, err := ops.TopicsRead(ctx, db, version.ID)
			if err != nil {
				return err
			}
			if a.NamesTopics(cmd.Flags()) || len(topics) == 0 {
				topics = a.TopicNames(cmd.Flags())
			}
			var clients []*kafka.Client
			for _, topic := range topics {
				client, err := a.OpenKafka(topic)
				if err != nil {
					return err
				}
				defer client.Close()
				clients = append(clients, client)
			}
			var report statusReport
			if report.Status, err = ops.ReadStatus(ctx, db, version.ID, clients, window); err != nil {
				return err
			}
			if report.NewerModel, err = versions.NewerBuiltin(ctx, db, version); err != nil {
				return err
			}
			if report.OlderRules, err = versions.OlderRules(ctx, db, version.ID); err != nil {
				return err
			}
			if asJSON {
				return newJSON(os.Stdout).Encode(report)
			}
			defer adviseOnUnread(ctx, os.Stdout, db)
			return writeStatus(os.Stdout, report)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	cmd.Flags().DurationVar(&window, "window", 3*time.Second, "for how long to measure the rates")
	return cmd
}

// statusReport is what `opine status --json` prints.
type statusReport struct {
	ops.Status
	// NewerModel names the built-in model if it is newer than the active one.
	NewerModel string `json:"newer_model"`
	// OlderRules names those that have changed since the version's first rows: "text" and "records".
	OlderRules []string `json:"older_rules"`
}

func writeOlderRules(w io.Writer, older []string) {
	if len(older) == 0 {
		return
	}
	fmt.Fprintln(w)
	for _, rules := range older {
		fmt.Fprintln(w, map[string]string{
			"text": "Older reviews were cleaned and split by an earlier release's rules. " +
				"A replay would bring them in line.",
			"records": "Older reviews got their ids, dates and ratings by an earlier release's rules. " +
				"A replay would bring them in line, if Kafka still has their records.",
		}[rules])
	}
	fmt.Fprintln(w, "Try: opine replay --promote, with the settings of opine run")
}

// writeNewerModel writes nothing unless a newer model is named.
func writeNewerModel(w io.Writer, name string) {
	if name != "" {
		fmt.Fprintf(w, "\nA newer model is built in: %s. This database keeps its own until you switch.\n", name)
		fmt.Fprintln(w, "Try: opine replay --model builtin --promote")
	}
}

func writeWorkers(w io.Writer, workers store.Workers) {
	if len(workers) == 0 {
		fmt.Fprintln(w, "Workers\tnone: nothing is scored until opine run starts")
		return
	}
	fmt.Fprintf(w, "Workers\t%d\n", len(workers))
	for _, worker := range workers {
		if worker.Blocked != "" {
			fmt.Fprintf(
				w,
				"\tone on %s writes nothing: %s\n",
				printable(worker.Host, 100),
				printable(worker.Blocked, 400),
			)
		}
	}
}

func writeStatus(w io.Writer, s statusReport) error {
	seconds := func(n float64) time.Duration { return time.Duration(n * float64(time.Second)).Round(time.Second) }
	table := newTable(w)
	fmt.Fprintln(table, "PARTITION\tCHECKPOINT\tEND\tLAG\tOLDEST WAITING")
	for _, p := range s.Partitions {
		waiting := "-"
		if p.LagRecords > 0 {
			waiting = seconds(p.LagSeconds).String()
		}
		fmt.Fprintf(table, "%s-%d\t%d\t%d\t%d\t%s\n", p.Topic, p.Partition, p.Checkpoint, p.End, p.LagRecords, waiting)
	}
	outlook := "and it is not shrinking"
	switch {
	case s.LagRecords == 0:
		outlook = "caught up"
	case s.Outlook == ops.NoWorker, s.Outlook == ops.Unread:
		outlook = "and no worker is scoring them"
	case s.Outlook == ops.Paused:
		outlook = "in paused partitions"
	case s.CatchUpSeconds != nil:
		outlook = fmt.Sprintf("about %s to catch up", seconds(*s.CatchUpSeconds))
	case s.Outlook == ops.NothingStoredYet:
		outlook = "and a worker has yet to store its next batch"
	}
	rollups, letters := "empty", fmt.Sprint(s.DeadLetters)
	if s.RollupAgeSeconds != nil {
		rollups = fmt.Sprintf("refreshed %s ago", seconds(*s.RollupAgeSeconds))
	}
	if s.DeadLetters > 0 {
		letters += " (opine dlq list)"
	}
	fmt.Fprintf(table, "\nActive version\t%s\nLag\t%s, %s\n",
		s.Version, counted(uint64(s.LagRecords), "record"), outlook)
	writeWorkers(table, s.Workers)
	fmt.Fprintf(table, "Rate\t%.0f stored and %.0f arriving per second\nDead letters\t%s\nFigures\t%s\n",
		s.StoredRate, s.ArrivalRate, letters, rollups)
	for _, i := range s.Incidents {
		incident := record.IncidentType(i.Type)
		fmt.Fprintf(table, "\n%s-%d, offsets %d to %d, at %s: %s\n",
			i.Topic, i.Partition, i.From, i.To-1, i.At.Format(time.RFC3339), incident.Summary())
		if i.Detail != "" {
			fmt.Fprintln(table, printable(i.Detail, 400))
		}
		fmt.Fprintln(table, "Try:", incident.Remedy())
		writeSee(table, incident.Place())
	}
	writeOlderRules(table, s.OlderRules)
	writeNewerModel(table, s.NewerModel)
	return table.Flush()
}
