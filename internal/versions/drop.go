package versions

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.uber.org/zap"

	"opine/internal/flow"
	"opine/internal/kafka"
	"opine/internal/store"
)

// Drop removes a version that is not active, with its consumer group and, unless another version
// has it, its bundle. The entry comes first, so nothing is removed that could still be promoted.
// It returns the version's id, and can be repeated.
func (w Work) Drop(ctx context.Context, id string, cluster *kafka.Client) (string, error) {
	h, err := w.appendEntry(ctx, func(h store.History) (*store.Entry, error) {
		v, err := find(h, id)
		switch {
		case v == nil:
			return nil, err
		case v == h.Active():
			return nil, fmt.Errorf("version %s is active\nTry: promote another first, or opine versions rollback", v.ID)
		case v.Dropped:
			return nil, nil
		default:
			return &store.Entry{Action: store.Drop, Version: v.Version}, nil
		}
	})
	if err != nil {
		return "", err
	}
	v := h.Find(id)
	groupErr := w.deleteGroup(ctx, cluster, v.Group(w.Pipeline.GroupPrefix))
	err = w.retryOutages(ctx, func() error { return FreeDropped(ctx, w.DB) })
	if err = errors.Join(groupErr, err); err != nil {
		return v.ID, fmt.Errorf("version %s is dropped, but not all of it is freed: %w\nTry: the same command again",
			v.ID, err)
	}
	return v.ID, nil
}

// FreeDropped removes the rows of every dropped version, and the bundles that only those had.
// So it also completes a drop that was killed.
func FreeDropped(ctx context.Context, db *store.DB) error {
	h, err := db.History(ctx)
	if err != nil {
		return err
	}
	unfreed, err := db.Unfreed(ctx, h)
	if err != nil {
		return err
	}
	for _, v := range unfreed {
		if err := db.Free(ctx, v.ID); err != nil {
			return err
		}
		if h, err = db.History(ctx); err == nil && !h.NeedsBundle(v.Bundle) { // A replay may have begun with it.
			err = db.FreeBundle(ctx, v.Bundle)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// deleteGroup waits for the group's members to leave, and so for the last of their rows.
func (w Work) deleteGroup(ctx context.Context, cluster *kafka.Client, group string) error {
	ctx, cancel := context.WithTimeout(ctx, w.Pipeline.DrainTimeout+w.Pipeline.SessionTimeout)
	defer cancel()
	for {
		busy, err := cluster.DeleteGroup(ctx, group)
		switch {
		case kafka.Refused(err):
			w.Log.Warn("leaving the consumer group, which Kafka expires by itself", zap.Error(err))
			return nil
		case !busy:
			return err
		}
		if err := flow.Sleep(ctx, 250*time.Millisecond); err != nil {
			return fmt.Errorf("group %s still has members", group)
		}
	}
}
