package upkeep

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/ClickHouse/clickhouse-go/v2"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"opine/internal/edits"
	"opine/internal/store"
	"opine/internal/testenv"
)

var servers testenv.Servers

func TestMain(m *testing.M) { os.Exit(servers.Main(m)) }

func TestAStepThatFailsHangsOrMayNotWriteStopsNoOther(t *testing.T) {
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
	stop := loop.Start(t.Context())
	testenv.Eventually(t, "one is tried again and one is done", func() bool {
		return failed.Load() > 1 && worked.Load() >= 100
	})
	stop()
	if logs.FilterField(zap.String("step", "fails")).Len() == 0 || refused.Load() != 1 ||
		logs.FilterField(zap.String("step", "hangs")).Len() > 0 {
		t.Errorf("after %d tries to write, it logged %v", refused.Load(), logs.All())
	}
}

func TestAnIdleStepSleepsUntilSomethingChanges(t *testing.T) {
	db, _ := servers.Migrated(t)
	var idle, busy atomic.Int32
	defer newLoop(Tools{DB: db, Log: zap.NewNop()}, []Step{
		{Name: "idle", Do: func(context.Context, store.Version) (bool, error) { idle.Add(1); return false, nil }},
		{Name: "busy", Unhurried: true, Do: func(context.Context, store.Version) (bool, error) {
			busy.Add(1)
			return true, nil
		}},
	}).Start(t.Context())()
	// The busy step is a clock that ticks as often as the idle one would run.
	testenv.Eventually(t, "five rounds have passed", func() bool { return busy.Load() >= 5 })
	before := idle.Load()
	if before > 3 {
		t.Errorf("the idle step ran %d times", before)
	}
	changed := newPulse()
	go changed.watch(t.Context(), db)
	<-changed.next()
	next := changed.next()
	_, err := edits.Append(t.Context(), db, edits.Edit{Area: "things"}, nil)
	testenv.Check(t, err)
	<-next
	testenv.Eventually(t, "the step runs again", func() bool { return idle.Load() > before })
}

func TestFinishTakesTheStepsInOrderThroughAnOutageAndReportsAFailure(t *testing.T) {
	db, _ := servers.Migrated(t)
	broken := errors.New("broken")
	var calls []string
	step := func(name string, results ...error) Step {
		return Step{Name: name, Do: func(_ context.Context, version store.Version) (bool, error) {
			calls = append(calls, name)
			if version.ID != "new" || len(results) == 0 {
				return false, nil
			}
			err := results[0]
			results = results[1:]
			return len(results) > 0, err
		}}
	}
	loop := newLoop(Tools{DB: db, Log: zap.NewNop()},
		[]Step{step("first", nil), step("second", nil, io.EOF, nil), step("third", broken, nil), step("last", nil)})
	err := loop.Finish(t.Context(), store.Version{ID: "new"})
	want := []string{"first", "second", "second", "second", "first", "third", "first", "last", "first"}
	if !errors.Is(err, broken) || !slices.Equal(calls, want) {
		t.Errorf("got %v after %q", err, calls)
	}
}
