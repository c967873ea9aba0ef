package cli

import (
	"encoding/csv"
	"io"

	"opine/internal/text"
)

// startSheet writes the first rows of a CSV file, after the byte order mark without which Excel does not
// read it as UTF-8.
func startSheet(w io.Writer, rows [][]string) error {
	if _, err := io.WriteString(w, "\ufeff"); err != nil {
		return err
	}
	return addToSheet(w, rows)
}

// addToSheet writes rows of CSV in which no cell can run as a formula. It changes rows.
func addToSheet(w io.Writer, rows [][]string) error {
	for _, row := range rows {
		for i := range row {
			row[i] = text.ForSpreadsheet(row[i])
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}
