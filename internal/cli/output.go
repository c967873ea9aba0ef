package cli

import (
	"encoding/json"
	"io"
	"text/tabwriter"

	"opine/internal/text"
)

// newJSON writes one compact value per line.
func newJSON(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

func newTable(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

func printable(s string, width int) string { return text.Printable(s, width) }

func counted[N int | uint64](n N, noun string) string { return text.Counted(n, noun) }
