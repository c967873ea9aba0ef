package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"opine/internal/insight"
	"opine/internal/store"
	"opine/schemas"
)

// categoryReport counts reviews. `opine report --by category --json` prints it.
type categoryReport struct {
	RefreshedAt *time.Time `json:"refreshed_at"`
	// Categories has the most complained about first.
	Categories []categoryTotal `json:"categories"`
}

type categoryTotal struct {
	Category string `json:"category"`
	insight.Tally
}

func reportCategories(ctx context.Context, db *store.DB, scope insight.Scope) (printedReport, error) {
	reader, report := insight.New(db), categoryReport{Categories: []categoryTotal{}}
	state, err := reader.State(ctx, "")
	if errors.Is(err, store.ErrNoVersion) {
		return report, nil
	}
	if err != nil {
		return report, err
	}
	f := scope.Filter()
	f.Version, f.By = state.Version, insight.ByCategory
	subjects, err := reader.Subjects(ctx, f, insight.Ranking{Rank: "negative", Limit: 2 * len(schemas.Categories())})
	for _, s := range subjects {
		report.Categories = append(report.Categories, categoryTotal{s.Name, s.Tally})
	}
	isShown := onEitherSide(report.lines(), scope.Top)
	report.Categories = slices.DeleteFunc(report.Categories, func(c categoryTotal) bool { return !isShown(c.Category) })
	report.RefreshedAt = state.RefreshedAt
	return report, err
}

func (r categoryReport) lines() (lines []insight.AspectTotal) {
	for _, c := range r.Categories {
		lines = append(lines, lineOf(c.Category, c.Tally))
	}
	return lines
}

func (r categoryReport) isEmpty() bool { return len(r.Categories) == 0 }

func (r categoryReport) write(w io.Writer, top int) error {
	if r.RefreshedAt == nil {
		return writeNothingCounted(w)
	}
	table := newTable(w)
	writeSides(table, r.lines(), top)
	fmt.Fprintf(table, "A review counts once in each category that it mentions. As of %s UTC.\n",
		r.RefreshedAt.UTC().Format(time.DateTime))
	return table.Flush()
}

func (r categoryReport) writeCSV(w io.Writer) error {
	rows := [][]string{tallyHeader("category")}
	for _, c := range r.Categories {
		rows = append(rows, tallyRow(c.Category, c.Tally, r.RefreshedAt))
	}
	return startSheet(w, rows)
}
