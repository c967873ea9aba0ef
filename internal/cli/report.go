package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"opine/aggregate"
	"opine/internal/insight"
	"opine/internal/store"
)

const defaultTop = 10

func (a *app) report() *cobra.Command {
	var scope insight.Scope
	var by string
	var asJSON, asCSV, refresh bool
	cmd := &cobra.Command{
		Use:     "report",
		Short:   "Print what customers praise and complain about",
		Example: "  opine report --product \"Harbour Inn\"\n  opine report --top 0 --csv > aspects.csv",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if scope.Top < 0 {
				return misusef("--top cannot be negative")
			}
			grouping, err := aspectOrTheme(by)
			if err != nil {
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
			var report printedReport
			if grouping == insight.ByTheme {
				report, err = reportThemes(cmd.Context(), db, scope)
			} else {
				report, err = reportAspects(cmd.Context(), db, scope)
			}
			if err != nil {
				return err
			}
			if (scope.Product != "" || scope.Source != "") && len(report.lines()) == 0 {
				fmt.Fprintln(a.stderr, "Nothing matches. --product and --source take a whole name, "+
					"in its own letter case, as the dashboard lists it.")
			}
			switch {
			case asJSON:
				return newJSON(os.Stdout).Encode(report)
			case asCSV:
				return report.writeCSV(os.Stdout)
			default:
				return report.write(os.Stdout, scope.Top)
			}
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&by, "by", "aspect", "aspect, which counts mentions, or theme, which counts reviews")
	flags.IntVar(&scope.Top, "top", defaultTop, "how many praised aspects, and how many complained about; 0 for all")
	flags.StringVar(&scope.Product, "product", "", "only this product")
	flags.StringVar(&scope.Source, "source", "", "only this source")
	flags.BoolVar(&refresh, "refresh", false, "first count all that is stored, which a running worker does within seconds")
	flags.BoolVar(&asJSON, "json", false, "print one JSON object")
	flags.BoolVar(&asCSV, "csv", false, "print a row per aspect or theme")
	cmd.MarkFlagsMutuallyExclusive("json", "csv")
	return cmd
}

type printedReport interface {
	lines() []insight.AspectTotal
	write(w io.Writer, top int) error
	writeCSV(w io.Writer) error
}

// aspectReport counts mentions.
type aspectReport insight.Summary

func reportAspects(ctx context.Context, db *store.DB, scope insight.Scope) (aspectReport, error) {
	summary, err := insight.New(db).Summary(ctx, scope)
	return aspectReport(summary), err
}

func (s aspectReport) lines() []insight.AspectTotal { return s.Aspects }

func (s aspectReport) write(w io.Writer, top int) error {
	if s.RefreshedAt == nil {
		_, err := fmt.Fprintln(w, "No review has been counted yet.\n"+
			"Try: opine publish FILE and opine run --until-idle, or opine report --refresh")
		return err
	}
	table := newTable(w)
	writeSides(table, s.Aspects, top)
	if c := s.Coverage; c != nil {
		fmt.Fprintf(table, "%s, %d without a triplet", counted(c.Reviews, "review"), c.ReviewsWithoutTriplet)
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
		fmt.Fprintf(table, ". %s, %d without a triplet.\n", counted(c.Sentences, "sentence"), c.SentencesWithoutTriplet)
	}
	fmt.Fprintf(table, "Figures count mentions, as of %s UTC.\n", s.RefreshedAt.UTC().Format(time.DateTime))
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

func timeCell(at *time.Time) string {
	if at == nil {
		return ""
	}
	return at.UTC().Format(time.RFC3339)
}

func praised(a insight.AspectTotal) uint64         { return a.Positive }
func complainedAbout(a insight.AspectTotal) uint64 { return a.Negative }

// ranked returns the top lines by a count, or all that have one if top is 0.
func ranked(lines []insight.AspectTotal, count func(insight.AspectTotal) uint64, top int) []insight.AspectTotal {
	lines = slices.DeleteFunc(slices.Clone(lines), func(a insight.AspectTotal) bool { return count(a) == 0 })
	slices.SortFunc(lines, func(a, b insight.AspectTotal) int {
		return cmp.Or(cmp.Compare(count(b), count(a)), strings.Compare(a.Aspect, b.Aspect))
	})
	return lines[:min(cmp.Or(top, len(lines)), len(lines))]
}

func writeSides(table io.Writer, lines []insight.AspectTotal, top int) {
	writeSide(table, "PRAISED", ranked(lines, praised, top))
	writeSide(table, "COMPLAINED ABOUT", ranked(lines, complainedAbout, top))
}

func writeSide(table io.Writer, title string, lines []insight.AspectTotal) {
	fmt.Fprintf(table, "%-24s\tPOSITIVE\tNEUTRAL\tNEGATIVE\n", title)
	for _, a := range lines {
		fmt.Fprintf(table, "%s\t%8d\t%7d\t%8d\n", printable(a.Aspect, 24), a.Positive, a.Neutral, a.Negative)
	}
	if len(lines) == 0 {
		fmt.Fprintln(table, "(nothing)")
	}
	fmt.Fprintln(table)
}
