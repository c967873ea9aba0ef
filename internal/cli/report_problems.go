package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"opine/internal/digest"
	"opine/internal/insight"
	"opine/internal/store"
)

const noCategories = "The active model has no categories, and so no problems.\n" +
	"Try: opine replay --model builtin --promote, or opine report --by aspect"

// problemReport is what `opine report --by problem --json` prints.
type problemReport struct {
	RefreshedAt *time.Time `json:"refreshed_at"`
	// Reviews counts all in the report's scope.
	Reviews uint64 `json:"reviews"`
	// Provisional is set while many of them are still being grouped.
	Provisional bool           `json:"provisional"`
	Problems    []problemTotal `json:"problems"`
	Requests    []problemTotal `json:"requests"`

	worded digest.Digest
}

type problemTotal struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Category string `json:"category"`
	Reviews  uint64 `json:"reviews"`
	// Share is of all reviews, from 0 to 1.
	Share float64 `json:"share"`
	Trend string  `json:"trend"`
	// Stars is what goes with the problem in one review's rating. It is nil unless that is clearly below zero.
	Stars   *float64 `json:"stars"`
	WorstIn string   `json:"worst_in"`
	Quotes  []string `json:"quotes"`
}

func reportProblems(ctx context.Context, db *store.DB, scope insight.Scope) (printedReport, error) {
	reader, report := insight.New(db), problemReport{Problems: []problemTotal{}, Requests: []problemTotal{}}
	state, err := reader.State(ctx, "")
	if errors.Is(err, store.ErrNoVersion) {
		return report, nil
	}
	if err != nil {
		return report, err
	}
	f := scope.Filter()
	f.Version, f.State = state.Version, state.State
	p, err := reader.Priorities(ctx, f, insight.Listing{Limit: cmp.Or(scope.Top, math.MaxInt)})
	report.RefreshedAt, report.Reviews, report.Provisional = state.RefreshedAt, p.Volume.Reviews, p.Provisional
	report.worded = digest.Describe(p, f, nil)
	if err == nil {
		err = report.worded.NoteSuspects(ctx, reader, f)
	}
	for _, problem := range p.Problems {
		report.Problems = append(report.Problems, totalOf(problem, p.Volume.Reviews))
	}
	for _, request := range p.Requests {
		report.Requests = append(report.Requests, totalOf(request, p.Volume.Reviews))
	}
	return report, err
}

func totalOf(p insight.Priority, all uint64) problemTotal {
	rounded := func(x float64) float64 { return math.Round(x*1e4) / 1e4 }
	total := problemTotal{
		ID:       p.ID,
		Name:     p.Name,
		Category: p.Category,
		Reviews:  p.Reviews,
		Share:    rounded(float64(p.Reviews) / float64(all)),
		Trend:    p.Trend,
		Quotes:   []string{},
	}
	if p.Cost != nil {
		total.Stars = new(rounded(p.Cost.PerReview.Stars))
	}
	if p.Worst != nil {
		total.WorstIn = p.Worst.Name
	}
	for _, quote := range p.Quotes {
		total.Quotes = append(total.Quotes, quote.Text)
	}
	return total
}

func (r problemReport) isEmpty() bool { return len(r.Problems) == 0 }

func (r problemReport) write(w io.Writer, _ int) error {
	if r.RefreshedAt == nil {
		return writeNothingCounted(w)
	}
	return r.worded.Write(w, digest.Text)
}

func (r problemReport) writeCSV(w io.Writer) error {
	rows := [][]string{
		{"problem", "category", "reviews", "share", "trend", "stars", "worst_in", "quotes", "id", "refreshed_at"},
	}
	for _, p := range r.Problems {
		stars := ""
		if p.Stars != nil {
			stars = fmt.Sprint(*p.Stars)
		}
		rows = append(rows, []string{
			p.Name, p.Category, fmt.Sprint(p.Reviews), fmt.Sprint(p.Share), p.Trend, stars, p.WorstIn,
			strings.Join(p.Quotes, "\n"), p.ID, timeCell(r.RefreshedAt),
		})
	}
	return startSheet(w, rows)
}
