package catalogue

import (
	"context"
	_ "embed"
	"fmt"
	"math"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
	"gonum.org/v1/gonum/floats"
)

var (
	//go:embed sql/select_centres.sql
	selectCentres string
	//go:embed sql/select_nearest.sql
	selectNearest string
)

// Centre is where a problem's findings lie.
type Centre struct {
	// Likeness is the mean cosine between two of them. It is 0 for a problem that has long taken no findings.
	Likeness float64
	sum      []float64
	findings float64
}

// Cosine is 0 if either centre is unknown.
func (c Centre) Cosine(other Centre) float64 {
	if c.Likeness == 0 || other.Likeness == 0 {
		return 0
	}
	return floats.Dot(c.sum, other.sum) / c.findings / other.findings / math.Sqrt(c.Likeness*other.Likeness)
}

// Centres returns those of some problems, by their ids.
func (c Catalogue) Centres(ctx context.Context, problems []*Problem) (map[string]Centre, error) {
	ids, centres := []string{}, map[string]Centre{}
	for _, p := range problems {
		ids = append(ids, p.PartIDs()...)
	}
	args := []any{clickhouse.Named("version", c.version), clickhouse.Named("problems", ids)}
	err := c.db.Each(ctx, selectCentres, args, func(rows driver.Rows) error {
		var part string
		var centre Centre
		if err := rows.Scan(&part, &centre.sum, &centre.findings); err != nil {
			return err
		}
		id := c.byID[part].ID
		if earlier, merged := centres[id]; merged {
			floats.Add(centre.sum, earlier.sum)
			centre.findings += earlier.findings
		}
		centre.Likeness = floats.Dot(centre.sum, centre.sum) / centre.findings / centre.findings
		centres[id] = centre
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("read the problems' centres: %w", err)
	}
	return centres, nil
}

// Near is a problem, and the cosine between a vector and the centre of its nearest group.
type Near struct {
	*Problem
	Cosine float64 `json:"cosine"`
}

// Nearest returns up to so many problems, the nearest to a vector first. problems.Embedder gives a text's vector.
func (c Catalogue) Nearest(ctx context.Context, vector []float32, most int) (nearest []Near, _ error) {
	args := []any{
		clickhouse.Named("version", c.version), clickhouse.Named("vector", vector), clickhouse.Named("limit", most),
	}
	err := c.db.Each(ctx, selectNearest, args, func(rows driver.Rows) error {
		var id string
		var cosine float64
		err := rows.Scan(&id, &cosine)
		p := c.byID[id]
		if p != nil && !slices.ContainsFunc(nearest, func(n Near) bool { return n.Problem == p }) {
			nearest = append(nearest, Near{p, cosine})
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("find the nearest problems: %w", err)
	}
	return nearest, nil
}
