package versions

import (
	"context"
	"fmt"

	"opine/infer"
	"opine/internal/eval"
	"opine/internal/manual"
	"opine/internal/store"
	"opine/schemas"
)

// Gate keeps a model from being promoted if it scores lower than the active one on the user's labels.
type Gate struct {
	// Files are the names of the label files, and Labels the labelled reviews of each.
	Files  []string
	Labels [][]schemas.Result
	// Progress is told how many of the reviews a model has scored, from none to all.
	Progress func(done, total int64)
}

// GateResult is both models' F1 on the labels.
type GateResult struct {
	// Of says what was scored: "complaints" where the labels have kinds, and otherwise "triplets".
	Of     string  `json:"of"`
	Active float64 `json:"active_f1"`
	New    float64 `json:"new_f1"`
}

// objection says why the new model must not be promoted. It is empty if it may be, or if there is no result.
func (r *GateResult) objection() string {
	if r == nil || r.New >= r.Active {
		return ""
	}
	return fmt.Sprintf("its F1 on the labels' %s is %.2f, and the active model's is %.2f", r.Of, r.New, r.Active)
}

// f1 returns the figure by which the gate compares two models, and what it is of.
func (g *Gate) f1(ctx context.Context, scorer *infer.Scorer) (f1 float64, of string, err error) {
	report, err := eval.Run(ctx, scorer, g.Files, g.Labels, false, g.Progress)
	if err != nil {
		return 0, "", err
	}
	g.Progress(int64(report.Pooled.Reviews), int64(report.Pooled.Reviews))
	measure, of := report.Pooled.Headline()
	if measure.Labelled == 0 {
		return 0, "", fmt.Errorf("the labels of --eval hold no %s, so no model can be judged", of)
	}
	return measure.F1, of, nil
}

// runGate scores the active version's model and a candidate. Without a gate, the result is nil.
func (w Work) runGate(ctx context.Context, gate *Gate, active store.Version, candidate Model) (*GateResult, error) {
	if gate == nil {
		return nil, nil
	}
	current, err := w.load(ctx, active)
	if err != nil {
		return nil, err
	}
	defer current.Close()
	activeF1, of, err := gate.f1(ctx, current.Scorer)
	if err != nil {
		return nil, err
	}
	newF1, _, err := gate.f1(ctx, candidate.Scorer)
	if err != nil {
		return nil, err
	}
	return &GateResult{Of: of, Active: activeF1, New: newF1}, nil
}

// saveGateResult sets or lifts the objection to a version, so that a later promotion without --eval also heeds it.
// It returns the version as it then stands. A nil result changes nothing.
func (w Work) saveGateResult(ctx context.Context, v *store.State, result *GateResult) (*store.State, error) {
	if result == nil {
		return v, nil
	}
	h, err := w.appendEntry(ctx, func(h store.History) (*store.Entry, error) {
		now, err := find(h, v.ID)
		if err != nil || now.Objection == result.objection() {
			return nil, err
		}
		return &store.Entry{Action: store.Judge, Version: v.Version, Objection: result.objection()}, nil
	})
	return h.Find(v.ID), err
}

// refuseIfObjected returns the error that stops a promotion, or nil if there is no objection.
func refuseIfObjected(name, objection string) error {
	if objection == "" {
		return nil
	}
	return manual.See(manual.ChangeModel,
		fmt.Errorf("%s was not promoted: %s\nTry: --force, to promote it all the same", name, objection))
}
