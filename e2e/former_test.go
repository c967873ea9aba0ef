package e2e

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/parquet-go/parquet-go"

	"opine/internal/testenv"
)

func TestAReviewWhoseIDWasMisreadMovesToItsOwnAndCountsOnce(t *testing.T) {
	t.Parallel()
	type row struct {
		ID   uint32
		Text string
	}
	file := filepath.Join(t.TempDir(), "reviews.parquet")
	testenv.Check(t, parquet.WriteFile(file, []row{
		{1<<32 - 2, "Good tea."}, {1<<32 - 3, "Edited tea."}, {1<<32 - 4, "Erased tea."}, {1004, "Plain tea."},
	}))
	s := newSetup(t)
	testenv.Check(t, s.topic.EnsureTopic(t.Context(), 3))
	for id, text := range map[string]string{"-2": "Good", "-3": "Stale", "-4": "Erased", "1004": "Plain"} {
		produceKeyed(t, s.topic, fmt.Sprintf(`%s => {"id": %[1]q, "text": "%s tea.", "time": null}`, id, text))
	}
	s.run(t, "run", "--until-idle")
	start(t, append(s.flags("erase"), "--", "-4")...).exits(t, 0)
	for range 2 {
		s.run(t, "publish", file)
		s.run(t, "run", "--until-idle")
		s.expect(t, "SELECT id, text FROM reviews", "4294967294|Good tea.", "4294967293|Edited tea.", "1004|Plain tea.")
	}

	// A key of another name keeps the id as release 0.1.0 read MongoDB's.
	documents := newSetup(t)
	testenv.Check(t, documents.topic.EnsureTopic(t.Context(), 1))
	event := func(name, id, op, text string) string {
		return fmt.Sprintf(`{%q: "{\"$oid\": \"%s\"}"} => {"op": %q, "after": {"text": %q}}`, name, id, op, text)
	}
	produceKeyed(t, documents.topic, event("pk", "5a", "c", "First."), event("pk", "5b", "c", "Gone."),
		event("id", "5a", "u", "Second."), event("id", "5b", "d", ""), event("id", "5c", "c", "New."))
	documents.run(t, "run", "--until-idle", "--value-format", "debezium")
	documents.expect(t, "SELECT id, text FROM reviews", "5a|Second.", "5c|New.")
}
