package aggregate

import (
	"context"
	"encoding/json"
	"time"

	"github.com/google/uuid"
)

// mostMarks bounds how many are listed at once.
const mostMarks = 100_000

// state is a row of figure_states, which says what each field means.
type state struct {
	Version     string `ch:"version"`
	Sequence    uint64 `ch:"sequence"`
	Stamp       uint32 `ch:"stamp"`
	Floor       uint32 `ch:"floor"`
	Filled      bool   `ch:"filled"`
	Zone        string `ch:"zone"`
	Themes      uint64 `ch:"themes"`
	LacksRows   bool   `ch:"lacks_rows"`
	LacksThemes bool   `ch:"lacks_themes"`
	SweepStamp  uint32 `ch:"sweep_stamp"`
	SweepTopic  string `ch:"sweep_topic"`
	SweepID     string `ch:"sweep_id"`
	Swept       uint64 `ch:"swept"`
	Rebuilt     uint64 `ch:"rebuilt"`
}

func (s state) sweeping() bool { return s.SweepStamp > 0 }

// afterSweep reports whether the pass that led to the state was a piece of a sweep.
func (s state) afterSweep() bool { return s.Swept == s.Sequence }

func (f Figures) lastState(ctx context.Context, version string) (state, error) {
	states, err := selectAll[state](ctx, f.db, "select_state", "version", version)
	if len(states) == 0 {
		return state{Version: version, LacksRows: true, LacksThemes: true}, err
	}
	return states[0], err
}

// mark is a row of review_changes, without its ids.
type mark struct {
	ID      uuid.UUID `ch:"mark"`
	Recount bool      `ch:"recount"`
	News    bool      `ch:"news"`
	Reviews uint32    `ch:"reviews"`
}

// waitingMarks returns the oldest first.
func (f Figures) waitingMarks(ctx context.Context, version string) ([]mark, error) {
	return selectAll[mark](ctx, f.db, "select_marks", "version", version, "most", mostMarks)
}

// pass is one step from a state to the next.
type pass struct {
	entry   uuid.UUID
	outcome state
	// marks are those that it strikes off.
	marks   []uuid.UUID
	reviews []planned
	// Of a claim that was read back, these tell how old it is and how many reviews its plan had.
	age  time.Duration
	size int
}

// claim stores a pass's plan, and then its claim to the next sequence. It reports whether that came first.
func (f Figures) claim(ctx context.Context, p *pass) (won bool, _ error) {
	s := p.outcome
	rows := make([][]any, len(p.reviews))
	for i, r := range p.reviews {
		expires := time.Unix(int64(s.Stamp), 0).Add(planLifetime)
		if r.News {
			expires = time.Unix(int64(s.Stamp), 0).Add(newsLifetime)
		}
		rows[i] = append(r.values(),
			r.EarlierDay, r.EarlierSince, r.NeedsWords, r.News, s.Version, s.Sequence, p.entry, expires)
	}
	if err := f.db.Insert(ctx, statement("insert_plan"), rows); err != nil {
		return false, err
	}
	// A cursor is an id, which JSON keeps only if it is valid UTF-8. Workers store no other.
	outcome, err := json.Marshal(s)
	if err == nil {
		err = f.db.Insert(ctx, statement("insert_claim"),
			[][]any{{s.Version, s.Sequence, p.entry, s.Stamp, uint32(len(p.reviews)), p.marks, string(outcome)}})
	}
	if err != nil {
		return false, err
	}
	first, err := f.winningClaim(ctx, s.Version, s.Sequence)
	return first != nil && first.entry == p.entry, err
}

// winningClaim returns the pass of a sequence, without its reviews, or nil if none is claimed.
func (f Figures) winningClaim(ctx context.Context, version string, sequence uint64) (*pass, error) {
	claims, err := selectAll[struct {
		Entry   uuid.UUID   `ch:"entry"`
		Reviews uint32      `ch:"reviews"`
		Marks   []uuid.UUID `ch:"marks"`
		Outcome string      `ch:"outcome"`
		Age     int64       `ch:"age"`
	}](ctx, f.db, "select_claim", "version", version, "sequence", sequence)
	if len(claims) == 0 || err != nil {
		return nil, err
	}
	c := claims[0]
	p := &pass{entry: c.Entry, marks: c.Marks, age: time.Duration(c.Age) * time.Millisecond, size: int(c.Reviews)}
	return p, json.Unmarshal([]byte(c.Outcome), &p.outcome)
}
