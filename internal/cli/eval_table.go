package cli

import (
	"fmt"
	"io"

	"opine/internal/eval"
	"opine/schemas"
)

func writeEvaluation(w io.Writer, e eval.Report) error {
	table := newTable(w)
	for _, f := range e.Files {
		for _, m := range f.Mistakes {
			fmt.Fprintf(table, "%s: %s\n", printable(m.ID, 40), printable(m.Sentence, 1000))
			writeTriplets(table, "missed", m.Missed)
			writeTriplets(table, "extra", m.Extra)
			fmt.Fprintln(table)
		}
	}

	if e.Pooled.Findings != nil {
		writeFindingScores(table, e)
	}
	writeTripletScores(table, e)
	return table.Flush()
}

// measure is a line of a table of scores.
type measure struct {
	name string
	eval.Match
}

func writeFindingScores(table io.Writer, e eval.Report) {
	if len(e.Files) > 1 {
		fmt.Fprintln(table, "F1 BY FILE\tCOMPLAINTS\tCATEGORIES\tPRAISE\tREQUESTS")
		for _, f := range e.Files {
			if s := f.Findings; s != nil {
				fmt.Fprintf(table, "%s\t%10.2f\t%10.2f\t%6.2f\t%8.2f\n",
					printable(f.File, 200), s.Complaints.F1, s.Categories.F1, s.Praise.F1, s.Requests.F1)
			}
		}
		fmt.Fprintln(table)
	}
	all := e.Pooled.Findings
	writeMeasures(table, "FINDINGS", []measure{
		{"complaints", all.Complaints}, {"complaints, phrases close", all.CloseComplaints},
		{"categories complained about", all.Categories}, {"praise", all.Praise}, {"requests", all.Requests},
	})
	writeCalibration(table, "FINDINGS", all.Calibration)
	fmt.Fprintln(table, "\nThe rest is of the papers' triplets: opinions that name an aspect, matched exactly.")
	fmt.Fprintln(table)
}

func writeTripletScores(table io.Writer, e eval.Report) {
	fmt.Fprintln(table, "FILE\tREVIEWS\tTRIPLETS\tFALSE ALARMS\tPRECISION\tRECALL\t    F1\tOVERLAP F1")
	for _, f := range e.Files {
		fmt.Fprintf(table, "%s\t%7d\t%8d\t%11.1f%%\t%9.2f\t%6.2f\t%6.2f\t%10.2f\n",
			printable(f.File, 200), f.Reviews, f.Labelled, f.FalseAlarms, f.Precision, f.Recall, f.F1, f.Overlap.F1)
	}
	if len(e.Files) > 1 {
		fmt.Fprintf(table, "mean\t\t\t\t\t\t%6.2f\t%10.2f\n", e.MeanF1, e.MeanOverlapF1)
	}

	all := e.Pooled
	fmt.Fprintln(table)
	writeMeasures(table, "ALL FILES POOLED", []measure{
		{"triplets", all.Match}, {"triplets, opinion overlapping", all.Overlap},
		{"pairs", all.Pairs}, {"aspects", all.Aspects}, {"opinions", all.Opinions},
		{"sentiment, given the pair", all.SentimentGivenPair}, {"aspect with sentiment", all.AspectSentiment},
		{"overall opinions", all.Overall}, {"overall opinions, overlapping", all.OverallOverlap},
	})
	writeCalibration(table, "TRIPLETS", all.Calibration)
	fmt.Fprintf(table, "False alarms: %.1f%% of the sentences without a triplet.\n", all.FalseAlarms)
	fmt.Fprintf(table, "Wrong, of the triplets found: boundary %.1f%%, sentiment of single words %.1f%%, "+
		"of several words %.1f%%, other %.1f%%.\n",
		all.Errors.Boundary, all.Errors.SingleWordSentiment, all.Errors.MultiWordSentiment, all.Errors.Other)
}

func writeMeasures(table io.Writer, title string, rows []measure) {
	fmt.Fprintf(table, "%s\tLABELLED\tPRECISION\tRECALL\t    F1\n", title)
	for _, row := range rows {
		if row.Labelled+row.Found > 0 {
			fmt.Fprintf(table, "%s\t%8d\t%9.2f\t%6.2f\t%6.2f\n",
				row.name, row.Labelled, row.Precision, row.Recall, row.F1)
		}
	}
}

func writeCalibration(table io.Writer, of string, c eval.Calibration) {
	fmt.Fprintf(table, "\nCONFIDENCE\t%s\t RIGHT\n", of)
	for _, bin := range c.Bins {
		fmt.Fprintf(table, "%.2f\t%8d\t%5.1f%%\n", bin.Confidence, bin.Found, bin.Right)
	}
	fmt.Fprintf(table, "\nCalibration error: %.1f points.\n", c.Error)
}

func writeTriplets(w io.Writer, fault string, triplets []schemas.Triplet) {
	for _, t := range triplets {
		fmt.Fprintf(w, "  %s\t%s\t%s\t%s\t%s\t%s\n",
			fault, printable(t.Aspect.Text, 60), printable(t.Opinion.Text, 60), t.Sentiment, t.Kind, t.Category)
	}
}
