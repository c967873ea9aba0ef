package cli

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.uber.org/zap"

	"opine/infer"
	"opine/internal/store"
	"opine/internal/versions"
)

// updateOptions are the settings of the commands that fill a version.
type updateOptions struct {
	runOptions
	force, asJSON bool
	evalPaths     []string
	labels        labelFiles
	// verdict is set once --eval has scored both models.
	verdict *verdict
}

// verdict is both models' F1 on the user's labels.
type verdict struct {
	Active float64 `json:"active_f1"`
	New    float64 `json:"new_f1"`
}

func newUpdateOptions() *updateOptions { return &updateOptions{runOptions: defaultRunOptions()} }

func (o *updateOptions) declare(cmd *cobra.Command) {
	flags := cmd.Flags()
	o.declareFilling(flags)
	flags.Float64Var(&o.Rate, "rate", 0, "most reviews to score in a second, in this process (default: no limit)")
	flags.BoolVar(&o.force, "force", false, "switch even to a version that lacks reviews, finds far fewer triplets or scores lower")
	flags.BoolVar(&o.asJSON, "json", false, "print one JSON object")
}

func (o *updateOptions) declareEval(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&o.evalPaths, "eval", nil, "score both models on the labels in `FILE`, and block the promotion of a worse one")
	o.labels.declare(cmd)
}

// judge reads the labels at once, so that a bad one stops the command before any work.
func (a *app) judge(ctx context.Context, o *updateOptions) (versions.Judge, error) {
	files, err := o.labels.read(ctx, o.evalPaths)
	if err != nil || len(files) == 0 {
		return nil, err
	}
	return func(ctx context.Context, active, candidate *infer.Scorer) (string, error) {
		a.stderr.endProgress()
		before, err := a.evaluate(ctx, active, o.evalPaths, files, false)
		if err != nil {
			return "", err
		} else if before.Pooled.Labelled == 0 {
			return "", errors.New("the labels of --eval hold no triplet, so no model can be judged")
		}
		after, err := a.evaluate(ctx, candidate, o.evalPaths, files, false)
		if o.verdict = (&verdict{before.Pooled.F1, after.Pooled.F1}); err != nil || o.verdict.New >= o.verdict.Active {
			return "", err
		}
		return fmt.Sprintf("its F1 on the labels is %.2f, and the active model's is %.2f", o.verdict.New, o.verdict.Active), nil
	}, nil
}

func (v *verdict) print() {
	if v != nil {
		fmt.Printf("F1 on the labels: %.2f with the active model, %.2f with the new one.\n", v.Active, v.New)
	}
}

// update runs a workflow that reads the topics, and prints how it ended.
func (a *app) update(cmd *cobra.Command, o *updateOptions, workflow func(context.Context, versions.Work) (versions.Outcome, error)) error {
	ctx := cmd.Context()
	if inRange := o.Rate == 0 || o.Rate >= 0.01 && o.Rate <= 1e9; !inRange {
		return misusef("--rate must be at least 0.01, or 0 for no limit")
	}
	db, active, err := a.openActive(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	if err := a.defaultTopic(ctx, cmd.Flags(), db.Ledger(active.ID)); err != nil {
		return err
	}
	if err := a.planRun(&o.runOptions, cmd.Flags()); err != nil {
		return err
	}
	clients, err := a.openTopics(&o.runOptions)
	if err != nil {
		return err
	}
	defer clients.close()
	if err := a.awaitServers(ctx, o.startTimeout, func(ctx context.Context) error { return reach(ctx, o.runOptions, db) }); err != nil {
		return err
	}
	if err := a.awaitTopics(ctx, o.runOptions, clients, active, true); err != nil {
		return err
	}
	w := a.work(db, o.runOptions, "Scoring")
	w.Reading = a.reading(o.topics)
	done, err := workflow(ctx, w)
	if a.stderr.endProgress(); ctx.Err() != nil && err != nil {
		return errors.New("interrupted\nTry: the same command again, which goes on from here")
	} else if err != nil {
		return err
	} else if o.asJSON {
		return newJSON(os.Stdout).Encode(struct {
			versions.Outcome
			Eval *verdict `json:"eval,omitempty"`
		}{done, o.verdict})
	}
	switch o.verdict.print(); {
	case done.Already:
		fmt.Printf("Version %s, of %s, is active already.\n", done.ID, done.Model)
	case done.Active:
		fmt.Printf("Version %s, of %s, is now active. Running workers follow by themselves.\n", done.ID, done.Model)
	default:
		fmt.Printf("Version %s, of %s, is filled.\nNext: opine versions diff %s %[1]s, then opine versions promote %[1]s\n", done.ID, done.Model, active.ID)
	}
	return nil
}

// defaultTopic takes the topic that the active version reads, if none is named and there is just one.
func (a *app) defaultTopic(ctx context.Context, flags *pflag.FlagSet, ledger store.Ledger) error {
	if a.namesTopics(flags) {
		return nil
	}
	checkpoints, err := ledger.Checkpoints(ctx)
	read := map[string]bool{}
	for partition := range checkpoints {
		a.topic, read[partition.Topic] = partition.Topic, true
	}
	if len(read) > 1 {
		return misusef("the active version reads the topics %s: name those that go on, with the --topic or --config of opine run",
			strings.Join(slices.Sorted(maps.Keys(read)), ", "))
	}
	return err
}

// reading hashes all that decides which reviews the topics give.
func (a *app) reading(topics []topicPlan) string {
	all := []any{a.anyLanguage}
	for _, topic := range topics {
		all = append(all, topic.name, topic.backfillOf, topic.settings)
	}
	spelt, _ := json.Marshal(all) // It holds only text and flags.
	return fmt.Sprintf("%.8x", sha256.Sum256(spelt))
}

// work shows progress as a bar on a terminal, and elsewhere as a line of the log now and then.
func (a *app) work(db *store.DB, o runOptions, doing string) versions.Work {
	var mutex sync.Mutex
	var since, logged time.Time
	var from, last int64
	o.QueueBytes = o.queueMiB << 20
	o.Progress = func(done, total int64) {
		mutex.Lock()
		defer mutex.Unlock()
		if done == 0 && last > 0 || since.IsZero() { // Another phase has begun.
			since, logged, from = time.Now(), time.Now(), done
			a.stderr.endProgress()
		}
		a.stderr.progress(doing, done, total)
		if last = done; !a.stderr.terminal && done > from && time.Since(logged) > 10*time.Second {
			left := time.Duration(float64(time.Since(since)) * float64(total-done) / float64(done-from))
			a.log.Info("progress", zap.Int64("done", done), zap.Int64("total", total), zap.Duration("left", left.Round(time.Second)))
			logged = time.Now()
		}
	}
	return versions.Work{DB: db, Pipeline: o.Config, Infer: a.inferConfig(o.maxWait), Log: a.log}
}
