package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"opine/aggregate"
	"opine/internal/digest"
	"opine/internal/insight"
	"opine/internal/store"
)

const defaultTop = 10

func (a *app) report() *cobra.Command {
	var scope insight.Scope
	var by string
	var asJSON, asCSV, refresh bool
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Print what customers complain about and praise",
		Example: "  opine report --by problem --from 2026-03-01\n  opine report --product \"Harbour Inn\"\n" +
			"  opine report --top 0 --csv > aspects.csv",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if scope.Top < 0 {
				return misusef("--top cannot be negative")
			}
			grouping, makeReport := findReport(by)
			if makeReport == nil {
				return misusef("--by must be problem, category, aspect or theme, not %q", by)
			}
			if err := checkDays(scope); err != nil {
				return err
			}
			db, err := a.OpenMigrated(cmd.Context())
			if err != nil {
				return err
			}
			defer db.Close()
			if refresh {
				if err := aggregate.New(db).Refresh(cmd.Context()); err != nil {
					return err
				}
			}
			report, err := makeReport(cmd.Context(), db, scope)
			if err != nil {
				return err
			}
			if report.isEmpty() {
				a.explainEmpty(cmd.Context(), db, scope, grouping)
			}
			defer adviseOnUnread(cmd.Context(), a.stderr, db)
			switch {
			case asJSON:
				return newJSON(os.Stdout).Encode(report)
			case asCSV:
				if problems, ok := report.(problemReport); ok && problems.Provisional {
					fmt.Fprintln(a.stderr, digest.Provisional)
				}
				return report.writeCSV(os.Stdout)
			default:
				return report.write(os.Stdout, scope.Top)
			}
		},
	}
	flags := cmd.Flags()
	flags.StringVar(
		&by,
		"by",
		"aspect",
		"what to list: problem, category, theme or aspect; aspect counts mentions, and the others count reviews",
	)
	flags.IntVar(
		&scope.Top,
		"top",
		defaultTop,
		"how many rows each list has; 0 for all",
	)
	declareScope(flags, &scope)
	flags.BoolVar(
		&refresh,
		"refresh",
		false,
		"first bring the figures up to date; not needed while a worker runs",
	)
	flags.BoolVar(&asJSON, "json", false, "print one JSON object")
	flags.BoolVar(&asCSV, "csv", false, "print a row per problem, category, aspect or theme")
	cmd.MarkFlagsMutuallyExclusive("json", "csv")
	return cmd
}

type printedReport interface {
	isEmpty() bool
	write(w io.Writer, top int) error
	writeCSV(w io.Writer) error
}

type reportMaker func(context.Context, *store.DB, insight.Scope) (printedReport, error)

// findReport takes a value of --by, in the singular or the plural. The maker is nil for one that is unknown.
func findReport(by string) (insight.Grouping, reportMaker) {
	grouping := insight.Grouping(strings.TrimSuffix(strings.Replace(strings.ToLower(by), "ies", "y", 1), "s"))
	return grouping, map[insight.Grouping]reportMaker{
		insight.ByProblem: reportProblems, insight.ByCategory: reportCategories,
		insight.ByAspect: reportAspects, insight.ByTheme: reportThemes,
	}[grouping]
}

// explainEmpty says why a report lists nothing: the model has no categories, or the scope picks no reviews.
func (a *app) explainEmpty(ctx context.Context, db *store.DB, scope insight.Scope, by insight.Grouping) {
	if by == insight.ByProblem || by == insight.ByCategory {
		// The report has been made, so a failure here only costs the advice.
		p, _ := insight.New(db).Priorities(ctx, scope.Filter(), insight.Listing{Limit: 1})
		if p.Volume.Reviews > 0 && !p.Grouped {
			fmt.Fprintln(a.stderr, noCategories)
		}
		if p.Volume.Reviews > 0 {
			return
		}
	}
	a.explainNoMatch(scope)
}

// aspectReport counts mentions.
type aspectReport insight.Summary

func reportAspects(ctx context.Context, db *store.DB, scope insight.Scope) (printedReport, error) {
	summary, err := insight.New(db).Summary(ctx, scope)
	return aspectReport(summary), err
}

func (s aspectReport) isEmpty() bool { return len(s.Aspects) == 0 }

func writeNothingCounted(w io.Writer) error {
	_, err := fmt.Fprintln(w, "No review has been counted yet.\n"+
		"Try: opine publish FILE and opine run --until-idle, or opine report --refresh")
	return err
}

func (s aspectReport) write(w io.Writer, top int) error {
	if s.RefreshedAt == nil {
		return writeNothingCounted(w)
	}
	table := newTable(w)
	writeSides(table, s.Aspects, top)
	if c := s.Coverage; c != nil {
		fmt.Fprintf(table, "%s, %d with no aspect", counted(c.Reviews, "review"), c.ReviewsWithoutTriplet)
		var unscored []string
		if c.ReviewsUnsupportedLanguage > 0 {
			unscored = append(unscored, fmt.Sprintf("%d in an unsupported language", c.ReviewsUnsupportedLanguage))
		}
		if c.ReviewsFailed > 0 {
			unscored = append(unscored, fmt.Sprintf("%d failed", c.ReviewsFailed))
		}
		if len(unscored) > 0 {
			fmt.Fprintf(table, " (%s)", strings.Join(unscored, ", "))
		}
		fmt.Fprintf(table, ". %s, %d with no aspect.\n", counted(c.Sentences, "sentence"), c.SentencesWithoutTriplet)
	}
	fmt.Fprintf(table, "An aspect is the thing spoken of, and each mention of one counts. As of %s UTC.\n",
		s.RefreshedAt.UTC().Format(time.DateTime))
	return table.Flush()
}

func (s aspectReport) writeCSV(w io.Writer) error {
	rows := [][]string{{"aspect", "mentions", "positive", "neutral", "negative", "refreshed_at"}}
	for _, a := range s.Aspects {
		rows = append(rows, []string{
			a.Aspect, fmt.Sprint(a.Mentions), fmt.Sprint(a.Positive), fmt.Sprint(a.Neutral),
			fmt.Sprint(a.Negative), timeCell(s.RefreshedAt),
		})
	}
	return startSheet(w, rows)
}
