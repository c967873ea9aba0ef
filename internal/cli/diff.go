package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"opine/internal/versions"
	"opine/schemas"
)

const mostSampled = 1_000_000

func (a *app) versionsDiff() *cobra.Command {
	o := newUpdateOptions()
	var sample, top int
	cmd := &cobra.Command{
		Use:   "diff [A] B",
		Short: "Compare two versions on the same reviews",
		Long: "Shows which findings version B has gained, lost or given another sentiment, compared with A. It\n" +
			"lists the aspects and categories that changed most, how well each version agrees with the stars,\n" +
			"and examples. If you name only one version, A is the active one.",
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := checkComparing(cmd, sample, top); err != nil {
				return err
			}
			if len(args) == 1 {
				args = []string{"", args[0]}
			}
			return a.compare(cmd.Context(), o, top, func(w versions.Work) (*versions.Comparison, error) {
				return w.Diff(cmd.Context(), args[0], args[1], sample)
			})
		},
	}
	cmd.Flags().IntVar(&sample, "sample", 0, "compare only `N` random reviews")
	cmd.Flags().BoolVar(&o.asJSON, "json", false, "print one JSON object")
	declareTop(cmd, &top)
	return cmd
}

func declareTop(cmd *cobra.Command, top *int) {
	cmd.Flags().IntVar(top, "top", 10, "how many aspects and example sentences a comparison shows; 0 for all aspects")
}

func checkComparing(cmd *cobra.Command, sample, top int) error {
	if cmd.Flags().Changed("sample") && (sample < 1 || sample > mostSampled) {
		return misusef("--sample must be from 1 to %d", mostSampled)
	}
	if top < 0 {
		return misusef("--top cannot be negative")
	}
	return nil
}

// compare runs a workflow that needs only ClickHouse, and prints its comparison.
func (a *app) compare(
	ctx context.Context, o *updateOptions, top int, workflow func(versions.Work) (*versions.Comparison, error),
) error {
	db, _, err := a.OpenActive(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	c, err := workflow(a.storedWork(db, o.Worker, "Comparing"))
	a.stderr.endProgress()
	if err != nil {
		return err
	}
	c.Finish(cmp.Or(top, math.MaxInt))
	if o.asJSON {
		return newJSON(os.Stdout).Encode(c)
	}
	defer printGateResult(c.Eval)
	return writeComparison(os.Stdout, c)
}

func writeComparison(w io.Writer, c *versions.Comparison) error {
	a, b := c.A.ID, cmp.Or(c.B.ID, "new model")
	table := newTable(w)
	fmt.Fprintf(table, "%s\t%14s\t%14s\t  CHANGE\n", strings.ToUpper(counted(c.Reviews, "review")), a, b)
	for _, row := range []struct {
		name string
		a, b int
	}{
		{"complaints", c.A.Complaints, c.B.Complaints},
		{"opinions", c.A.Opinions, c.B.Opinions},
		{"facts", c.A.Facts, c.B.Facts},
		{"requests", c.A.Requests, c.B.Requests},
		{"mentions of aspects", c.A.Triplets, c.B.Triplets},
		{"overall opinions", c.A.OverallOpinions, c.B.OverallOpinions},
		{"reviews with no aspect", c.A.ReviewsWithoutTriplet, c.B.ReviewsWithoutTriplet},
		{"sentences", c.A.Sentences, c.B.Sentences},
		{"sentences with no aspect", c.A.SentencesWithoutTriplet, c.B.SentencesWithoutTriplet},
	} {
		fmt.Fprintf(table, "%s\t%14d\t%14d\t%+8d\n", row.name, row.a, row.b, row.b-row.a)
	}
	fmt.Fprintf(table, "\nMentions of aspects: %d kept, %d gained, %d lost, %d flipped.\n",
		c.Kept, c.Gained, c.Lost, c.Flipped)
	if c.LeftOut > 0 {
		fmt.Fprintf(table, "Left out: %s that %s lacks or has in another state.\n", counted(c.LeftOut, "review"), b)
	}

	if len(c.Aspects) > 0 {
		fmt.Fprintf(table, "\nPOSITIVE LESS NEGATIVE\t%14s\t%14s\t  CHANGE\n", a, b)
	}
	for _, m := range c.Aspects {
		fmt.Fprintf(table, "%s\t%14s\t%14s\t%+8d\n", printable(m.Aspect, 27),
			fmt.Sprintf("%+d of %d", m.NetA, m.MentionsA), fmt.Sprintf("%+d of %d", m.NetB, m.MentionsB), m.NetB-m.NetA)
	}
	if len(c.Categories) > 0 {
		fmt.Fprintf(table, "\nCOMPLAINTS\t%14s\t%14s\t  CHANGE\n", a, b)
	}
	for _, m := range c.Categories {
		fmt.Fprintf(table, "%s\t%14d\t%14d\t%+8d\n",
			printable(m.Category, 27), m.ComplaintsA, m.ComplaintsB, m.ComplaintsB-m.ComplaintsA)
	}
	writeStars(table, c, a, b)
	for _, e := range c.Examples {
		fmt.Fprintf(table, "\n%s: %s\n  %s\t%s\n  %s\t%s\n",
			e.Change, printable(e.Sentence, 300), a, spellTriplets(e.A), b, spellTriplets(e.B))
	}
	if e := c.Estimate; e != nil {
		fmt.Fprintf(table, "\nA replay of all %s would take about %s on this machine.\n",
			counted(e.Reviews, "review"), time.Duration(math.Ceil(e.Seconds))*time.Second)
	}
	return table.Flush()
}

func writeStars(table io.Writer, c *versions.Comparison, a, b string) {
	if len(c.Stars) == 0 {
		return
	}
	fmt.Fprintf(table, "\nAGREE WITH THEIR STARS\t%14s\t%14s\t  CHANGE\n", a, b)
	for _, s := range c.Stars {
		spell := func(side versions.Agreement) string {
			return fmt.Sprintf("%.0f%% of %d", side.Percent(), side.Reviews())
		}
		fmt.Fprintf(table, "%s\t%14s\t%14s\t%+8.0f\n",
			printable(cmp.Or(s.Product, "all products"), 27), spell(s.A), spell(s.B), s.B.Percent()-s.A.Percent())
	}
	before, after := c.Stars[0].A.HappyComplaining, c.Stars[0].B.HappyComplaining
	fmt.Fprintf(table, "five-star reviews that complain\t%14d\t%14d\t%+8d\n", before, after, after-before)
	if c.StarsFall != "" {
		fmt.Fprintf(table, "\nThat is a clear fall, which blocks a promotion: %s.\n", c.StarsFall)
	}
}

func spellTriplets(triplets []schemas.Triplet) string {
	var spelt []string
	for _, t := range triplets {
		label := schemas.Finding{Kind: t.Kind, Sentiment: t.Sentiment, Category: t.Category}.Label()
		spelt = append(spelt, fmt.Sprintf("%s: %s (%s)",
			printable(t.Aspect.Text, 40), printable(t.Opinion.Text, 40), printable(label, 60)))
	}
	return cmp.Or(strings.Join(spelt, "; "), "no aspect")
}
