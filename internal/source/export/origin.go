package export

import (
	"bytes"
	"encoding/json"
	"errors"
	"hash/crc32"
	"strings"
	"time"

	"opine/internal/record"
	"opine/internal/source/field"
	"opine/internal/source/table"
)

// Record returns the Kafka record that publishes a good row.
func (r *Row) Record() (record.Record, error) {
	var value bytes.Buffer
	encoder := json.NewEncoder(&value)
	encoder.SetEscapeHTML(false)
	origin, err := json.Marshal(&r.Origin)
	err = errors.Join(err, encoder.Encode(&r.Review))
	return record.Record{
		Key: []byte(r.ID), Value: bytes.TrimSpace(value.Bytes()),
		Headers: []record.Header{{Key: record.OriginHeader, Value: origin}},
	}, err
}

// origin returns what all of the file's messages tell a worker about it.
func (f *File) origin() record.Origin {
	none := func(role Role, c *column) bool { return f.options.Columns[role] != nil && c == nil }
	origin := record.Origin{
		File: max(1, f.checksum), Unlabelled: none(Source, f.mapping.source) || none(Product, f.mapping.product),
	}
	for _, h := range f.habits {
		origin.Newest = max(origin.Newest, h.newest.plain, h.newest.byOrder[h.dates.Order])
	}
	if !f.options.CurrentAt.IsZero() {
		origin.ExportedAt = f.options.CurrentAt.UnixMilli()
	}
	return origin
}

func addToChecksum(checksum uint32, row table.Row) uint32 {
	content := row.Raw
	if len(content) == 0 {
		for _, cell := range row.Cells {
			content = append(append(content, cell...), 0)
		}
	}
	return crc32.Update(checksum, crc32.IEEETable, content)
}

// newest finds the latest of a column's dates in milliseconds, before their order is known.
type newest struct {
	plain   int64
	byOrder map[field.Order]int64
	// last was observed last. Rows often share a date.
	last string
}

func (n *newest) observe(spelt string, zone *time.Location) {
	if spelt == n.last {
		return
	}
	n.last = spelt
	later := func(than int64, order field.Order) (_ int64, ambiguous bool) {
		date, err := field.Dates{Order: order, Zone: zone}.Parse(spelt)
		if err != nil || date.At.UnixMilli() <= than || date.At.After(time.Now()) { // One in the future is a mistake.
			return than, errors.Is(err, field.ErrAmbiguous)
		}
		return date.At.UnixMilli(), false
	}
	// A date with dots is read with its day first, unless the column shows otherwise.
	plain, ambiguous := later(n.plain, "")
	if !ambiguous && (startsWithYear(spelt) || strings.Count(spelt, ".") < 2) {
		n.plain = plain
		return
	}
	if n.byOrder == nil {
		n.byOrder = map[field.Order]int64{}
	}
	for _, order := range []field.Order{"", field.DayFirst, field.MonthFirst, field.YearFirst} {
		n.byOrder[order], _ = later(n.byOrder[order], order)
	}
}
