package suspects

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"opine/internal/record"
	"opine/internal/store"
	"opine/internal/suspects/detect"
)

// search brings the groups of some scopes up to date with the days that changed in each.
func (f *Flagger) search(ctx context.Context, version store.Version, changed []span) error {
	written, err := f.db.Now(ctx)
	if err != nil {
		return err
	}
	stored, err := f.readScopes(ctx, version.ID, changed)
	if err != nil {
		return err
	}
	affected := map[uint64]span{}
	for _, s := range changed {
		affected[s.scope] = s.widened(detect.Reach)
	}
	// An episode that begins among the affected days may end beyond them. That scope is then searched again, wider.
	for len(affected) > 0 {
		var wanted []span
		for _, s := range affected {
			wanted = append(wanted, s.widened(detect.Reach))
		}
		found := map[uint64][]detect.Episode{}
		if err := f.eachScope(ctx, version.ID, wanted, func(scope uint64, days []detect.Day) {
			found[scope] = slices.DeleteFunc(detect.Episodes(days), func(e detect.Episode) bool {
				return !affected[scope].overlaps(e.From, e.To)
			})
		}); err != nil {
			return err
		}
		for scope, s := range affected {
			if whole := covering(s, found[scope], stored[scope].episodes); whole != s {
				affected[scope] = whole
				continue
			}
			delete(affected, scope)
			next, differs, err := f.revise(ctx, version, stored[scope], s, found[scope])
			if err == nil && differs {
				err = f.writeScope(ctx, version.ID, scope, written, next)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// covering returns a span with all days of the episodes that overlap it.
func covering(s span, found []detect.Episode, stored []episode) span {
	whole := s
	for _, e := range found {
		stored = append(slices.Clip(stored), episode{from: e.From, to: e.To})
	}
	for _, e := range stored {
		if s.overlaps(e.from, e.to) {
			whole.from, whole.to = min(whole.from, e.from), max(whole.to, e.to)
		}
	}
	return whole
}

// revise puts the episodes that were found in place of the stored ones of a span. It reads the reviews of only those
// that have changed.
func (f *Flagger) revise(
	ctx context.Context, version store.Version, stored findings, s span, found []detect.Episode,
) (next findings, differs bool, _ error) {
	next = findings{product: stored.product, source: stored.source}
	for _, e := range stored.episodes {
		if !s.overlaps(e.from, e.to) ||
			slices.ContainsFunc(found, func(other detect.Episode) bool { return other.Fingerprint == e.fingerprint }) {
			next.episodes = append(next.episodes, e)
		}
	}
	differs = len(next.episodes) < len(stored.episodes)
	for _, e := range found {
		if slices.ContainsFunc(next.episodes, func(other episode) bool { return other.fingerprint == e.Fingerprint }) {
			continue
		}
		if err := f.addEpisode(ctx, version, s.scope, e, &next); err != nil {
			return next, false, err
		}
		differs = true
	}
	slices.SortFunc(next.episodes, func(a, b episode) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	return next, differs, nil
}

// addEpisode reads an episode's reviews, and adds it with its groups.
func (f *Flagger) addEpisode(
	ctx context.Context, version store.Version, scope uint64, e detect.Episode, into *findings,
) (failure error) {
	var places []place
	for _, day := range e.Days {
		places = append(places, place{scope, int32(day)})
	}
	var reviews []detect.Review
	if err := f.eachReview(
		ctx,
		version.ID,
		places,
		func(r placed) { reviews = append(reviews, r.Review) },
	); err != nil {
		return err
	}
	// A review that has just been edited or erased leaves a mark, and the episode is then judged again.
	read := func(r detect.Review) (row record.Row) {
		rows, err := f.db.Rows(ctx, version, []record.ReviewKey{{Topic: r.Topic, ID: r.ID}})
		if failure = cmp.Or(failure, err); len(rows) > 0 {
			row = rows[0]
		}
		return row
	}
	judged := episode{from: e.From, to: e.To, fingerprint: e.Fingerprint}
	for i, g := range e.Groups(reviews, func(r detect.Review) string { return read(r).Result.Text }) {
		if i == 0 {
			first := read(g.Reviews[0]).Result
			into.product, into.source = first.Product, first.Source
		}
		id := fmt.Sprintf("%.6x", sha256.Sum256(fmt.Append(nil, scope, " ", g.Key)))
		judged.groups = append(judged.groups, group{id, string(g.Evidence), g.Reason, g.Reviews})
	}
	into.episodes = append(into.episodes, judged)
	return failure
}
