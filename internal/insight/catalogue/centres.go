package catalogue

import (
	"context"
	_ "embed"
	"fmt"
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

// Centres returns a vector of length 1 for each of some problems, by its id. One that has long taken no findings
// may have none.
func (c Catalogue) Centres(ctx context.Context, problems []*Problem) (map[string][]float64, error) {
	ids, centres := []string{}, map[string][]float64{}
	for _, p := range problems {
		ids = append(ids, p.PartIDs()...)
	}
	args := []any{clickhouse.Named("version", c.version), clickhouse.Named("problems", ids)}
	err := c.db.Each(ctx, selectCentres, args, func(rows driver.Rows) error {
		var part string
		var sum []float32
		if err := rows.Scan(&part, &sum); err != nil {
			return err
		}
		id := c.byID[part].ID
		if centres[id] == nil {
			centres[id] = make([]float64, len(sum))
		}
		for i, x := range sum {
			centres[id][i] += float64(x)
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("read the problems' centres: %w", err)
	}
	for _, centre := range centres {
		floats.Scale(1/floats.Norm(centre, 2), centre)
	}
	return centres, nil
}

// Near is a problem, and the cosine between its centre and a vector. Its own findings mostly have over 0.65.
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
