package cli

import (
	"strings"
	"testing"
	"time"

	"opine/internal/insight"
)

func TestUsersTextStaysTextInReports(t *testing.T) {
	summary := insight.Summary{RefreshedAt: new(time.Unix(0, 0)), Aspects: []insight.AspectTotal{
		{Aspect: "=cmd()", Mentions: 3, Positive: 1, Negative: 2},
		{Aspect: "a\x1b[2J\tb\n", Mentions: 2, Positive: 2},
	}}
	var sheet, table strings.Builder
	if err := aspectReport(summary).writeCSV(&sheet); err != nil ||
		!strings.Contains(sheet.String(), "\n'=cmd(),3,1,0,2,1970-01-01T00:00:00Z\n") {
		t.Errorf("%v\n%s", err, &sheet)
	}
	want := `COMPLAINED ABOUT          POSITIVE  NEUTRAL  NEGATIVE
=cmd()                           1        0         2

PRAISED                   POSITIVE  NEUTRAL  NEGATIVE
a [2J b                          2        0         0

An aspect is the thing spoken of, and each mention of one counts. As of 1970-01-01 00:00:00 UTC.
`
	if err := aspectReport(summary).write(&table, 1); err != nil || table.String() != want {
		t.Errorf("%v\n%s", err, &table)
	}
}
