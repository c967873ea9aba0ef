package cli

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"opine/internal/importing"
)

func (a *app) imports() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "imports list|undo",
		Short: "List the files that were imported, and undo one",
		Long: "An import is one loading of a file, by opine publish, opine demo or the dashboard. Files that\n" +
			"were loaded with release 0.1.0 are not listed, and cannot be undone.",
		Example: "  opine imports list\n  opine imports undo k3m7xq2ab5",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return misusef("say what to do: list or undo") },
	}
	cmd.AddCommand(a.listImports(), a.undoImport())
	return cmd
}

func (a *app) listImports() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the imports, the latest first",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			db, err := a.OpenMigrated(cmd.Context())
			if err != nil {
				return err
			}
			defer db.Close()
			imports, err := importing.List(cmd.Context(), db)
			switch {
			case err != nil:
				return err
			case asJSON:
				return newJSON(os.Stdout).Encode(imports)
			case len(imports) == 0:
				fmt.Println("Nothing has been imported yet.")
				return nil
			}
			table := newTable(os.Stdout)
			fmt.Fprintln(table, "ID\tWHEN\tREVIEWS\tSTATE\tTOPIC\tFILE")
			for _, one := range imports {
				fmt.Fprintf(table, "%s\t%s\t%7d\t%s\t%s\t%s\n", printable(one.ID, 40),
					one.At.Local().Format(time.DateTime), one.Reviews, one.State, one.Topic, printable(one.File, 80))
			}
			return table.Flush()
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON array")
	return cmd
}

func (a *app) undoImport() *cobra.Command {
	return &cobra.Command{
		Use:   "undo ID",
		Short: "Remove the reviews that an import added, and bring back those that it replaced",
		Long: "Later edits stay, and erased reviews stay erased. A running worker or dashboard starts on the\n" +
			"undo within seconds. If neither runs, use opine run --until-idle. To get the reviews back,\n" +
			"import the file again.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			db, err := a.OpenMigrated(cmd.Context())
			if err != nil {
				return err
			}
			defer db.Close()
			one, err := importing.Undo(cmd.Context(), db, args[0], "")
			switch {
			case errors.Is(err, importing.ErrUnknown):
				return fmt.Errorf("%w\nTry: opine imports list. "+
					"An import that was made without ClickHouse is listed once a worker has begun to read it", err)
			case err != nil:
				return err
			case one.Undone:
				fmt.Printf("The import of %s was undone already.\n", printable(one.File, 80))
			default:
				fmt.Printf("Undoing the import of %s, with %s. A running worker completes that, "+
					"and so does opine run --until-idle.\n", printable(one.File, 80), counted(one.Reviews, "review"))
			}
			return nil
		},
	}
}
