package table

import (
	"regexp"
	"strings"
)

var (
	// noResult is what stands for the value of a formula that was never calculated, or cannot be.
	noResult = regexp.MustCompile(`^(|0|0\.0|#[A-Z/0]+[!?]?|Err:\d+)$`)
	// quotedText is a text within a formula, and onlyText a formula that is nothing else.
	quotedText = regexp.MustCompile(`"([^"]|"")*"`)
	onlyText   = regexp.MustCompile(`^` + quotedText.String() + `$`)
	// reference is a call, a sheet, a table's column, a cell or whole columns.
	reference = regexp.MustCompile(`[A-Za-z_][\w.]*\(|('[^']+'|(\[\d+\])?[\pL\w.]+)!([$A-Z]+:[$A-Z]+\b)?|\w+\[.*\]|` +
		`#REF!|\$?\b[A-Z]{1,3}\$?\d+\b|\$?\b[A-Z]{1,3}:\$?[A-Z]{1,3}\b`)
	// arithmetic is all that a formula has between its references and its texts.
	arithmetic = regexp.MustCompile(`^([\s\d.,;:$(){}+\-*/^&%<>=]|TRUE|FALSE)*$`)
)

// typedAsFormula returns the text of a cell such as "=( the screen broke", which exporters store as a
// formula with no result. It is false for a formula that has a result, or that is meant as one.
func typedAsFormula(formula, value string) (text string, ok bool) {
	if formula == "" || !noResult.MatchString(value) {
		return "", false
	}
	if onlyText.MatchString(formula) { // As in ="007", by which exporters keep a text from being read as a number.
		return strings.ReplaceAll(formula[1:len(formula)-1], `""`, `"`), true
	}
	bare := quotedText.ReplaceAllString(formula, "")
	meant := reference.MatchString(bare) && arithmetic.MatchString(reference.ReplaceAllString(bare, ""))
	return "=" + formula, !meant
}
