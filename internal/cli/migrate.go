package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"opine/aggregate"
)

func (a *app) migrate() *cobra.Command {
	var zone string
	cmd := &cobra.Command{
		Use:   "migrate",
		Short: "Create or update the database's tables and views",
		Long: "Brings the database's tables, views and figures up to date for this release. opine run does the\n" +
			"same when it starts, unless it has --no-migrate.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			db, err := a.OpenDB()
			if err != nil {
				return err
			}
			defer db.Close()
			applied, err := db.Migrate(cmd.Context())
			if err != nil {
				return err
			}
			fmt.Printf("Database %s is up to date: applied %s.\n", db.Name(), counted(len(applied), "migration"))
			if zone != "" {
				if err := db.SetTimeZone(cmd.Context(), zone); err != nil {
					return err
				}
				fmt.Printf("Days are now counted in %s.\n", zone)
			}
			return aggregate.New(db).Refresh(cmd.Context())
		},
	}
	cmd.Flags().StringVar(&zone, "time-zone", "",
		"count days in this time `ZONE`, such as America/Toronto; a new database has UTC")
	return cmd
}
