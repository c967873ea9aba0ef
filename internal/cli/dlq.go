package cli

import (
	"bufio"
	"fmt"
	"os"
	"regexp"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"opine/internal/ops"
	"opine/internal/settings"
)

var position = regexp.MustCompile(`^[\w.-]+-\d+@\d+$`)

func positions(_ *cobra.Command, args []string) error {
	for _, arg := range args {
		if !position.MatchString(arg) {
			return misusef("a position is like reviews-0@17, not %q", arg)
		}
	}
	return nil
}

func (a *app) dlq() *cobra.Command {
	var letters ops.Letters
	cmd := &cobra.Command{
		Use:   "dlq list|retry",
		Short: "List and retry dead letters: records that could not be read or scored",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return misusef("say dlq list or dlq retry") },
	}
	cmd.PersistentFlags().StringVar(&letters.Reason, "reason", "", "only the dead letters whose reason has this `TEXT`")
	cmd.AddCommand(a.dlqList(&letters), a.dlqRetry(&letters))
	return cmd
}

func (a *app) dlqList(letters *ops.Letters) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "list [POSITION...]",
		Short:   "List the dead letters, each with its reason",
		Example: "  opine dlq list\n  opine dlq list reviews-0@17 --json",
		Args:    positions,
		RunE: func(cmd *cobra.Command, args []string) error {
			db, version, err := a.OpenActive(cmd.Context())
			if err != nil {
				return err
			}
			defer db.Close()
			letters.Version, letters.Positions = version.ID, args
			if a.NamesTopics(cmd.Flags()) {
				letters.Topics = a.TopicNames(cmd.Flags())
			}
			out := bufio.NewWriter(os.Stdout)
			table, listed := newTable(out), 0
			err = letters.Each(cmd.Context(), db, func(page []ops.Letter) error {
				for _, l := range page {
					listed++
					if asJSON {
						_ = newJSON(out).Encode(newListedLetter(l)) // Flush reports it.
						continue
					}
					if listed == 1 {
						fmt.Fprintln(table, "POSITION\tID\tREASON\tVALUE")
					}
					fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", l.Name(), printable(l.ReviewKey.ID, 24),
						printable(l.Reason, 70), printable(string(l.Value[:min(len(l.Value), 400)]), 60))
				}
				if err := table.Flush(); err != nil {
					return err
				}
				return out.Flush()
			})
			if listed == 0 && err == nil {
				fmt.Fprintln(a.stderr, "No dead letters.")
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one object per record, with its key, value and headers")
	return cmd
}

// listedLetter is a line of dlq list --json. Bytes that are not UTF-8 come as base64.
type listedLetter struct {
	Topic       string         `json:"topic"`
	Partition   int32          `json:"partition"`
	Offset      int64          `json:"offset"`
	Time        time.Time      `json:"time"`
	ID          string         `json:"id,omitempty"`
	Reason      string         `json:"reason"`
	Key         *string        `json:"key"`
	KeyBase64   []byte         `json:"key_base64,omitempty"`
	Value       *string        `json:"value"`
	ValueBase64 []byte         `json:"value_base64,omitempty"`
	Headers     []listedHeader `json:"headers"`
	Shortened   bool           `json:"shortened"`
}

type listedHeader struct {
	Key         string  `json:"key"`
	Value       *string `json:"value"`
	ValueBase64 []byte  `json:"value_base64,omitempty"`
}

func newListedLetter(l ops.Letter) listedLetter {
	spell := func(b []byte) (*string, []byte) {
		if b != nil && utf8.Valid(b) {
			return new(string(b)), nil
		}
		return nil, b
	}
	listed := listedLetter{
		Topic: l.Partition.Topic, Partition: l.Partition.ID, Offset: l.Offset, Time: l.Time, ID: l.ReviewKey.ID,
		Reason: l.Reason, Headers: make([]listedHeader, len(l.Headers)), Shortened: l.Shortened,
	}
	listed.Key, listed.KeyBase64 = spell(l.Key)
	listed.Value, listed.ValueBase64 = spell(l.Value)
	for i, h := range l.Headers {
		header := &listed.Headers[i]
		header.Key = h.Key
		header.Value, header.ValueBase64 = spell(h.Value)
	}
	return listed
}

func (a *app) dlqRetry(letters *ops.Letters) *cobra.Command {
	o := settings.DefaultWorker()
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "retry [POSITION...]",
		Short: "Read dead letters again, after you have mended the mapping",
		Long: "Give it the same topics and mapping as opine run. Workers can keep running. A record keeps its\n" +
			"place in the topic's order, so it never overwrites a later edit or delete.",
		Example: "  opine dlq retry --map text=body",
		Args:    positions,
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			if err := a.PlanWorker(o, cmd.Flags()); err != nil {
				return err
			}
			db, _, err := a.OpenActive(ctx)
			if err != nil {
				return err
			}
			defer db.Close()
			w, err := a.newWorker(o, db)
			if err != nil {
				return err
			}
			defer w.Close()
			letters.Positions = args
			r, err := w.Retry(ctx, *letters)
			if err != nil {
				return err
			}
			if asJSON {
				return newJSON(os.Stdout).Encode(r)
			}
			printRetried(r, a.TopicNames(cmd.Flags()))
			return nil
		},
	}
	o.DeclareMapping(cmd.Flags())
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the counts as one object")
	return cmd
}

func printRetried(r ops.Retried, topics []string) {
	if r == (ops.Retried{}) {
		fmt.Printf("No dead letter to retry in %q. --topic names another.\n", topics)
		return
	}
	fmt.Printf("Mended %d of %s.\n", r.Mended, counted(r.Mended+r.Failing+r.Shortened+r.SetAside, "dead letter"))
	for _, left := range []struct {
		n   int
		why string
	}{
		{r.Failing, "Still failing: %d. opine dlq list has the reasons.\n"},
		{r.Shortened, "Too large to have been kept whole: %d. Publish those again.\n"},
		{r.SetAside, "Left out, since workers died on them: %d. Name their positions to try them.\n"},
	} {
		if left.n > 0 {
			fmt.Printf(left.why, left.n)
		}
	}
}
