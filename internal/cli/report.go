package cli

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"opine/aggregate"
	"opine/internal/record"
)

const defaultTop = 10

func (a *app) report() *cobra.Command {
	var filter record.Filter
	var asJSON, asCSV, refresh bool
	cmd := &cobra.Command{
		Use:     "report",
		Short:   "Print what customers praise and complain about",
		Example: "  opine report --product \"Harbour Inn\"\n  opine report --top 0 --csv > aspects.csv",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if filter.Top < 0 {
				return misusef("--top cannot be negative")
			}
			summary, err := a.summarise(cmd.Context(), filter, refresh)
			switch {
			case err != nil:
				return err
			case asJSON:
				return newJSON(os.Stdout).Encode(summary)
			case asCSV:
				return writeReportCSV(os.Stdout, summary)
			default:
				return writeReport(os.Stdout, summary, filter.Top)
			}
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&filter.Top, "top", defaultTop, "how many praised aspects, and how many complained about; 0 for all")
	flags.StringVar(&filter.Product, "product", "", "only this product")
	flags.StringVar(&filter.Source, "source", "", "only this source")
	flags.BoolVar(&refresh, "refresh", false, "refresh the roll-ups first; otherwise they can be a minute old")
	flags.BoolVar(&asJSON, "json", false, "print one JSON object")
	flags.BoolVar(&asCSV, "csv", false, "print a row per aspect")
	cmd.MarkFlagsMutuallyExclusive("json", "csv")
	return cmd
}

func (a *app) summarise(ctx context.Context, filter record.Filter, refresh bool) (record.Summary, error) {
	db, err := a.openDB()
	if err != nil {
		return record.Summary{}, err
	}
	defer db.Close()
	rollups := aggregate.New(db)
	if err = db.CheckMigrated(ctx); err == nil && refresh {
		err = rollups.Refresh(ctx)
	}
	if err != nil {
		return record.Summary{}, err
	}
	return rollups.Summary(ctx, filter)
}

func writeReport(w io.Writer, s record.Summary, top int) error {
	if s.RefreshedAt == nil {
		_, err := fmt.Fprintln(w, "The roll-ups hold no reviews yet.\nTry: opine publish FILE and opine run --until-idle, or opine report --refresh")
		return err
	}
	table := newTable(w)
	for _, side := range []struct {
		title string
		count func(record.AspectTotal) uint64
	}{
		{"PRAISED", func(a record.AspectTotal) uint64 { return a.Positive }},
		{"COMPLAINED ABOUT", func(a record.AspectTotal) uint64 { return a.Negative }},
	} {
		ranked := slices.DeleteFunc(slices.Clone(s.Aspects), func(a record.AspectTotal) bool { return side.count(a) == 0 })
		slices.SortFunc(ranked, func(a, b record.AspectTotal) int {
			return cmp.Or(cmp.Compare(side.count(b), side.count(a)), strings.Compare(a.Aspect, b.Aspect))
		})
		if top > 0 {
			ranked = ranked[:min(top, len(ranked))]
		}
		fmt.Fprintf(table, "%-24s\tPOSITIVE\tNEUTRAL\tNEGATIVE\n", side.title)
		for _, a := range ranked {
			fmt.Fprintf(table, "%s\t%8d\t%7d\t%8d\n", printable(a.Aspect, 24), a.Positive, a.Neutral, a.Negative)
		}
		if len(ranked) == 0 {
			fmt.Fprintln(table, "(nothing)")
		}
		fmt.Fprintln(table)
	}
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

func writeReportCSV(w io.Writer, s record.Summary) error {
	rows := [][]string{{"aspect", "mentions", "positive", "neutral", "negative", "refreshed_at"}}
	var refreshed string
	if s.RefreshedAt != nil {
		refreshed = s.RefreshedAt.UTC().Format(time.RFC3339)
	}
	for _, a := range s.Aspects {
		rows = append(rows, []string{
			spreadsheetText(a.Aspect), fmt.Sprint(a.Mentions), fmt.Sprint(a.Positive), fmt.Sprint(a.Neutral), fmt.Sprint(a.Negative), refreshed,
		})
	}
	return csv.NewWriter(w).WriteAll(rows)
}
