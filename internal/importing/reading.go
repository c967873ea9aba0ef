package importing

import (
	"errors"
	"fmt"
	"time"

	"opine/internal/source/export"
	"opine/internal/source/field"
	"opine/internal/source/table"
	"opine/schemas"
)

// Reading is what a user says of how to read a file, in flags or on the Imports page.
// The zero value leaves every choice to opine.
type Reading struct {
	Columns    map[export.Role][]string `json:"columns,omitempty" doc:"By role: a name, a number from 1, or none"`
	Keep       []string                 `json:"keep,omitempty" doc:"Further columns to keep as attributes"`
	Product    string                   `json:"product,omitempty" doc:"Given to every review"`
	Source     string                   `json:"source,omitempty" doc:"Given to every review"`
	IDPrefix   string                   `json:"id_prefix,omitempty"`
	RatingMax  float64                  `json:"rating_max,omitempty"`
	DateOrder  field.Order              `json:"date_order,omitempty" doc:"dmy, mdy or ymd"`
	ExportedAt string                   `json:"exported_at,omitempty" doc:"A date, or today"`
	Zone       string                   `json:"time_zone,omitempty" doc:"Of the times that name none"`
	Encoding   string                   `json:"encoding,omitempty"`
	Format     table.Format             `json:"format,omitempty" doc:"csv, json or text"`
	Sheet      string                   `json:"sheet,omitempty"`
}

func (r Reading) tableOptions() table.Options {
	return table.Options{Encoding: r.Encoding, Format: r.Format, Sheet: r.Sheet}
}

// Options checks the reading, and returns it as the reader of files takes it.
func (r Reading) Options() (o export.Options, err error) {
	o = export.Options{
		Table:   r.tableOptions(),
		Columns: map[export.Role][]string{}, Keep: r.Keep, Product: r.Product, Source: r.Source,
		IDPrefix: r.IDPrefix, RatingMax: r.RatingMax, DateOrder: r.DateOrder,
	}
	for role, names := range r.Columns {
		if len(names) > 0 {
			o.Columns[role] = names
		}
	}
	if o.DateOrder != "" && o.DateOrder != field.DayFirst && o.DateOrder != field.MonthFirst &&
		o.DateOrder != field.YearFirst {
		return o, fmt.Errorf("--date-order must be dmy, mdy or ymd, not %q", o.DateOrder)
	}
	if !(o.RatingMax >= 0 && o.RatingMax <= export.MaxScale) {
		return o, ErrScale
	}
	if o.Zone, err = time.LoadLocation(r.Zone); err != nil {
		return o, fmt.Errorf("--file-time-zone must be a zone such as Europe/Paris, not %q", r.Zone)
	}
	if r.ExportedAt != "" {
		date, err := field.Dates{Order: o.DateOrder, Now: time.Now(), Zone: o.Zone}.Parse(r.ExportedAt)
		if err != nil || date.Precision != schemas.Day && date.Precision != schemas.Instant {
			return o, fmt.Errorf("--exported-at must be like 2026-03-04 or 2026-03-04T10:00:00Z, not %q", r.ExportedAt)
		}
		o.ExportedAt, o.CurrentAt = date.At.In(o.Zone), date.At
		if date.Precision == schemas.Day { // At noon "5 hours ago" is still that day.
			o.ExportedAt = time.Date(date.At.Year(), date.At.Month(), date.At.Day(), 12, 0, 0, 0, o.Zone)
			// An edit on that day may have come after the export. Today, none has yet.
			o.CurrentAt = o.ExportedAt.Add(-12 * time.Hour)
			if time.Since(o.CurrentAt) < 24*time.Hour {
				o.CurrentAt = time.Now()
			}
		}
	}
	return o, o.Table.Check()
}

// ErrScale refuses what no rating can be out of.
var ErrScale = errors.New("--rating-max must be above 0, and at most a million")
