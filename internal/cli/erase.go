package cli

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"opine/aggregate"
	"opine/internal/manual"
	"opine/internal/ops"
	"opine/internal/settings"
	"opine/internal/source"
)

func (a *app) erase() *cobra.Command {
	o := settings.DefaultWorker()
	var again, force bool
	cmd := &cobra.Command{
		Use:   "erase ID...",
		Short: "Remove reviews from the disk, for good",
		Long: "Removes reviews of --topic from ClickHouse, and from the Kafka of opine local or Compose. No\n" +
			"review with one of these ids can ever be stored again. This cannot be undone.\n\n" +
			"Each output topic gets a tombstone. If Kafka is your own, the command says which records remain\n" +
			"there. To erase a dead letter that has no id, name its position, such as reviews-0@17.",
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
			if err := a.PlanWorker(o, cmd.Flags()); err != nil {
				return err
			}
			if _, err := a.Cluster(); errors.As(err, &settings.InvalidError{}) {
				return err
			}
			eraser := a.newEraser(o, cmd.Flags())
			if eraser.DB, eraser.Active, err = a.OpenActive(ctx); err != nil {
				return err
			}
			defer eraser.DB.Close()
			var done ops.Erased
			if again {
				err = eraser.Again(ctx, printErased)
			} else if done, err = eraser.Erase(ctx, topic, ids, force); err == nil {
				printErased(done)
			}
			if err == nil {
				printEraseLimits(again)
			}
			if again { // It follows a restore, whose tables were not all saved at one moment.
				err = errors.Join(err, aggregate.New(eraser.DB).Recount(ctx))
			}
			if again || done.Topic != "" { // Even after a failure, some may be gone.
				err = errors.Join(err, aggregate.New(eraser.DB).Refresh(ctx))
			}
			return manual.See(manual.Erasing, err)
		},
	}
	o.DeclareMapping(cmd.Flags())
	cmd.Flags().BoolVar(&again, "again", false,
		"erase again all that was ever erased; run this after a restore or an interrupted erase")
	cmd.Flags().BoolVar(&force, "force", false, "go on even if an id has no review, and bar that id too")
	return cmd
}

// newEraser returns one that lacks its database and version, and has no cluster if none is set.
func (a *app) newEraser(o *settings.Worker, flags *pflag.FlagSet) ops.Eraser {
	eraser := ops.Eraser{
		Mapping:  func(topic string) (source.Settings, error) { return a.MappingOf(topic, flags) },
		Registry: o.Registry,
		Patience: 2 * time.Minute,
	}
	if cluster, err := a.Cluster(); err == nil {
		eraser.Cluster = &cluster
	}
	return eraser
}

func printErased(done ops.Erased) {
	fmt.Printf("Erased %s of topic %s.\n", counted(done.Found, "review"), done.Topic)
	if done.Absent > 0 {
		fmt.Printf("Nothing was stored there under %s, barred all the same.\n", counted(done.Absent, "id"))
	}
	for _, sentence := range done.InKafka {
		fmt.Println(sentence)
	}
}

func printEraseLimits(again bool) {
	if !again {
		fmt.Println("Backups and your own exports keep their copies. After a restore, run opine erase --again.")
		return
	}
	fmt.Println("That is every erasure that ClickHouse or Kafka has a note of. It cannot know of later ones " +
		"if both were restored, as with a copy of opine local's folder,\n" +
		"nor of those made since the backup without --brokers or by release 0.1.0. Name such ids to opine erase.")
}
