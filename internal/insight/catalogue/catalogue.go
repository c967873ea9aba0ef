// Package catalogue lists a version's problems, as the step of package problems found them and as users have renamed,
// merged and hidden them. The view problem_list works that out, so SQL and Go agree.
package catalogue

import (
	"context"
	_ "embed"
	"fmt"
	"strings"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/store"
)

var (
	//go:embed sql/select.sql
	selectProblems string
	//go:embed sql/select_revision.sql
	selectRevision string
)

// Problem is complaints that mean the same, or requests that do.
type Problem struct {
	ID       string      `json:"id" doc:"It stays good in links after merges, and in other versions"`
	Name     string      `json:"name" doc:"A customer's words, unless a user has renamed it"`
	Category string      `json:"category" doc:"That of most of its findings"`
	Request  bool        `json:"request" doc:"Its findings are requests, and not complaints"`
	Hidden   bool        `json:"hidden"`
	Renamed  bool        `json:"renamed"`
	Merged   []Reference `json:"merged" doc:"The problems that users have merged into it"`

	// Groups are the values of findings.group that it holds.
	Groups []uint64 `json:"-"`
	// IDs are all that stand for it, its own included.
	IDs []string `json:"-"`
	// Edited is set if an edit that stands names it.
	Edited bool `json:"-"`
	// Findings counts those that ever joined it, deleted ones too. It is no figure to show.
	Findings uint64 `json:"-"`
	// Vagueness is the share of them that do not say what is wrong, such as "terrible service".
	Vagueness float64 `json:"-"`
}

// Reference names a problem.
type Reference struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// PartIDs returns the problem's own id, and those of the problems merged into it.
func (p *Problem) PartIDs() []string {
	ids := []string{p.ID}
	for _, part := range p.Merged {
		ids = append(ids, part.ID)
	}
	return ids
}

// Catalogue is the problems of one version. It must not be changed.
type Catalogue struct {
	// Problems has the largest first, and the hidden ones too.
	Problems []*Problem

	db      *store.DB
	version string
	byID    map[string]*Problem
	byGroup map[uint64]*Problem
}

// Load reads a version's problems. There are none if its bundle has no categories.
func Load(ctx context.Context, db *store.DB, version string) (Catalogue, error) {
	c := Catalogue{db: db, version: version, byID: map[string]*Problem{}, byGroup: map[uint64]*Problem{}}
	err := db.Each(ctx, selectProblems, []any{clickhouse.Named("version", version)}, func(rows driver.Rows) error {
		p := &Problem{Merged: []Reference{}}
		var partIDs, partNames []string
		if err := rows.Scan(
			&p.ID,
			&p.Name,
			&p.Category,
			&p.Request,
			&p.Hidden,
			&p.Renamed,
			&p.Edited,
			&p.Groups,
			&p.IDs,
			&partIDs,
			&partNames,
			&p.Findings,
			&p.Vagueness,
		); err != nil {
			return err
		}
		for i, id := range partIDs {
			if id != p.ID {
				p.Merged = append(p.Merged, Reference{id, partNames[i]})
			}
		}
		for _, id := range p.IDs {
			c.byID[id] = p
		}
		for _, group := range p.Groups {
			c.byGroup[group] = p
		}
		c.Problems = append(c.Problems, p)
		return nil
	})
	if err != nil {
		return c, fmt.Errorf("read the problems: %w", err)
	}
	return c, nil
}

// Revision returns a text that changes whenever [Load] would give something else. It is much quicker than that.
func Revision(ctx context.Context, db *store.DB, version string) (revision string, _ error) {
	if err := db.QueryRow(ctx, selectRevision, clickhouse.Named("version", version)).Scan(&revision); err != nil {
		return "", fmt.Errorf("read the problems: %w", err)
	}
	return revision, nil
}

// Find returns the problem that an id stands for, or else the one with that name, or nil.
func (c Catalogue) Find(idOrName string) *Problem {
	if p := c.byID[idOrName]; p != nil {
		return p
	}
	for _, p := range c.Problems {
		if strings.EqualFold(p.Name, idOrName) {
			return p
		}
	}
	return nil
}

// OfGroup returns the problem that holds a value of findings.group, or nil.
func (c Catalogue) OfGroup(group uint64) *Problem { return c.byGroup[group] }
