package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"opine/internal/insight"
)

func timeCell(at *time.Time) string {
	if at == nil {
		return ""
	}
	return at.UTC().Format(time.RFC3339)
}

func praised(a insight.AspectTotal) uint64         { return a.Positive }
func complainedAbout(a insight.AspectTotal) uint64 { return a.Negative }

// ranked returns the top lines by a count, or all that have one if top is 0.
func ranked(lines []insight.AspectTotal, count func(insight.AspectTotal) uint64, top int) []insight.AspectTotal {
	lines = slices.DeleteFunc(slices.Clone(lines), func(a insight.AspectTotal) bool { return count(a) == 0 })
	slices.SortFunc(lines, func(a, b insight.AspectTotal) int {
		return cmp.Or(cmp.Compare(count(b), count(a)), strings.Compare(a.Aspect, b.Aspect))
	})
	return lines[:min(cmp.Or(top, len(lines)), len(lines))]
}

func writeSides(table io.Writer, lines []insight.AspectTotal, top int) {
	writeSide(table, "COMPLAINED ABOUT", ranked(lines, complainedAbout, top))
	writeSide(table, "PRAISED", ranked(lines, praised, top))
}

func writeSide(table io.Writer, title string, lines []insight.AspectTotal) {
	fmt.Fprintf(table, "%-24s\tPOSITIVE\tNEUTRAL\tNEGATIVE\n", title)
	for _, a := range lines {
		fmt.Fprintf(table, "%s\t%8d\t%7d\t%8d\n", printable(a.Aspect, 24), a.Positive, a.Neutral, a.Negative)
	}
	if len(lines) == 0 {
		fmt.Fprintln(table, "(nothing)")
	}
	fmt.Fprintln(table)
}

// onEitherSide returns a test for the names of the lines that writeSides shows. With a top of 0 all pass.
func onEitherSide(lines []insight.AspectTotal, top int) func(name string) bool {
	shown := slices.Concat(ranked(lines, praised, top), ranked(lines, complainedAbout, top))
	return func(name string) bool {
		return top == 0 ||
			slices.ContainsFunc(shown, func(line insight.AspectTotal) bool { return line.Aspect == name })
	}
}

func lineOf(name string, t insight.Tally) insight.AspectTotal {
	return insight.AspectTotal{Aspect: name, Positive: t.Positive, Neutral: t.Neutral, Negative: t.Negative}
}

func tallyHeader(subject string) []string {
	return []string{subject, "reviews", "mentions", "positive", "neutral", "negative", "refreshed_at"}
}

func tallyRow(name string, t insight.Tally, refreshedAt *time.Time) []string {
	return []string{
		name, fmt.Sprint(t.Reviews), fmt.Sprint(t.Mentions),
		fmt.Sprint(t.Positive), fmt.Sprint(t.Neutral), fmt.Sprint(t.Negative), timeCell(refreshedAt),
	}
}
