package cli

import (
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"opine/infer"
	"opine/internal/bench"
	"opine/internal/kafka"
	"opine/internal/settings"
)

const longestStage = time.Hour

func (a *app) bench() *cobra.Command {
	o := settings.DefaultWorker()
	var seconds float64
	var stages []string
	var asJSON bool
	var files *fileFlags
	config := bench.Config{}
	cmd := &cobra.Command{
		Use:   "bench FILE...",
		Short: "Measure how fast this machine scores your reviews",
		Long: "Scores a random sample of the reviews again and again, under new ids. It works in a topic and a\n" +
			"database of its own, which it removes at the end. The stages model and unbucketed need no\n" +
			"servers.",
		Example: "  opine bench reviews.csv --json\n  opine bench reviews.csv --stages pipeline,delay --max-wait " +
			"20ms --flush-interval 100ms",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			if inRange := 0 < seconds && seconds <= longestStage.Seconds(); !inRange {
				return misusef("--seconds must be above 0 and at most %v", longestStage.Seconds())
			} else if min(o.Infer.MaxWait, o.Pipeline.FlushInterval) < time.Millisecond {
				return misusef("--max-wait and --flush-interval must be at least 1ms")
			} else if config.Sample < 0 || config.Sample > sampleLimit || config.Backlog < 0 {
				return misusef("--sample must be between 0 and %d, and --backlog cannot be negative", sampleLimit)
			} else if config.Stages, err = parseStages(stages); err != nil {
				return err
			}
			reviews, err := a.sampleFiles(cmd, files, paths)
			if err != nil {
				return err
			}
			if slices.ContainsFunc(config.Stages, bench.Stage.NeedsServers) {
				name := "opine_bench_" + strings.ToLower(rand.Text()[:8])
				if config.Topic, err = a.OpenKafka(name); err != nil {
					return err
				}
				defer config.Topic.Close()
				if config.DB, err = a.OpenOtherDB(name); err != nil {
					return err
				}
				defer config.DB.Close()
			}
			bundle, err := a.Bundle()
			if err != nil {
				return err
			}
			inferConfig := a.InferConfig(a.log)
			inferConfig.MaxWait = o.Infer.MaxWait
			inferConfig.Remember = 0 // The benchmark repeats its reviews, and must score them each time.
			scorer, err := infer.New(inferConfig, bundle)
			if err != nil {
				return err
			}
			defer scorer.Close()
			config.Duration, config.Pipeline = time.Duration(seconds*float64(time.Second)), o.Pipeline
			config.Partitions, config.Log = kafka.DefaultPartitions, a.log
			report, err := bench.Run(cmd.Context(), config, scorer, bundle, reviews)
			if err != nil {
				return err
			}
			if asJSON {
				return newJSON(os.Stdout).Encode(report)
			}
			return writeBench(os.Stdout, report)
		},
	}
	files = declareFileFlags(cmd)
	flags := cmd.Flags()
	o.DeclareWaits(flags)
	flags.Float64Var(&seconds, "seconds", 15, "run each stage for at least this many seconds")
	flags.IntVar(&config.Sample, "sample", 0,
		"repeat a sample of `N` reviews (default: as many as the model scores in --seconds)")
	flags.IntVar(&config.Backlog, "backlog", 0,
		"give pipeline and feed a backlog of `N` reviews (default: enough to last --seconds)")
	flags.StringSliceVar(&stages, "stages", nil,
		"run only these stages, out of model, pipeline, delay, feed and unbucketed")
	flags.BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}

func parseStages(names []string) (stages []bench.Stage, _ error) {
	if len(names) == 0 {
		return bench.Stages(), nil
	}
	for _, name := range names {
		stage := bench.Stage(strings.ToLower(strings.TrimSpace(name)))
		stages = append(stages, stage)
		if !slices.Contains(bench.Stages(), stage) {
			return nil, misusef("--stages takes %v, not %q", bench.Stages(), name)
		}
	}
	return stages, nil
}

func describeMachine(m bench.Machine) string {
	return fmt.Sprintf("%s on %s with %s. %s, %s of %s",
		m.Bundle, m.Device, counted(m.Workers, "worker"), m.Platform, counted(m.Cores, "core"), m.CPU)
}

func writeBench(w io.Writer, r bench.Report) error {
	fmt.Fprintf(w, "%s\nRepeated %s of %s\n\n",
		describeMachine(r.Machine), counted(r.Sample.Sentences, "sentence"), counted(r.Sample.Reviews, "review"))
	table := newTable(w)
	speed := func(name string, speed float64, what string) {
		if speed == 0 {
			return
		}
		if r.Model > 0 && name != "model" {
			what += fmt.Sprintf("; %.2f times model", speed/r.Model)
		}
		fmt.Fprintf(table, "%s\t%.0f sentences/s\t%s\n", name, speed, what)
	}
	speed("model", r.Model, "The session alone, on bucketed batches")
	speed("pipeline", r.Pipeline, fmt.Sprintf("Kafka to ClickHouse; %.2g CPU hours per million reviews", r.CPUHours))
	speed("feed", r.Feed, fmt.Sprintf("The same without the model; %.0f per CPU second", r.FeedPerCPUSecond))
	speed("unbucketed", r.Unbucketed, "The session alone, in arrival order")
	if r.Padding != nil {
		fmt.Fprintf(table, "padding\t%.1f%%\tOf the tokens sent to the model\n", 100**r.Padding)
	}
	if r.DelayP99 > 0 {
		fmt.Fprintf(table, "delay\t%.2f s\tThe median at half load; the 99th percentile is %.2f s\n",
			r.DelayMedian, r.DelayP99)
	}
	fmt.Fprintf(table, "memory\t%.0f MB\tAt its peak\n", float64(r.PeakMemory)/1e6)
	return table.Flush()
}
