package cli

import (
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"opine/aggregate"
	"opine/internal/ops"
)

func (a *app) erase() *cobra.Command {
	var again bool
	cmd := &cobra.Command{
		Use:   "erase ID...",
		Short: "Remove reviews from ClickHouse's disk, for good",
		Long: "Removes each review of --topic from every version and from the dead letters, " +
			"and bars its id from being stored again.\n" +
			"A dead letter without an id is named by its position, such as reviews-0@17. " +
			"This cannot be undone, and changes nothing in Kafka.",
		Example: "  opine erase r1 r2\n  xargs -d '\\n' opine erase -- < ids.txt",
		RunE: func(cmd *cobra.Command, ids []string) error {
			ctx := cmd.Context()
			topics := a.TopicNames(cmd.Flags())
			switch {
			case again != (len(ids) == 0) || slices.Contains(ids, ""):
				return misusef("name the ids to erase, or say --again alone")
			case len(topics) > 1 && !again:
				return misusef("ids belong to one topic: pick one of %q with --topic", topics)
			}
			topic, err := a.LiveTopic(topics[0])
			if err != nil {
				return misuse{err}
			}
			db, _, err := a.OpenActive(ctx)
			if err != nil {
				return err
			}
			defer db.Close()
			erasures := map[string][]string{topic: slices.Compact(slices.Sorted(slices.Values(ids)))}
			if again {
				if erasures, err = ops.Erasures(ctx, db); err != nil {
					return err
				}
			}
			for _, topic := range slices.Sorted(maps.Keys(erasures)) {
				found, err := ops.Erase(ctx, db, topic, erasures[topic])
				if err != nil {
					return err
				}
				fmt.Printf("Erased %s of topic %s.\n", counted(len(found), "review"), topic)
				if absent := len(erasures[topic]) - len(found); absent > 0 && !again {
					fmt.Printf(
						"Nothing was stored there under %s, barred all the same. Check the spelling and --topic.\n",
						counted(absent, "id"))
				}
			}
			fmt.Println("Kafka and backups keep their copies: see docs/operations.md.")
			return aggregate.New(db).Refresh(ctx)
		},
	}
	cmd.Flags().BoolVar(&again, "again", false,
		"repeat every erasure so far, as after a restore or an interrupted erase")
	return cmd
}
