package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"opine/internal/ops"
	"opine/internal/settings"
	"opine/internal/store"
	"opine/internal/versions"
)

// updateOptions are the settings of the commands that fill a version.
type updateOptions struct {
	*settings.Worker
	force, asJSON bool
	evalPaths     []string
	labels        labelFiles
}

func newUpdateOptions() *updateOptions { return &updateOptions{Worker: settings.DefaultWorker()} }

func (o *updateOptions) declare(cmd *cobra.Command) {
	flags := cmd.Flags()
	o.DeclareReplay(flags)
	flags.Float64Var(&o.Pipeline.Rate, "rate", 0,
		"score at most this many reviews a second in this process (default: no limit)")
	flags.BoolVar(&o.force, "force", false,
		"switch even if the version lacks reviews, has far fewer findings, agrees less with the stars, or "+
			"failed --eval")
	flags.BoolVar(&o.asJSON, "json", false, "print one JSON object")
}

func (o *updateOptions) declareEval(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&o.evalPaths, "eval", nil,
		"measure both models on the labels in `FILE`, and refuse to promote the new one if it is worse")
	o.labels.declare(cmd)
}

// readGate reads the labels of --eval at once, so that a bad one stops the command before any work.
// Without --eval, the gate is nil.
func (a *app) readGate(ctx context.Context, o *updateOptions) (*versions.Gate, error) {
	labels, err := o.labels.read(ctx, o.evalPaths)
	if err != nil || len(labels) == 0 {
		return nil, err
	}
	progress := func(done, total int64) {
		if done == 0 || done == total { // Each model gets a bar of its own.
			a.stderr.endProgress()
		}
		if done < total {
			a.stderr.progress("Scoring", done, total)
		}
	}
	return &versions.Gate{Files: o.evalPaths, Labels: labels, Progress: progress}, nil
}

func printGateResult(r *versions.GateResult) {
	if r != nil {
		fmt.Printf("F1 on the labels' %s: %.2f with the active model, %.2f with the new one.\n",
			r.Of, r.Active, r.New)
	}
}

// update runs a workflow that reads the topics, and prints how it ended.
func (a *app) update(
	cmd *cobra.Command, o *updateOptions, workflow func(context.Context, versions.Work) (versions.Outcome, error),
) error {
	ctx, rate := cmd.Context(), o.Pipeline.Rate
	inRange := rate == 0 || rate >= 0.01 && rate <= 1e9
	if !inRange {
		return misusef("--rate must be at least 0.01, or 0 for no limit")
	}
	db, active, err := a.OpenActive(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	read, err := ops.TopicsRead(ctx, db, active.ID)
	if err != nil {
		return err
	}
	if err := a.DefaultTopics(read, cmd.Flags()); err != nil {
		return err
	}
	if err := a.PlanWorker(o.Worker, cmd.Flags()); err != nil {
		return err
	}
	w, err := a.newWorker(o.Worker, db)
	if err != nil {
		return err
	}
	defer w.Close()
	work, err := w.AwaitWork(ctx, active)
	if err != nil {
		return err
	}
	done, err := workflow(ctx, work)
	a.stderr.endProgress()
	switch {
	case err != nil && ctx.Err() != nil:
		return errors.New("interrupted\nTry: the same command again, which goes on from here")
	case err != nil:
		return err
	case o.asJSON:
		return newJSON(os.Stdout).Encode(done)
	}
	printOutcome(done, active.ID)
	return nil
}

func printOutcome(done versions.Outcome, activeBefore string) {
	printGateResult(done.Eval)
	switch {
	case done.Already:
		fmt.Printf("Version %s, of %s, is active already.\n", done.ID, done.Model)
	case done.Active && done.ChangedSettings != "":
		fmt.Printf("Version %s, of %s, is now active. Workers write nothing until they are restarted with %s.\n",
			done.ID, done.Model, done.ChangedSettings)
	case done.Active:
		fmt.Printf("Version %s, of %s, is now active. Running workers follow by themselves.\n", done.ID, done.Model)
	default:
		fmt.Printf("Version %s, of %s, is filled.\n", done.ID, done.Model)
		if done.ChangedSettings != "" {
			fmt.Printf("Unlike the active version, it has %s.\n", done.ChangedSettings)
		}
		fmt.Printf("Next: opine versions diff %s %s, then opine versions promote %[2]s\n", activeBefore, done.ID)
	}
}

// storedWork is what a workflow runs on that reads only ClickHouse, and no topic.
func (a *app) storedWork(db *store.DB, o *settings.Worker, doing string) versions.Work {
	work := versions.Work{DB: db, Pipeline: o.Pipeline, Infer: a.InferConfig(a.log), Log: a.log}
	work.Infer.MaxWait = o.Infer.MaxWait
	work.Pipeline.Progress = a.showProgress(doing)
	return work
}
