package corrections

import (
	"context"
	"unicode/utf8"

	"opine/internal/edits"
	"opine/internal/eval"
	"opine/internal/record"
	"opine/internal/store"
	"opine/schemas"
)

// Labels are the checked sentences that their reviews still have.
type Labels struct {
	// Reviews has one for each review, with only its checked sentences, a line each. It is what opine eval
	// and opine-train finetune read.
	Reviews []schemas.Result

	// answers has the active model's findings in the same texts.
	answers []schemas.Result
	changed int
}

// ReadLabels returns those of the active version's reviews.
func ReadLabels(ctx context.Context, db *store.DB) (l Labels, _ error) {
	standing, err := edits.Standing(ctx, db, edits.Filter{Area: area})
	if err != nil {
		return l, err
	}
	var keys []record.ReviewKey
	seen := map[record.ReviewKey]bool{}
	for _, e := range standing {
		if review := keyOf(e).review; !seen[review] {
			keys, seen[review] = append(keys, review), true
		}
	}
	reviews, err := openAll(ctx, db, keys, standing)
	for _, r := range reviews {
		l.add(r)
	}
	return l, err
}

func (l *Labels) add(r OpenReview) {
	label := schemas.Result{Review: schemas.Review{ID: r.ID}, Status: schemas.Scored}
	answer := label
	for _, s := range r.Sentences {
		if !s.Checked {
			continue
		}
		if label.Text != "" {
			label.Text += "\n"
		}
		start := utf8.RuneCountInString(label.Text)
		label.Text += s.Text
		label.Sentences = append(label.Sentences, asSentence(s.Text, s.Findings, s.names, start))
		answer.Sentences = append(answer.Sentences, asSentence(s.Text, pointsOf(s.scored), s.names, start))
		if s.Changed {
			l.changed++
		}
	}
	if answer.Text = label.Text; label.Text != "" {
		l.Reviews, l.answers = append(l.Reviews, label), append(l.answers, answer)
	}
}

// ModelScore says how the active model does on the checked sentences.
type ModelScore struct {
	Checked    int        `json:"checked" doc:"Sentences"`
	Changed    int        `json:"changed" doc:"Those that a user has corrected, and not just confirmed"`
	Complaints eval.Match `json:"complaints"`
	Praise     eval.Match `json:"praise"`
	Requests   eval.Match `json:"requests"`
	Categories eval.Match `json:"categories" doc:"Those that each review complains about"`
}

// Mark compares the model's stored findings with the labels, as opine eval would.
func (l Labels) Mark() ModelScore {
	m := ModelScore{Changed: l.changed}
	for _, r := range l.Reviews {
		m.Checked += len(r.Sentences)
	}
	s := eval.CompareFindings(l.Reviews, l.answers)
	m.Complaints, m.Praise, m.Requests, m.Categories = s.Complaints, s.Praise, s.Requests, s.Categories
	return m
}
