package cli

import (
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"opine/internal/source/export"
	"opine/internal/source/field"
	"opine/schemas"
)

const filesHelp = "A file is CSV, TSV, JSON, JSON lines, .xlsx, Parquet or a review per line, in gzip or not. " +
	"- is standard input.\n" +
	"Columns are recognised by their names, and the choice is printed. " +
	"A --*-column flag takes a name, a number from 1, or none.\n" +
	"A bad row is reported with its line and written to a rejects file, the rest goes through, and the exit code is 1."

// fileFlags say how to read files, in every command that takes reviews from them.
type fileFlags struct {
	set              *pflag.FlagSet
	options          export.Options
	columns          map[export.Role]*[]string
	exportedAt, zone string
	rejects          string
}

func declareFileFlags(cmd *cobra.Command) *fileFlags {
	f := &fileFlags{set: pflag.NewFlagSet("files", pflag.ContinueOnError), columns: map[export.Role]*[]string{}}
	flags, o := f.set, &f.options
	for role, usage := range map[export.Role]string{
		export.ID:      "the review's id",
		export.Text:    "the text; several are joined",
		export.Title:   "the title",
		export.Rating:  "the rating",
		export.Time:    "the date or time of writing",
		export.Updated: "the time of the last edit",
		export.Product: "the product",
		export.Source:  "the source",
		export.Author:  "the author, from which a missing id is derived; it is not stored",
		export.Link:    "the review's own link, from which a missing id is derived",
	} {
		f.columns[role] = flags.StringArray(string(role)+"-column", nil, "`COLUMN` of "+usage)
	}
	flags.StringArrayVar(&o.Keep, "keep", nil,
		"also keep this `COLUMN` as an attribute; NAME=COLUMN renames it, and '*' keeps all that are not used")
	flags.StringVar(&o.Product, "product", "", "give every review this product")
	flags.StringVar(&o.Source, "source", "", "give every review this source")
	flags.StringVar(&o.IDPrefix, "id-prefix", "",
		"put this before the file's ids, where a file of the same source and product has them for other reviews")
	flags.Float64Var(&o.RatingMax, "rating-max", 0,
		"what ratings are out of (default: decided for each file and source)")
	flags.StringVar((*string)(&o.DateOrder), "date-order", "",
		"dmy, mdy or ymd, for dates like 03/04/25 (default: decided for each file)")
	flags.StringVar(&f.exportedAt, "exported-at", "",
		"`DATE` of the export, or today: its reviews replace older states, and \"3 weeks ago\" counts back from it")
	flags.StringVar(&f.zone, "file-time-zone", "UTC", "`ZONE` of the times that name none, such as Europe/Paris")
	flags.StringVar(&o.Table.Encoding, "encoding", "",
		"encoding of text without a byte order mark, such as windows-1252 (default UTF-8)")
	flags.StringVar((*string)(&o.Table.Format), "file-format", "",
		"csv, json or text, if a file is taken for another of them")
	flags.StringVar(&o.Table.Sheet, "sheet", "", "sheet of a workbook (default: all with reviews)")
	flags.StringVar(&f.rejects, "rejects", "",
		"`FILE` for the rows that cannot be read (default: the input's name and .rejects)")
	cmd.Flags().AddFlagSet(flags)
	return f
}

// check completes the options from the flags.
func (f *fileFlags) check() (err error) {
	o := &f.options
	o.Columns = map[export.Role][]string{}
	for role, names := range f.columns {
		if len(*names) > 0 {
			o.Columns[role] = *names
		}
	}
	if o.DateOrder != "" && o.DateOrder != field.DayFirst && o.DateOrder != field.MonthFirst &&
		o.DateOrder != field.YearFirst {
		return misusef("--date-order must be dmy, mdy or ymd, not %q", o.DateOrder)
	}
	if f.set.Changed("rating-max") && !(o.RatingMax > 0 && o.RatingMax <= export.MaxScale) {
		return misusef("--rating-max must be above 0, and at most a million")
	}
	if o.Zone, err = time.LoadLocation(f.zone); err != nil {
		return misusef("--file-time-zone must be a zone such as Europe/Paris, not %q", f.zone)
	}
	if f.exportedAt != "" {
		date, err := field.Dates{Order: o.DateOrder, Now: time.Now(), Zone: o.Zone}.Parse(f.exportedAt)
		if err != nil || date.Precision != schemas.Day && date.Precision != schemas.Instant {
			return misusef("--exported-at must be like 2026-03-04 or 2026-03-04T10:00:00Z, not %q", f.exportedAt)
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
	if err := o.Table.Check(); err != nil {
		return misuse{err}
	}
	return nil
}

// given reports whether any flag changes how a file is read.
func (f *fileFlags) given() (given bool) {
	f.set.VisitAll(func(flag *pflag.Flag) { given = given || flag.Changed && flag.Name != "rejects" })
	return given
}
