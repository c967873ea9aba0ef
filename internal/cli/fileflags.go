package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"opine/internal/importing"
	"opine/internal/source/export"
)

const filesHelp = "A file can be CSV, TSV, JSON, JSON lines, .xlsx, Parquet, or text with a review per line, also\n" +
	"in gzip. The name - means standard input. opine works out which column is which, and prints its\n" +
	"choice. To choose yourself, give a flag such as --text-column a name, a number from 1, or none.\n\n" +
	"A row that cannot be read is reported with its line, and saved in a rejects file. The other rows\n" +
	"go through, and the exit code is 1."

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
		export.Text:    "the text; repeat the flag to join several",
		export.Title:   "the title",
		export.Rating:  "the rating",
		export.Time:    "the date or time of writing",
		export.Updated: "the time of the last edit",
		export.Product: "the product",
		export.Source:  "the source",
		export.Author:  "the author, used only to make an id for a row without one",
		export.Link:    "the link to the review, also used to make an id for a row without one",

		export.Reply:     "the business's reply, or of a yes or no; only whether there is a reply is stored",
		export.ReplyTime: "the date or time of the reply",
		export.Votes:     "the helpful votes",
	} {
		f.columns[role] = flags.StringArray(string(role)+"-column", nil, "`COLUMN` of "+usage)
	}
	flags.StringArrayVar(&o.Keep, "keep", nil,
		"keep this `COLUMN` as an attribute to filter by; NAME=COLUMN renames it, and '*' keeps all unused columns")
	flags.StringVar(&o.Product, "product", "", "give every review this product")
	flags.StringVar(&o.Source, "source", "", "give every review this source")
	flags.StringVar(&o.IDPrefix, "id-prefix", "",
		"put this before each id in the file, if another file uses the same ids for different reviews")
	flags.Float64Var(&o.RatingMax, "rating-max", 0,
		"what ratings are out of (default: decided for each file and source)")
	flags.StringVar((*string)(&o.DateOrder), "date-order", "",
		"how to read dates such as 03/04/25: dmy for the day first, mdy or ymd (default: decided for each file)")
	flags.StringVar(&o.ExportedAt, "exported-at", "",
		"`DATE` of the export, or today; its rows replace what is older, and \"3 weeks ago\" counts back from it")
	flags.StringVar(&o.Zone, "file-time-zone", "UTC",
		"time `ZONE` of the file's times that have none, such as Europe/Paris")
	flags.StringVar(&o.Encoding, "encoding", "",
		"the file's encoding, such as windows-1252; a byte order mark overrides it (default UTF-8)")
	flags.StringVar((*string)(&o.Format), "file-format", "",
		"csv, json or text, if opine takes the file for the wrong one")
	flags.StringVar(&o.Sheet, "sheet", "", "read only this sheet of a workbook (default: every sheet with reviews)")
	flags.StringVar(&f.rejects, "rejects", "",
		"`FILE` for the rows that cannot be read (default: the input's name with .rejects added)")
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
