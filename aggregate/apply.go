package aggregate

import (
	"context"
	"fmt"
	"time"

	"opine/internal/store"
)

// complete applies a pass that another process has claimed, and may or may not be applying still.
func (f Figures) complete(ctx context.Context, p *pass) (err error) {
	s := p.outcome
	p.reviews, err = selectAll[planned](ctx, f.db, "select_plan", "version", s.Version, "sequence", s.Sequence,
		"entry", p.entry.String())
	if err == nil && len(p.reviews) < p.size { // The plan has expired, so nothing tells what is half done.
		err = f.Recount(ctx)
	}
	if err != nil {
		return err
	}
	return f.apply(ctx, p)
}

// apply does what a pass has planned. Doing so twice, or after later passes, changes nothing.
func (f Figures) apply(ctx context.Context, p *pass) error {
	s := p.outcome
	places := make([][]any, len(p.reviews))
	for i, r := range p.reviews {
		places[i] = append(r.values(), s.Version, s.Stamp)
	}
	// The places go first, since erasing finds a review's words by them.
	if err := f.db.Insert(ctx, statement("insert_places"), places); err != nil {
		return err
	}
	if err := f.noteDays(ctx, p); err != nil {
		return err
	}
	groups := byAge(p.reviews, func(r planned) time.Time { return r.StoredAt })
	if s.afterSweep() && len(groups) > 1 { // Its reviews lie side by side, so each group would read them all.
		groups = [][]planned{p.reviews}
	}
	for _, reviews := range groups {
		if err := f.writeFigures(ctx, s, reviews); err != nil {
			return fmt.Errorf("copy %d reviews: %w", len(reviews), err)
		}
		if err := f.writeWords(ctx, s, reviews); err != nil {
			return fmt.Errorf("index the words of %d reviews: %w", len(reviews), err)
		}
	}
	if err := f.strikeOff(ctx, p); err != nil {
		return err
	}
	return f.db.Insert(ctx, statement("insert_state"), [][]any{{
		s.Version, s.Sequence, s.Stamp, s.Floor, s.Filled, s.Zone, s.Themes, s.LacksRows, s.LacksThemes,
		s.SweepStamp, s.SweepTopic, s.SweepID, s.Swept, s.Rebuilt,
	}})
}

// writeFigures writes each review's row, a blank under a day that it has left, and a copy of the row it had.
func (f Figures) writeFigures(ctx context.Context, s state, reviews []planned) error {
	var present []sought
	var slots, replaced [][]any
	oldest := s.Stamp
	for _, r := range reviews {
		if !r.Gone {
			present = append(present, sought{r.key, r.StoredAt})
			slots = append(slots, []any{r.Topic, r.ID, r.Day, r.Since, r.TextNumber, true})
		}
		if r.EarlierSince == 0 {
			continue
		}
		if r.Gone || r.Day != r.EarlierDay {
			slots = append(slots, []any{r.Topic, r.ID, r.EarlierDay, uint32(0), uint64(0), false})
		}
		if r.Since != r.EarlierSince {
			replaced = append(replaced, []any{r.Topic, r.ID, r.EarlierDay, r.EarlierSince})
			oldest = min(oldest, r.EarlierSince)
		}
	}
	if len(slots) == 0 {
		return nil
	}
	ctx, storedSince, err := seeking(ctx, present)
	if err == nil {
		ctx, err = store.WithTable(
			ctx,
			"slots",
			slots,
			"slot_topic String",
			"slot_id String",
			"slot_day Int32",
			"slot_since UInt32",
			"slot_text UInt64",
			"holds Bool",
		)
	}
	if err == nil {
		ctx, err = store.WithTable(ctx, "replaced", replaced, "topic String", "id String", "day Int32", "since UInt32")
	}
	if err != nil {
		return err
	}
	return f.db.Exec(ctx, statementFor("insert_figures", s.Themes > 0),
		named("version", s.Version, "stamp", s.Stamp, "stored_since", storedSince, "oldest", oldest)...)
}

func (f Figures) writeWords(ctx context.Context, s state, reviews []planned) error {
	var wanted []sought
	var texts [][]any
	for _, r := range reviews {
		if r.NeedsWords {
			wanted = append(wanted, sought{r.key, r.StoredAt})
			texts = append(texts, []any{r.Topic, r.ID, r.TextHash, r.TextNumber})
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	ctx, storedSince, err := seeking(ctx, wanted)
	if err == nil {
		ctx, err = store.WithTable(ctx, "texts", texts,
			"topic String", "id String", "text_hash UInt32", "text_number UInt64")
	}
	if err != nil {
		return err
	}
	return f.db.Exec(ctx, statement("insert_words"), named("version", s.Version, "stored_since", storedSince)...)
}

func (f Figures) strikeOff(ctx context.Context, p *pass) error {
	ctx, err := withMarks(ctx, p.marks)
	if err != nil || len(p.marks) == 0 {
		return err
	}
	return f.db.Exec(ctx, statement("insert_done_marks"), named("version", p.outcome.Version)...)
}
