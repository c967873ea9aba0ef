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
)

// themeReport counts reviews. `opine report --by theme --json` prints it.
type themeReport struct {
	RefreshedAt *time.Time   `json:"refreshed_at"`
	Themes      []themeTotal `json:"themes"`
}

type themeTotal struct {
	Theme string `json:"theme"`
	insight.Tally
}

func reportThemes(ctx context.Context, db *store.DB, scope insight.Scope) (printedReport, error) {
	reader, report := insight.New(db), themeReport{Themes: []themeTotal{}}
	state, err := reader.State(ctx, "")
	if err != nil {
		return report, err
	}
	if state.Themes == 0 {
		return report, errors.New(
			"there are no themes yet\nTry: opine themes add restaurants, or opine themes --help for the others")
	}
	f := scope.Filter()
	f.Version, f.By = state.Version, insight.ByTheme
	subjects, err := reader.Subjects(ctx, f, insight.Ranking{Limit: state.Themes})
	for _, s := range subjects {
		report.Themes = append(report.Themes, themeTotal{s.Name, s.Tally})
	}
	isShown := onEitherSide(report.lines(), scope.Top)
	report.Themes = slices.DeleteFunc(report.Themes, func(t themeTotal) bool { return !isShown(t.Theme) })
	report.RefreshedAt = state.RefreshedAt
	return report, err
}

func (r themeReport) lines() (lines []insight.AspectTotal) {
	for _, t := range r.Themes {
		lines = append(lines, lineOf(t.Theme, t.Tally))
	}
	return lines
}

func (r themeReport) isEmpty() bool { return len(r.Themes) == 0 }

func (r themeReport) write(w io.Writer, top int) error {
	table := newTable(w)
	writeSides(table, r.lines(), top)
	fmt.Fprint(table, "A review counts once in each theme that it mentions")
	if r.RefreshedAt != nil {
		fmt.Fprintf(table, ". As of %s UTC or later", r.RefreshedAt.UTC().Format(time.DateTime))
	}
	fmt.Fprintln(table, ".")
	return table.Flush()
}

func (r themeReport) writeCSV(w io.Writer) error {
	rows := [][]string{tallyHeader("theme")}
	for _, t := range r.Themes {
		rows = append(rows, tallyRow(t.Theme, t.Tally, r.RefreshedAt))
	}
	return startSheet(w, rows)
}
