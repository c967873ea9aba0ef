package text

import "strings"

// ForSpreadsheet keeps a spreadsheet from running users' text as a formula.
func ForSpreadsheet(s string) string {
	if s != "" && strings.ContainsRune("=+-@\t\r", rune(s[0])) {
		return "'" + s
	}
	return s
}
