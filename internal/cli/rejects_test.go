package cli

import (
	"os"
	"strings"
	"testing"

	"opine/internal/testenv"
)

func TestADryRunFromAPipeLeavesNoFile(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	rows, err := new(app).openMessages(t.Context(), "-", []byte("{\"text\": \"Good\"}\n{bad\n{bad\n"))
	testenv.Check(t, err)
	defer rows.close()
	rows.stderr = t.Output()
	testenv.Check(t, preview(t.Context(), rows, false))
	left, _ := os.ReadDir(dir)
	if err := rows.finish(); len(left) > 0 || err == nil || !strings.Contains(err.Error(), "2 of 3 rows") ||
		!strings.Contains(err.Error(), "Try: --rejects FILE") {
		t.Errorf("got %v, and the files %v", err, left)
	}
}
