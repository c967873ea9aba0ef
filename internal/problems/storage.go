package problems

import (
	"context"
	"embed"
	"fmt"
	"maps"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/edits"
	"opine/internal/insight/catalogue"
	"opine/internal/problems/grouping"
	"opine/internal/store"
)

// lastingSize is the size of a problem from which it keeps the findings of its retired groups.
const lastingSize = 10

//go:embed sql/*.sql
var sqlFiles embed.FS

func query(name string) string {
	text, err := sqlFiles.ReadFile("sql/" + name + ".sql")
	if err != nil {
		panic(err)
	}
	return string(text)
}

// stored is a version's groups in memory, and what it takes to keep the database in step with them.
type stored struct {
	*grouping.State
	db      *store.DB
	version string
	// written is when problem_groups was last written. If that changes, another process has been at work.
	written int64
	// namedBy is each problem's NamedBy as the database has it.
	namedBy map[string]uint64
	// unlabelled holds the groups that have lost their labels, and have not been offered others yet.
	unlabelled []*grouping.Group
}

func lastWritten(ctx context.Context, db *store.DB, version string) (at int64, _ error) {
	return at, db.QueryRow(ctx, query("select_written"), clickhouse.Named("version", version)).Scan(&at)
}

func load(ctx context.Context, db *store.DB, version string, same float64) (*stored, error) {
	s := &stored{State: grouping.New(same, version), db: db, version: version, namedBy: map[string]uint64{}}
	var err error
	if s.written, err = lastWritten(ctx, db, version); err != nil {
		return nil, err
	}
	var groups []*grouping.Group
	err = db.Each(
		ctx,
		query("select_groups"),
		[]any{clickhouse.Named("version", version)},
		func(rows driver.Rows) error {
			g, names := &grouping.Group{}, false
			l := &g.Label
			err := rows.Scan(
				&g.ID,
				&g.Problem,
				&g.Request,
				&g.Category,
				&g.Size,
				&g.Vague,
				&g.LinkedAt,
				&g.JoinedAt,
				&names,
				&g.Sum,
				&l.Topic,
				&l.ReviewID,
				&l.Words,
				&l.Style,
				&l.Vector,
			)
			if groups = append(groups, g); names {
				s.namedBy[g.Problem] = g.ID
			}
			if l.Words == "" {
				s.unlabelled = append(s.unlabelled, g)
			}
			return err
		},
	)
	if err != nil {
		return nil, fmt.Errorf("read the groups: %w", err)
	}
	s.Restore(groups, s.namedBy)
	return s, nil
}

// pin keeps the problems that users have edited from being merged into others.
func (s *stored) pin(ctx context.Context) error {
	s.Pinned = map[string]bool{}
	if revision, err := edits.Revision(ctx, s.db, catalogue.Area); err != nil || revision == 0 {
		return err
	}
	args := []any{clickhouse.Named("version", s.version)}
	return s.db.Each(ctx, query("select_edited"), args, func(rows driver.Rows) error {
		var id string
		err := rows.Scan(&id)
		s.Pinned[id] = true
		return err
	})
}

// save writes what has changed. Groups go last, so that none is ever without its label or its old ids.
func (s *stored) save(ctx context.Context) (err error) {
	changes := s.TakeChanges()
	var labels, aliases, groups [][]any
	for id, group := range changes.Merged {
		if _, wasStored := s.namedBy[id]; wasStored {
			aliases = append(aliases, []any{s.version, id, group, false})
		}
	}
	for id, p := range changes.Problems {
		for _, namer := range []uint64{s.namedBy[id], p.NamedBy} {
			if g := s.Groups[namer]; g != nil && s.namedBy[id] != p.NamedBy {
				changes.Groups[namer] = g
			}
		}
		s.namedBy[id] = p.NamedBy
	}
	maps.DeleteFunc(s.namedBy, func(id string, _ uint64) bool { return s.Problems[id] == nil })
	for id, g := range changes.Groups {
		p, retired := s.Problems[g.Problem], changes.Retired[id] != nil
		forgotten := retired && g.Size < lastingSize && (p == nil || p.Size < lastingSize)
		if retired {
			g.Sum, g.Label.Vector = nil, nil
		}
		if forgotten {
			g.Label, changes.Labels[id] = grouping.Label{}, g
		}
		groups = append(groups, []any{
			s.version, id, g.Problem, g.Request, g.Category, g.Size, g.Vague, g.LinkedAt, g.JoinedAt,
			s.namedBy[g.Problem] == id, retired, forgotten, g.Sum,
		})
	}
	for id, g := range changes.Labels {
		l := g.Label
		labels = append(labels, []any{s.version, id, l.Topic, l.ReviewID, l.Words, l.Style, l.Vector})
	}
	for _, insert := range []struct {
		name string
		rows [][]any
	}{{"insert_labels", labels}, {"insert_aliases", aliases}, {"insert_groups", groups}} {
		if err := s.db.Insert(ctx, query(insert.name), insert.rows); err != nil {
			return fmt.Errorf("store the problems: %w", err)
		}
	}
	s.written, err = lastWritten(ctx, s.db, s.version)
	return err
}
