package versions

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"

	"opine/internal/pipeline"
	"opine/internal/record"
	"opine/internal/source"
	"opine/internal/source/wire"
	"opine/internal/store"
	"opine/schemas"
)

// unreadOffsets is how far past a checkpoint a record that needs the new mapping is looked for.
const unreadOffsets = 1000

// mends reports whether a topic's mapping may take the place of the pinned one without a replay, as when a
// producer has renamed a field. It must be needed, and must read every review so far just as the pinned one did.
func (w Work) mends(ctx context.Context, version string, topic pipeline.Topic, pinned Pin) (bool, error) {
	if replaced, err := w.wasReplaced(ctx, version, topic, pinned); err != nil || replaced {
		return false, err
	}
	before, err := topic.Mapping.With(pinned.Mapping)
	if err != nil || topic.BackfillOf != pinned.BackfillOf {
		return false, err
	}
	ledger := w.DB.Ledger(version)
	checkpoints, checkpointsErr := ledger.Checkpoints(ctx)
	incidents, incidentsErr := ledger.Incidents(ctx, pipeline.IncidentPeriod)
	extents, err := topic.Client.Extents(ctx)
	if err := cmp.Or(checkpointsErr, incidentsErr, err); err != nil {
		return false, err
	}
	needed := slices.ContainsFunc(incidents, func(i store.Incident) bool {
		return i.Type == record.Paused && i.Partition.Topic == topic.Client.Topic()
	})
	w.Log.Info("comparing this mapping with the version's, on the records that were read")
	for partition, extent := range extents {
		next := max(checkpoints[partition].Next, extent.Start)
		for r, err := range topic.Client.Between(ctx, partition, extent.Start, min(extent.End, next+unreadOffsets)) {
			if err != nil {
				return false, err
			}
			was, wasErr := before.Read(ctx, r)
			is, isErr := topic.Mapping.Read(ctx, r)
			switch both := errors.Join(wasErr, isErr); {
			case errors.Is(both, wire.ErrOutage):
				return false, both
			case failed(wasErr):
				needed = needed || !failed(isErr)
			case r.Offset < next && (failed(isErr) || was.Skipped != is.Skipped || !alike(was.Review, is.Review)):
				return false, nil
			}
		}
	}
	return needed, nil
}

// alike reports whether two readings give the same review. The scale of a rating that is not there is no difference.
func alike(a, b schemas.Review) bool {
	if a.Rating == nil || a.Scale() == b.Scale() {
		b.RatingMax = a.RatingMax
	}
	return reflect.DeepEqual(a, b)
}

// failed reports whether reading a record makes it a dead letter.
func failed(err error) bool { return err != nil && !errors.Is(err, source.ErrUnchanged) }

// wasReplaced reports whether a topic's mapping is one that was mended, or that of another version which has
// been active. A worker that was left running must not undo the mending, the promotion or the rollback.
func (w Work) wasReplaced(ctx context.Context, version string, topic pipeline.Topic, pinned Pin) (bool, error) {
	if slices.Contains(pinned.Mended, spell(pinOf(topic))) {
		return true, nil
	}
	h, err := w.DB.History(ctx)
	if err != nil {
		return false, err
	}
	for _, v := range h.Versions {
		if v.ID == version || !v.WasActive {
			continue
		}
		pins, err := ReadPins(ctx, w.DB, v.ID)
		if pin, has := pins.Topics[topic.Client.Topic()]; err != nil || has && spell(pin) == spell(pinOf(topic)) {
			return true, err
		}
	}
	return false, nil
}
