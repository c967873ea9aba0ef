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
		Short: "Check labels, and print them as results",
		Long: "Reads sheets that opine score --csv wrote and a person corrected, " +
			"names each bad label with its line,\n" +
			"and prints the labelled sentences as JSON results, with offsets. opine-train reads labels through it.",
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
