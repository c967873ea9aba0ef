package aggregate

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"opine/internal/store"
)

const (
	// planLifetime is how long a plan is kept for completing its pass, and newsLifetime how long for followers.
	planLifetime = 15 * time.Minute
	newsLifetime = 7 * 24 * time.Hour
	// A sweep reads each part once, and a pass for marks may read all parts. So a sweep takes the place of a
	// backlog of over sweptBacklog passes, unless the version has over sweptShare times as many reviews.
	sweptBacklog = 4
	sweptShare   = 10
	// textsPerStamp leaves room in a text's number for its place in the pass.
	textsPerStamp = 1 << 20
)

// place is a row of review_places.
type place struct {
	key
	TextNumber uint64 `ch:"text_number"`
	TextHash   uint32 `ch:"text_hash"`
	// Day is the filed_day of review_figures, in days since 1970.
	Day      int32     `ch:"day"`
	Gone     bool      `ch:"gone"`
	StoredAt time.Time `ch:"stored_at"`
	Since    uint32    `ch:"since"`
}

func (p place) values() []any {
	return []any{p.Topic, p.ID, p.TextNumber, p.TextHash, p.Day, p.Gone, p.StoredAt, p.Since}
}

// planned is a row of pass_reviews: where a review goes, and where it was.
type planned struct {
	place
	EarlierDay   int32  `ch:"earlier_day"`
	EarlierSince uint32 `ch:"earlier_since"`
	NeedsWords   bool   `ch:"needs_words"`
	News         bool   `ch:"news"`
}

// plan returns the pass that should follow a state, or nil if there is nothing to do.
func (f Figures) plan(ctx context.Context, last state, marks []mark) (*pass, error) {
	var zone string
	var themes uint64
	var now uint32
	if err := f.db.QueryRow(ctx, statement("select_basis")).Scan(&zone, &themes, &now); err != nil {
		return nil, err
	}
	p := &pass{entry: uuid.New(), outcome: last, marks: []uuid.UUID{}}
	next := &p.outcome
	next.Sequence, next.Stamp = last.Sequence+1, max(last.Stamp+1, now)

	anew, err := f.needsRebuilding(ctx, last, marks)
	switch anew = anew || zone != last.Zone; {
	case err != nil:
		return nil, err
	case anew || themes != last.Themes:
		next.Zone, next.Themes, next.LacksRows, next.LacksThemes = zone, themes, last.LacksRows || anew, true
		next.SweepStamp, next.SweepTopic, next.SweepID = next.Stamp, "", ""
		if next.LacksRows { // The sweep sees all that these stand for, and followers go through history after it.
			for _, m := range marks {
				p.marks = append(p.marks, m.ID)
			}
		}
		err = f.planSweep(ctx, p)
	case len(marks) > 0 && (!last.sweeping() || last.afterSweep()): // Marks and a sweep take turns.
		err = f.planMarks(ctx, p, marks)
	case last.sweeping():
		err = f.planSweep(ctx, p)
	default:
		return nil, nil
	}
	next.Filled = next.Filled || slices.ContainsFunc(p.reviews, func(r planned) bool { return !r.Gone })
	return p, err
}

// needsRebuilding reports whether a recount was asked for, or is quicker than taking the marks.
func (f Figures) needsRebuilding(ctx context.Context, last state, marks []mark) (bool, error) {
	var marked, stored uint64
	for _, m := range marks {
		if m.Recount {
			return true, nil
		}
		if m.News { // A rebuild sends every follower through history again, so their own writing must not start one.
			marked += uint64(m.Reviews)
		}
	}
	if last.sweeping() || marked <= sweptBacklog*uint64(f.passSize) {
		return false, nil
	}
	err := f.db.QueryRow(ctx, statement("count_rows"), named("version", last.Version)...).Scan(&stored)
	return sweptShare*marked > stored, err
}

// planSweep takes the next reviews in the order of their ids.
func (f Figures) planSweep(ctx context.Context, p *pass) error {
	next := &p.outcome
	winners, err := selectAll[place](ctx, f.db, "select_next_winners", "version", next.Version,
		"topic", next.SweepTopic, "id", next.SweepID, "most", f.passSize)
	if err != nil {
		return err
	}
	reviews := make([]sought, len(winners))
	for i, winner := range winners {
		reviews[i].key = winner.key
	}
	earlier, err := f.places(ctx, next.Version, reviews)
	if err != nil {
		return err
	}
	for _, winner := range winners {
		was, known := earlier[winner.key]
		r := p.move(winner, was, known)
		if known && !was.Gone && !r.Gone && was.Day == r.Day && was.StoredAt.Equal(r.StoredAt) {
			r.Since = was.Since // The review is as it was, so a page of an earlier state may read the new row.
		}
		p.reviews = append(p.reviews, r)
	}

	next.Swept = next.Sequence
	if len(winners) == f.passSize {
		next.SweepTopic, next.SweepID = winners[len(winners)-1].Topic, winners[len(winners)-1].ID
		return nil
	}
	if next.LacksRows {
		next.Rebuilt = next.Sequence
	}
	next.Floor, next.LacksRows, next.LacksThemes = next.SweepStamp, false, false
	next.SweepStamp, next.SweepTopic, next.SweepID = 0, "", ""
	return nil
}

// planMarks takes the reviews of the oldest marks.
func (f Figures) planMarks(ctx context.Context, p *pass, marks []mark) error {
	version := p.outcome.Version
	for size := 0; len(p.marks) < len(marks) && size < f.passSize; {
		m := marks[len(p.marks)]
		p.marks, size = append(p.marks, m.ID), size+int(m.Reviews)
	}
	listing, err := withMarks(ctx, p.marks)
	if err != nil {
		return err
	}
	marked, err := selectAll[struct {
		key
		At   time.Time `ch:"first_at"`
		News bool      `ch:"any_news"`
	}](listing, f.db, "select_marked", "version", version)
	if err != nil {
		return err
	}
	reviews := make([]sought, len(marked))
	for i, m := range marked {
		reviews[i] = sought{m.key, m.At}
	}
	earlier, err := f.places(ctx, version, reviews)
	if err != nil {
		return err
	}
	// The winning row is a marked one, or else the one that was counted last.
	for i, r := range reviews {
		if was, known := earlier[r.key]; known && was.StoredAt.Before(r.storedSince) {
			reviews[i].storedSince = was.StoredAt
		}
	}
	winners, err := f.winners(ctx, version, reviews)
	if err != nil {
		return err
	}
	for _, m := range marked {
		was, known := earlier[m.key]
		winner, found := winners[m.key]
		if !found && !known { // As when a review is corrected that this version does not have yet.
			continue
		} else if !found {
			winner = place{key: m.key, Gone: true, StoredAt: was.StoredAt}
		}
		r := p.move(winner, was, known)
		r.News = m.News
		p.reviews = append(p.reviews, r)
	}
	return nil
}

// move plans the pass's next review, from its winning row and from where it was, if that is known.
func (p *pass) move(winner, was place, known bool) planned {
	r := planned{place: winner}
	r.Since, r.TextNumber = p.outcome.Stamp, was.TextNumber
	counted := known && !was.Gone
	if counted {
		r.EarlierDay, r.EarlierSince = was.Day, was.Since
	}
	if r.Gone {
		r.TextHash = 0
		return r
	}
	if !counted || was.TextHash != r.TextHash {
		r.TextNumber = uint64(p.outcome.Stamp)*textsPerStamp + uint64(len(p.reviews))
	}
	r.NeedsWords = !counted || !was.StoredAt.Equal(r.StoredAt) || r.TextNumber != was.TextNumber || p.outcome.LacksRows
	return r
}

// places returns where those of some reviews are filed that a pass has had before.
func (f Figures) places(ctx context.Context, version string, reviews []sought) (map[key]place, error) {
	ctx, _, err := seeking(ctx, reviews)
	if err != nil || len(reviews) == 0 {
		return nil, err
	}
	found, err := selectAll[place](ctx, f.db, "select_places", "version", version)
	return byKey(found), err
}

// winners returns where the winning rows of some reviews belong.
func (f Figures) winners(ctx context.Context, version string, reviews []sought) (map[key]place, error) {
	winners := map[key]place{}
	for _, some := range byAge(reviews, func(r sought) time.Time { return r.storedSince }) {
		ctx, since, err := seeking(ctx, some)
		if err != nil {
			return nil, err
		}
		found, err := selectAll[place](ctx, f.db, "select_winners", "version", version, "stored_since", since)
		if err != nil {
			return nil, err
		}
		maps.Copy(winners, byKey(found))
	}
	// If ClickHouse was killed between a row and its mark, the row is older than all that is known of it.
	var missing []sought
	for _, r := range reviews {
		if _, found := winners[r.key]; !found && r.storedSince.UnixMilli() > 0 {
			missing = append(missing, sought{r.key, time.UnixMilli(0)})
		}
	}
	if len(missing) == 0 {
		return winners, nil
	}
	older, err := f.winners(ctx, version, missing)
	maps.Copy(winners, older)
	return winners, err
}

func byKey(places []place) map[key]place {
	found := make(map[key]place, len(places))
	for _, p := range places {
		found[p.key] = p
	}
	return found
}

// withMarks sends some beside a query, as the table taken.
func withMarks(ctx context.Context, marks []uuid.UUID) (context.Context, error) {
	rows := make([][]any, len(marks))
	for i, id := range marks {
		rows[i] = []any{id}
	}
	return store.WithTable(ctx, "taken", rows, "mark UUID")
}
