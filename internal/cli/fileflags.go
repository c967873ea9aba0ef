package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"opine/internal/importing"
	"opine/internal/source/export"
)

const filesHelp = "A file is CSV, TSV, JSON, JSON lines, .xlsx, Parquet or a review per line, in gzip or not. " +
	"- is standard input.\n" +
	"Columns are recognised by their names and what they hold, and the choice is printed. " +
	"A --*-column flag takes a name, a number from 1, or none.\n" +
	"A bad row is reported with its line and written to a rejects file, the rest goes through, and the exit code is 1."

// fileFlags say how to read files, in every command that takes reviews from them.
type fileFlags struct {
	set     *pflag.FlagSet
	reading importing.Reading
	columns map[export.Role]*[]string
	rejects string
}

func declareFileFlags(cmd *cobra.Command) *fileFlags {
	f := &fileFlags{set: pflag.NewFlagSet("files", pflag.ContinueOnError), columns: map[export.Role]*[]string{}}
	flags, o := f.set, &f.reading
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

		export.Reply:     "the business's answer, or a yes or no for one; its words are not stored",
		export.ReplyTime: "the date or time of the answer",
		export.Votes:     "the helpful votes",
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
	flags.StringVar(&o.ExportedAt, "exported-at", "",
		"`DATE` of the export, or today: its reviews replace older states, and \"3 weeks ago\" counts back from it")
	flags.StringVar(&o.Zone, "file-time-zone", "UTC", "`ZONE` of the times that name none, such as Europe/Paris")
	flags.StringVar(&o.Encoding, "encoding", "",
		"encoding of text without a byte order mark, such as windows-1252 (default UTF-8)")
	flags.StringVar((*string)(&o.Format), "file-format", "",
		"csv, json or text, if a file is taken for another of them")
	flags.StringVar(&o.Sheet, "sheet", "", "sheet of a workbook (default: all with reviews)")
	flags.StringVar(&f.rejects, "rejects", "",
		"`FILE` for the rows that cannot be read (default: the input's name and .rejects)")
	cmd.Flags().AddFlagSet(flags)
	return f
}

// options returns what the flags say.
func (f *fileFlags) options() (export.Options, error) {
	f.reading.Columns = map[export.Role][]string{}
	for role, names := range f.columns {
		f.reading.Columns[role] = *names
	}
	if f.set.Changed("rating-max") && f.reading.RatingMax == 0 {
		return export.Options{}, misuse{importing.ErrScale}
	}
	options, err := f.reading.Options()
	if err != nil {
		return options, misuse{err}
	}
	return options, nil
}

// given reports whether any flag changes how a file is read.
func (f *fileFlags) given() (given bool) {
	f.set.VisitAll(func(flag *pflag.Flag) { given = given || flag.Changed && flag.Name != "rejects" })
	return given
}
