package versions

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/store"
)

var (
	//go:embed sql/select_verdicts.sql
	selectVerdicts string
	//go:embed sql/select_verdict_pairs.sql
	selectVerdictPairs string
)

// checkStars fails if a version clearly fits the stars worse than the active one does.
func (w Work) checkStars(ctx context.Context, active, version string) error {
	check, hadFacts, hasFacts := starsCheck{}, false, false
	args := []any{clickhouse.Named("active", active), clickhouse.Named("version", version)}
	if err := w.DB.Each(ctx, selectVerdictPairs, args, func(rows driver.Rows) error {
		var product string
		var stars float64
		var a, b verdict
		var aFacts, bFacts bool
		var reviews uint64
		err := rows.Scan(
			&product,
			&stars,
			&a.praise,
			&a.complaints,
			&b.praise,
			&b.complaints,
			&aFacts,
			&bFacts,
			&reviews,
		)
		check.add(product, stars, a, b, int(reviews))
		hadFacts, hasFacts = hadFacts || aFacts, hasFacts || bFacts
		return err
	}); err != nil {
		return fmt.Errorf("compare version %s with the stars: %w", version, err)
	}
	if fall := check.fall(hasFacts && !hadFacts); fall != "" {
		return fmt.Errorf("version %s agrees less with the stars than %s: %s\n"+
			"Try: opine versions diff %[2]s %[1]s, and --force to promote it all the same", version, active, fall)
	}
	return nil
}

// ProductAgreement is one model's agreement with the stars of a product, or of all reviews if that is empty.
type ProductAgreement struct {
	Product string `json:"product"`
	Agreement
}

// VersionAgreement says how a version's findings fit the stars.
type VersionAgreement struct {
	ID     string `json:"id"`
	Model  string `json:"model"`
	Active bool   `json:"active"`
	// Products has all reviews first, and then the products with the most.
	Products []ProductAgreement `json:"products"`
}

// AgreementWithStars returns that of the model's own findings in each stored version, with up to so many products.
// It reads every review.
func AgreementWithStars(ctx context.Context, db *store.DB, products int) ([]VersionAgreement, error) {
	h, err := db.History(ctx)
	if err != nil {
		return nil, err
	}
	all := []VersionAgreement{}
	for _, v := range h.Versions {
		if v.Dropped {
			continue
		}
		byProduct, err := storedAgreement(ctx, db, v.ID)
		if err != nil {
			return nil, fmt.Errorf("compare version %s with the stars: %w", v.ID, err)
		}
		all = append(all, VersionAgreement{
			ID:       v.ID,
			Model:    v.Model,
			Active:   v.ID == h.Active().ID,
			Products: byProduct[:min(1+products, len(byProduct))],
		})
	}
	return all, nil
}

func storedAgreement(ctx context.Context, db *store.DB, version string) ([]ProductAgreement, error) {
	check := starsCheck{}
	err := db.Each(ctx, selectVerdicts, []any{clickhouse.Named("version", version)}, func(rows driver.Rows) error {
		var product string
		var stars float64
		var v verdict
		var reviews uint64
		err := rows.Scan(&product, &stars, &v.praise, &v.complaints, &reviews)
		check.add(product, stars, v, v, int(reviews))
		return err
	})
	byProduct := []ProductAgreement{}
	for _, c := range check.changes() { // Nothing changes, so the largest come first.
		byProduct = append(byProduct, ProductAgreement{c.Product, c.A})
	}
	return byProduct, err
}
