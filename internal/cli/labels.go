package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"opine/internal/eval"
	"opine/schemas"
)

func (a *app) labels() *cobra.Command {
	var files labelFiles
	cmd := &cobra.Command{
		Use:   "labels FILE...",
		Short: "Check a sheet of labels, and print it as JSON",
		Long: "Reads sheets from opine score --csv that you have corrected, and names each bad label with its\n" +
			"line. It prints the labelled sentences in the form of opine score --json. opine-train reads your\n" +
			"labels through this command.",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			labelled, err := files.read(cmd.Context(), paths)
			if err != nil {
				return err
			}
			out := bufio.NewWriter(os.Stdout)
			for _, results := range labelled {
				if err := writeLabels(out, results); err != nil {
					return err
				}
			}
			return out.Flush()
		},
	}
	files.declare(cmd)
	return cmd
}

// labelFiles holds the flags that say how to read labels.
type labelFiles struct{ encoding string }

func (l *labelFiles) declare(cmd *cobra.Command) {
	cmd.Flags().StringVar(&l.encoding, "encoding", "", "encoding of a sheet that is not UTF-8, such as windows-1252")
}

// read returns the labelled reviews of each file. "-" is standard input.
func (l *labelFiles) read(ctx context.Context, paths []string) ([][]schemas.Result, error) {
	inputs, err := openInputs(paths)
	if err != nil {
		return nil, err
	}
	defer closeInputs(inputs)
	labelled := make([][]schemas.Result, len(inputs))
	for i, in := range inputs {
		if labelled[i], err = eval.ReadLabels(ctx, in.name, in.File, l.encoding); err != nil {
			return nil, fmt.Errorf("read %s: %w", in.name, err)
		}
	}
	return labelled, nil
}
