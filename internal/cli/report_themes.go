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

func reportThemes(ctx context.Context, db *store.DB, scope insight.Scope) (themeReport, error) {
	reader, report := insight.New(db), themeReport{Themes: []themeTotal{}}
	state, err := reader.State(ctx, "")
	if err != nil {
		return report, err
	}
	if state.Themes == 0 {
		return report, errors.New(
			"there are no themes yet\nTry: opine themes add restaurants, or opine themes --help for the others")
	}
	f := insight.Filter{Version: state.Version, By: insight.ByTheme}.Only(scope.Product, scope.Source)
	subjects, err := reader.Subjects(ctx, f, insight.Ranking{Limit: state.Themes})
	for _, s := range subjects {
		report.Themes = append(report.Themes, themeTotal{s.Name, s.Tally})
	}
	if scope.Top > 0 {
		shown := slices.Concat(ranked(report.lines(), praised, scope.Top),
			ranked(report.lines(), complainedAbout, scope.Top))
		report.Themes = slices.DeleteFunc(report.Themes, func(t themeTotal) bool {
			return !slices.ContainsFunc(shown, func(line insight.AspectTotal) bool { return line.Aspect == t.Theme })
		})
	}
	report.RefreshedAt = state.RefreshedAt
	return report, err
}

func (r themeReport) lines() (lines []insight.AspectTotal) {
	for _, t := range r.Themes {
		lines = append(lines, insight.AspectTotal{
			Aspect: t.Theme, Positive: t.Positive, Neutral: t.Neutral, Negative: t.Negative,
		})
	}
	return lines
}

func (r themeReport) write(w io.Writer, top int) error {
	table := newTable(w)
	writeSides(table, r.lines(), top)
	fmt.Fprint(table, "Figures count reviews, each once for a theme")
	if r.RefreshedAt != nil {
		fmt.Fprintf(table, ", as of %s UTC or later", r.RefreshedAt.UTC().Format(time.DateTime))
	}
	fmt.Fprintln(table, ".")
	return table.Flush()
}

func (r themeReport) writeCSV(w io.Writer) error {
	rows := [][]string{{"theme", "reviews", "mentions", "positive", "neutral", "negative", "refreshed_at"}}
	for _, t := range r.Themes {
		rows = append(rows, []string{
			t.Theme, fmt.Sprint(t.Reviews), fmt.Sprint(t.Mentions),
			fmt.Sprint(t.Positive), fmt.Sprint(t.Neutral), fmt.Sprint(t.Negative), timeCell(r.RefreshedAt),
		})
	}
	return startSheet(w, rows)
}
