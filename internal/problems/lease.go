package problems

import (
	"context"
	"errors"

	"github.com/ClickHouse/clickhouse-go/v2"
)

// A lease spares other processes the same work. Nothing rests on it: if two do group at once, each finding still
// ends up in one group, and groups that both made are linked into one problem.
const (
	// workingSeconds is how long others wait for a process that was killed in the middle of a piece.
	workingSeconds = 20
	// restingSeconds lets the process that has the groups in memory take the next piece too.
	restingSeconds = 4
)

var errLeased = errors.New("another process is grouping")

// lease returns errLeased if another process has it, or takes it at the same time and has the lower id.
func (s *Step) lease(ctx context.Context, version string) error {
	var running, lower uint64
	look := func() error {
		return s.db.QueryRow(ctx, query("select_leases"),
			clickhouse.Named("version", version), clickhouse.Named("holder", s.holder.String())).Scan(&running, &lower)
	}
	if err := look(); err != nil {
		return err
	}
	if running > 0 {
		return errLeased
	}
	if err := errors.Join(s.hold(ctx, version, workingSeconds), look()); err != nil || lower == 0 {
		return err
	}
	return errors.Join(s.hold(ctx, version, 0), errLeased)
}

func (s *Step) hold(ctx context.Context, version string, seconds uint32) error {
	return s.db.Insert(ctx, query("insert_lease"), [][]any{{version, s.holder, seconds}})
}
