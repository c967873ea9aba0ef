package versions

import (
	"context"
	_ "embed"
	"errors"
	"fmt"

	"github.com/ClickHouse/clickhouse-go/v2"

	"opine/internal/store"
)

// A version finds far fewer triplets if it has under this share of the active one's, and lacks
// more than the few that any two models differ by.
const (
	leastTripletPercent = 70
	fewTriplets         = 4
)

//go:embed sql/select_losses.sql
var selectLosses string

var errIncomplete = errors.New("is incomplete")

// checkComplete fails if a version lacks reviews or edits that the active one has, as far as it has read,
// finds far fewer triplets, or agrees less with the stars. A rollback may do those two: that can be why it is wanted.
func (w Work) checkComplete(ctx context.Context, active, version string, action store.Action) error {
	lags, err := w.lags(ctx, version)
	if err != nil {
		return err
	}
	topics, partitions, offsets := []string{}, []string{}, []int64{}
	for _, lag := range lags { // What Kafka has dropped will never be read.
		topics, partitions = append(topics, lag.Partition.Topic), append(partitions, lag.Partition.String())
		offsets = append(offsets, max(lag.Next, lag.Start))
	}
	var lost, outdated, had, has uint64
	var example string
	if err := w.DB.QueryRow(ctx, selectLosses, clickhouse.Named("active", active), clickhouse.Named("version", version),
		clickhouse.Named("topics", topics), clickhouse.Named("partitions", partitions),
		clickhouse.Named("offsets", offsets),
	).Scan(&lost, &outdated, &example, &had, &has); err != nil {
		return fmt.Errorf("compare version %s with %s: %w", version, active, err)
	}
	if lost+outdated > 0 {
		return fmt.Errorf("version %s %w: of the reviews in %s it has lost %d, "+
			"and has missed an edit or delete of %d, such as %q\n"+
			"Try: opine versions drop %[1]s and then opine replay --from stored, "+
			"or --force if a changed mapping is meant to do that",
			version, errIncomplete, active, lost, outdated, example)
	}
	if action == store.Promote && has*100 < had*leastTripletPercent && had-has > fewTriplets {
		return fmt.Errorf("version %s finds far fewer aspects than %s: %d mentions against %d, in the same reviews\n"+
			"Try: opine versions diff %[2]s %[1]s, and --force to promote it all the same", version, active, has, had)
	}
	if action == store.Promote {
		return w.checkStars(ctx, active, version)
	}
	return nil
}
