package store

import (
	"context"
	_ "embed"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
)

var (
	//go:embed sql/select_pins.sql
	selectPins string
	//go:embed sql/insert_pins.sql
	insertPins string
)

// Pins returns the JSON of the settings that hold for the version, and their number, which is 0 if it has none.
func (l Ledger) Pins(ctx context.Context) (number uint32, encoded string, err error) {
	err = l.each(ctx, "the version's settings", selectPins,
		func(rows driver.Rows) error { return rows.Scan(&number, &encoded) })
	return number, encoded, err
}

// OfferPins stores a change to the settings of a number. Another process's change may win, so read them again.
func (l Ledger) OfferPins(ctx context.Context, after uint32, encoded string) error {
	return l.insert(ctx, "the version's settings", insertPins, []any{after + 1, encoded})
}
