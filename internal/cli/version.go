package cli

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"opine/infer"
	"opine/internal/native"
)

// release names the archives and the images too.
const release = "0.2.0"

// buildReport is what `opine version --json` prints.
type buildReport struct {
	Release string `json:"release"`
	// Commit is empty for a build outside a git checkout.
	Commit    string          `json:"commit"`
	Modified  bool            `json:"modified"`
	Go        string          `json:"go"`
	Platform  string          `json:"platform"`
	Model     string          `json:"model"`
	Libraries []libraryReport `json:"libraries"`
}

type libraryReport struct {
	Name      string `json:"name"`
	Version   string `json:"version"`
	Installed bool   `json:"installed"`
	// Dir is empty for a library that is missing, or linked into the program.
	Dir string `json:"dir"`
}

func (a *app) version() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "version",
		Short: "Print the release, the native libraries and the built-in model",
		Long:  "Describes this program. For the models in a database, see opine versions list.",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			report, err := describeBuild()
			if err != nil {
				return err
			}
			if asJSON {
				return newJSON(os.Stdout).Encode(report)
			}
			return report.print()
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one line of JSON")
	return cmd
}

func describeBuild() (buildReport, error) {
	bundle, err := infer.Builtin()
	if err != nil {
		return buildReport{}, err
	}
	r := buildReport{
		Release: release, Go: runtime.Version(), Platform: runtime.GOOS + "-" + runtime.GOARCH, Model: bundle.Name(),
		Libraries: []libraryReport{{Name: "tokenizers", Version: native.Tokenizers.Version(), Installed: true}},
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			switch setting.Key {
			case "vcs.revision":
				r.Commit = setting.Value
			case "vcs.modified":
				r.Modified = setting.Value == "true"
			}
		}
	}
	add := func(name string, part native.Part) {
		dir, err := part.Find()
		r.Libraries = append(r.Libraries, libraryReport{
			Name: name, Version: part.Version(), Installed: err == nil, Dir: dir,
		})
	}
	add("ONNX Runtime", native.Runtime)
	add("ONNX Runtime for CUDA", native.RuntimeGPU)
	add("local ClickHouse", native.ClickHouse)
	add("local Apache Kafka", native.Kafka)
	return r, nil
}

func (r buildReport) print() error {
	commit := cmp.Or(r.Commit, "unknown")
	if r.Modified {
		commit += ", with changes"
	}
	fmt.Printf("opine %s for %s\n", r.Release, r.Platform)
	table := newTable(os.Stdout)
	fmt.Fprintf(table, "commit\t%s\ncompiler\t%s\nbuilt-in model\t%s\n", commit, r.Go, r.Model)
	for _, library := range r.Libraries {
		if library.Installed {
			fmt.Fprintf(table, "%s\t%s, in %s\n", library.Name, library.Version, cmp.Or(library.Dir, "the program"))
		} else {
			fmt.Fprintf(table, "%s\tnot installed\n", library.Name)
		}
	}
	return table.Flush()
}
