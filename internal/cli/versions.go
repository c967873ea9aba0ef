package cli

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"opine/internal/settings"
	"opine/internal/versions"
)

func (a *app) versions() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "versions list|diff|promote|rollback|drop",
		Short: "Compare, switch and remove the versions that replays have made",
		Long: "A version is the results of one model on all reviews. The dashboard and the SQL views show the\n" +
			"active one. You can shorten an id such as v2-1a2b3c4d to v2.",
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return misusef("say versions list, diff, promote, rollback or drop")
		},
	}
	cmd.AddCommand(a.versionsList(), a.versionsDiff(), a.versionsPromote(), a.versionsRollback(), a.versionsDrop())
	return cmd
}

func (a *app) versionsList() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "Show each version's model, state, progress and size",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			db, err := a.OpenMigrated(cmd.Context())
			if err != nil {
				return err
			}
			defer db.Close()
			list, err := versions.List(cmd.Context(), db)
			if err != nil {
				return err
			}
			if asJSON {
				return newJSON(os.Stdout).Encode(list)
			}
			table := newTable(os.Stdout)
			fmt.Fprintln(table, "VERSION\tSTATE\tPROGRESS\t  REVIEWS\t MENTIONS\t       SIZE\tCREATED\tMODEL")
			for _, v := range list {
				size := "unknown"
				if v.Bytes != nil {
					size = fmt.Sprintf("%.1f MB", float64(*v.Bytes)/1e6)
				}
				fmt.Fprintf(table, "%s\t%s\t%7.1f%%\t%9d\t%9d\t%11s\t%s\t%s\n",
					v.ID, v.State, v.Progress, v.Reviews, v.Triplets, size, v.CreatedAt.Format(time.DateOnly),
					printable(v.Model, 80))
			}
			return table.Flush()
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	return cmd
}

func (a *app) versionsPromote() *cobra.Command {
	o := newUpdateOptions()
	cmd := &cobra.Command{
		Use:   "promote VERSION",
		Short: "Make a version the active one",
		Long: "Scores the reviews that the version still lacks, and then switches the dashboard, the SQL views\n" +
			"and the workers to it. Give it the same topics and mapping as opine run.\n\n" +
			"Without --force, it refuses a version that has lost reviews, has far fewer findings, agrees less\n" +
			"with the stars, or scored lower on --eval.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			gate, err := a.readGate(cmd.Context(), o)
			if err != nil {
				return err
			}
			return a.update(cmd, o, func(ctx context.Context, w versions.Work) (versions.Outcome, error) {
				return w.Promote(ctx, args[0], o.force, gate)
			})
		},
	}
	o.declare(cmd)
	o.declareEval(cmd)
	return cmd
}

func (a *app) versionsRollback() *cobra.Command {
	o := newUpdateOptions()
	cmd := &cobra.Command{
		Use:   "rollback",
		Short: "Undo the last promotion",
		Long: "Scores the reviews that the previous version lacks, and makes it active again. Give it the same\n" +
			"topics as opine run. If Kafka no longer has those reviews, it scores all stored reviews with the\n" +
			"previous model, which takes longer.\n\n" +
			"A second rollback changes nothing. To switch to any other version, use opine versions promote.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.update(cmd, o, func(ctx context.Context, w versions.Work) (versions.Outcome, error) {
				return w.Rollback(ctx, o.force)
			})
		},
	}
	o.declare(cmd)
	return cmd
}

func (a *app) versionsDrop() *cobra.Command {
	o := settings.DefaultWorker()
	cmd := &cobra.Command{
		Use:   "drop VERSION",
		Short: "Delete a version's results, model and consumer group, for good",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			db, _, err := a.OpenActive(cmd.Context())
			if err != nil {
				return err
			}
			defer db.Close()
			cluster, err := a.OpenKafka(a.TopicNames(cmd.Flags())[0])
			if err != nil {
				return err
			}
			defer cluster.Close()
			id, err := a.storedWork(db, o, "").Drop(cmd.Context(), args[0], cluster)
			if err == nil {
				fmt.Printf("Dropped version %s.\n", id)
			}
			return err
		},
	}
	o.DeclareGroup(cmd.Flags())
	return cmd
}
