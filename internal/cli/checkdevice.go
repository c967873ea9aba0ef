package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"opine/infer"
	"opine/internal/bench"
)

func (a *app) checkDevice() *cobra.Command {
	var asJSON bool
	var labels []string
	var most int
	var files *fileFlags
	cmd := &cobra.Command{
		Use:   "check-device FILE...",
		Short: "Check a GPU's results against the CPU's",
		Long: "Runs the model's test sentences on --device, and looks for operators that fall back to the CPU.\n" +
			"It then compares the findings of some reviews with those of the CPU. Without a GPU, it checks\n" +
			"the GPU's form of the model on the CPU.",
		Example: "  opine check-device reviews.csv --device cuda --labels labels.csv",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if most < 1 || most > sampleLimit {
				return misusef("--reviews must be from 1 to %d", sampleLimit)
			}
			labelled, err := new(labelFiles).read(cmd.Context(), labels)
			if err != nil {
				return err
			}
			reviews, err := a.sampleFiles(cmd, files, paths)
			if err != nil {
				return err
			}
			device, bundle, err := a.openScorer(scorerFlags{})
			if err != nil {
				return err
			}
			defer device.Close()
			config := a.InferConfig(a.log)
			config.Device, config.Workers = "cpu", 0
			cpu, err := infer.New(config, bundle)
			if err != nil {
				return err
			}
			defer cpu.Close()
			report, err := bench.CheckDevice(cmd.Context(), device, cpu, bundle, reviews[:min(most, len(reviews))],
				slices.Concat(labelled...))
			if err != nil {
				return err
			}
			if asJSON {
				err = newJSON(os.Stdout).Encode(report)
			} else {
				err = writeDevice(os.Stdout, report)
			}
			if err == nil && len(report.Problems) > 0 {
				err = errors.New(strings.Join(report.Problems, "; "))
			}
			return err
		},
	}
	files = declareFileFlags(cmd)
	cmd.Flags().StringArrayVar(&labels, "labels", nil,
		"also compare the two devices' F1 on the labels in `FILE`; may be repeated")
	cmd.Flags().IntVar(&most, "reviews", 1000, "how many reviews to compare")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}

func writeDevice(w io.Writer, r bench.DeviceReport) error {
	fmt.Fprintln(w, describeMachine(r.Machine))
	if r.Machine.Device == "cpu" {
		fmt.Fprintln(w, "No GPU was used: this is the GPU's graph on the CPU, and says nothing of CUDA.")
	}
	table := newTable(w)
	fmt.Fprintf(table, "\nCanaries\tpassed\nSame findings as int8\t%.1f%% of %s\n",
		r.Agreement, counted(r.Sentences, "sentence"))
	if r.F1 != nil {
		fmt.Fprintf(table, "F1\t%.2f, and %.2f in int8\n", *r.F1, *r.CPUF1)
	}
	for _, provider := range slices.Sorted(maps.Keys(r.Nodes)) {
		var operators []string
		for _, operator := range slices.Sorted(maps.Keys(r.Nodes[provider])) {
			operators = append(operators, fmt.Sprint(operator, " ", r.Nodes[provider][operator]))
		}
		fmt.Fprintf(table, "%s\t%s\n", provider, strings.Join(operators, ", "))
	}
	return table.Flush()
}
