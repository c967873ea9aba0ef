package text

import "regexp"

// A formula can start a cell. It can also follow a semicolon, a tab or a line break within one, since a
// spreadsheet that splits rows at those ignores the quotes of a file with commas. Apostrophes that were there
// before count as part of it, so that the guard can be undone. The dashboard's parts/table.js does the same.
const (
	formulaAtStart = `['" ]*[=+\-@\t\r]`
	formulaWithin  = `['" ]*[=+\-@]`
)

var (
	openAtStart    = regexp.MustCompile(`^(` + formulaAtStart + `)`)
	guardedAtStart = regexp.MustCompile(`^'(` + formulaAtStart + `)`)
	openWithin     = regexp.MustCompile(`([;\t\r\n])(` + formulaWithin + `)`)
	guardedWithin  = regexp.MustCompile(`([;\t\r\n])'(` + formulaWithin + `)`)
)

// ForSpreadsheet keeps a spreadsheet from running users' text as a formula, with an apostrophe before each.
func ForSpreadsheet(s string) string {
	return openAtStart.ReplaceAllString(openWithin.ReplaceAllString(s, "$1'$2"), "'$1")
}

// FromSpreadsheet undoes ForSpreadsheet.
func FromSpreadsheet(s string) string {
	return guardedWithin.ReplaceAllString(guardedAtStart.ReplaceAllString(s, "$1"), "$1$2")
}
