package importing

import (
	"os"
	"strings"
	"testing"

	"opine/internal/record"
	"opine/internal/source/export"
	"opine/internal/testenv"
)

func TestADryRunFromAPipeLeavesNoFile(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	file, err := export.Open(
		t.Context(),
		"-",
		strings.NewReader("{\"text\": \"Good\"}\n{bad\n{bad\n"),
		export.Options{},
	)
	testenv.Check(t, err)
	rows := NewFiles(t.Output(), "")
	rows.Add(File{Name: "-", File: file})
	defer rows.Close()
	testenv.Check(t, rows.EachMessage(t.Context(), func(record.Record) error { return nil }))
	left, _ := os.ReadDir(dir)
	if err := rows.Finish(); len(left) > 0 || err == nil || !strings.Contains(err.Error(), "2 of 3 rows") ||
		!strings.Contains(err.Error(), "Try: --rejects FILE") {
		t.Errorf("got %v, and the files %v", err, left)
	}
}
