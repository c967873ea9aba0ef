package cli

import (
	"bufio"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"opine/internal/corrections"
	"opine/internal/eval"
	"opine/schemas"
)

func (a *app) corrections() *cobra.Command {
	var asCSV bool
	export := &cobra.Command{
		Use:   "export",
		Short: "Print the sentences that users have checked, as labels",
		Long: "Prints every sentence that was confirmed or corrected on the dashboard, unless the customer has\n" +
			"since rewritten it. Give the output to opine eval or to opine-train finetune.",
		Example: "  opine corrections export > labels.jsonl\n  opine eval labels.jsonl --wrong",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			db, _, err := a.OpenActive(cmd.Context())
			if err != nil {
				return err
			}
			defer db.Close()
			labels, err := corrections.ReadLabels(cmd.Context(), db)
			if err != nil {
				return err
			}
			if len(labels.Reviews) == 0 {
				return errors.New("no sentence has been checked yet\nTry: the dashboard's page Check results")
			}
			out, write := bufio.NewWriter(os.Stdout), writeLabels
			if asCSV {
				write = writeLabelSheet
			}
			return errors.Join(write(out, labels.Reviews), out.Flush())
		},
	}
	export.Flags().BoolVar(&asCSV, "csv", false,
		"print a spreadsheet, with a row for each finding and for each sentence that has none")
	cmd := &cobra.Command{
		Use:   "corrections export",
		Short: "Use the corrections that were made on the dashboard",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(export)
	return cmd
}

func writeLabels(w io.Writer, labelled []schemas.Result) error {
	for _, result := range labelled {
		if err := newJSON(w).Encode(result); err != nil {
			return err
		}
	}
	return nil
}

func writeLabelSheet(w io.Writer, labelled []schemas.Result) error {
	var sheet eval.Sheet
	rows := [][]string{sheet.Header()}
	for _, result := range labelled {
		rows = append(rows, sheet.Rows(result)...)
	}
	return startSheet(w, rows)
}
