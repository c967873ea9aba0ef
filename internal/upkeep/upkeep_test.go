package upkeep

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"opine/aggregate"
	"opine/internal/edits"
	"opine/internal/store"
	"opine/internal/testenv"
)

var servers testenv.Servers

func TestMain(m *testing.M) { os.Exit(servers.Main(m)) }

func TestAStepThatFailsHangsOrMayNotWriteStopsNoOther(t *testing.T) {
	t.Parallel()
	db, active := servers.Migrated(t)
	core, logs := observer.New(zap.WarnLevel)
	var failed, worked, refused atomic.Int32
	loop := newLoop(Tools{DB: db, Log: zap.New(core)}, []Step{
		{Name: "fails", Do: func(context.Context, store.Version) (bool, error) {
			failed.Add(1)
			return false, errors.New("broken")
		}},
		{Name: "hangs", Do: func(ctx context.Context, _ store.Version) (bool, error) {
			<-ctx.Done()
			return false, ctx.Err()
		}},
		{Name: "writes", Do: func(ctx context.Context, _ store.Version) (bool, error) {
			refused.Add(1)
			ctx = clickhouse.Context(ctx, clickhouse.WithSettings(clickhouse.Settings{"readonly": 2}))
			return false, db.SetTimeZone(ctx, "UTC")
		}},
		{Name: "works", Do: func(_ context.Context, version store.Version) (bool, error) {
			return version == active && worked.Add(1) < 100, nil
		}},
	})
	stop := loop.Start(t.Context(), 0)
	testenv.Eventually(t, "one is tried again and one is done", func() bool {
		return failed.Load() > 1 && worked.Load() >= 100
	})
	stop()
	if logs.FilterField(zap.String("step", "fails")).Len() == 0 || refused.Load() != 1 ||
		logs.FilterField(zap.String("step", "hangs")).Len() > 0 {
		t.Errorf("after %d tries to write, it logged %v", refused.Load(), logs.All())
	}
}

func TestAStepSleepsUntilWhatItReadsChanges(t *testing.T) {
	t.Parallel()
	db, _ := servers.Migrated(t)
	var ofEdits, ofBasis atomic.Int32
	counting := func(calls *atomic.Int32, reads Input) Step {
		return Step{
			Reads:       reads,
			LongestRest: time.Millisecond,
			Do: func(context.Context, store.Version) (bool, error) {
				calls.Add(1)
				return false, nil
			},
		}
	}
	start := time.Now()
	defer newLoop(Tools{DB: db, Log: zap.NewNop()}, []Step{counting(&ofEdits, Edits), counting(&ofBasis, Basis)}).
		Start(t.Context(), 0)()
	testenv.Eventually(t, "both have run", func() bool { return ofEdits.Load() > 0 && ofBasis.Load() > 0 })
	for range 3 {
		before := ofEdits.Load()
		_, err := edits.Append(t.Context(), db, edits.Edit{Area: "things"}, nil)
		testenv.Check(t, err)
		testenv.Eventually(t, "the step runs again", func() bool { return ofEdits.Load() > before })
	}
	// If only time had woken the one, the other would have run as often.
	if calls := ofBasis.Load(); calls >= ofEdits.Load() || calls > 1+int32(time.Since(start)/longestSleep) {
		t.Errorf("the step that reads no edits ran %d times, and the other %d", calls, ofEdits.Load())
	}
}

func TestThePulseTellsWhatChangedAndWhichVersionIsActive(t *testing.T) {
	t.Parallel()
	db, first := servers.Migrated(t)
	ctx, p := t.Context(), &pulse{db: db}
	expect := func(after string, want Input) {
		t.Helper()
		if got := p.take(ctx); got != want {
			t.Errorf("after %s, the inputs %06b changed, not %06b", after, got, want)
		}
	}
	expect("the start", allInputs)
	expect("nothing", 0)

	figures := aggregate.New(db)
	for range 2 {
		testenv.Check(t, aggregate.SetGroups(ctx, db, first, []aggregate.Groups{{Topic: "reviews", ID: "1"}}))
		expect("a review is grouped", Reviews)
		testenv.Check(t, figures.Refresh(ctx))
		expect("a pass", Figures)
	}
	for _, table := range []string{"review_changes", "figure_states"} {
		testenv.Check(t, db.Exec(ctx, "OPTIMIZE TABLE "+table+" FINAL"))
	}
	expect("merges", 0)

	_, err := edits.Append(ctx, db, edits.Edit{Area: "things"}, nil)
	testenv.Check(t, err)
	expect("an edit", Edits)
	testenv.Check(t, db.SetTimeZone(ctx, "Asia/Tokyo"))
	expect("a new time zone", Basis)
	testenv.Check(t, db.Exec(ctx, "INSERT INTO theme_sets (revision) SELECT 1"))
	expect("new themes", Basis)
	testenv.Check(t, db.Exec(ctx, "INSERT INTO suspect_scopes (version, written) SELECT ?, 1", first.ID))
	expect("a search for suspects", Suspects)

	_, err = db.Append(ctx, func(h store.History) (*store.Entry, error) {
		switch second := (store.Version{ID: "v2-other", Bundle: "other"}); {
		case h.Find(second.ID) == nil:
			return &store.Entry{Action: store.Register, Version: second}, nil
		case h.Active().ID != second.ID:
			return &store.Entry{Action: store.Promote, Version: second}, nil
		}
		return nil, nil
	})
	testenv.Check(t, err)
	expect("a promotion", allInputs)
	if active := p.active.Load(); active.ID != "v2-other" || active.Database() != first.Database() {
		t.Errorf("the active version is %v", active)
	}
}

func TestAStepRestsNineTimesAsLongAsItWorkedWithinItsBounds(t *testing.T) {
	for _, c := range []struct{ longest, took, want time.Duration }{
		{0, time.Millisecond, shortestRest},
		{0, time.Second, 9 * time.Second},
		{0, time.Hour, usualLongestRest},
		{time.Hour, time.Minute, 9 * time.Minute},
		{steps(Tools{})[0].LongestRest, time.Hour, 4 * time.Second},
	} {
		if got := (Step{LongestRest: c.longest}).rest(c.took); got != c.want {
			t.Errorf("%+v: it rests %v", c, got)
		}
	}
}

func TestTheStepsThatFollowEachPassShareATenthOfTheTime(t *testing.T) {
	const took = 200 * time.Millisecond
	var share float64
	for _, step := range steps(Tools{}) {
		if step.Reads == Figures {
			share += float64(took) / float64(took+step.rest(took))
		}
	}
	if share == 0 || share > 0.101 {
		t.Errorf("they work for %.3f of the time", share)
	}
}

// scripted makes steps that note their calls. Each gives its results in turn, with more waiting until the last.
type scripted struct{ calls []string }

func (s *scripted) step(name string, reads Input, recounts bool, results ...error) Step {
	do := func(context.Context, store.Version) (bool, error) {
		if s.calls = append(s.calls, name); len(results) == 0 {
			return false, nil
		}
		err := results[0]
		results = results[1:]
		return len(results) > 0, err
	}
	return Step{Name: name, Do: do, Reads: reads, Recounts: recounts}
}

func TestFinishTakesTheStepsInOrderThroughAnOutageAndReportsAFailure(t *testing.T) {
	broken := errors.New("broken")
	var s scripted
	loop := newLoop(Tools{Log: zap.NewNop()}, []Step{
		s.step("figures", Reviews, false),
		s.step("writes", Edits, true, nil, io.EOF, nil),
		s.step("fails", Figures, true, broken, nil),
		s.step("reads", Figures, false),
		s.step("reads too", Figures, false),
		s.step("writes last", Edits, true),
	})
	err := loop.Finish(t.Context(), store.Version{ID: "new"})
	want := []string{
		"writes", "writes", "writes", "figures", "fails", "figures", "reads", "reads too", "writes last", "figures",
	}
	if !errors.Is(err, broken) || !slices.Equal(s.calls, want) {
		t.Errorf("got %v after %q", err, s.calls)
	}
}

func TestFinishFollowsARoundThatWasUnderWayWithAnother(t *testing.T) {
	var s scripted
	loop := newLoop(Tools{Log: zap.NewNop()}, []Step{s.step("figures", Reviews, false, nil, nil)})
	_, _, err := loop.do(t.Context(), loop.steps[0], store.Version{})
	testenv.Check(t, errors.Join(err, loop.Finish(t.Context(), store.Version{})))
	if len(s.calls) != 3 {
		t.Errorf("it took %d pieces, not two of the old round and one of a new", len(s.calls))
	}
}
