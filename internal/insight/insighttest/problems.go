package insighttest

import (
	"math/rand/v2"
	"testing"

	"github.com/ClickHouse/clickhouse-go/v2"

	"opine/internal/store"
	"opine/internal/testenv"
)

// Problem is one that a test dictates, in place of the grouping of findings.
type Problem struct {
	ID, Category string
	// Phrases are those of its findings, in lower case. The first is its name.
	Phrases []string
}

// Group puts the stored findings in problems, and brings the figures up to date. Name all problems each time.
func Group(t testing.TB, db *store.DB, version string, problems ...Problem) {
	t.Helper()
	var phrases []string
	var groups []uint64
	for _, p := range problems {
		group := rand.Uint64()
		testenv.Check(t, db.Insert(t.Context(),
			"INSERT INTO problem_groups (version, id, problem, category, size, names_problem)",
			[][]any{{version, group, p.ID, p.Category, uint32(len(p.Phrases)), true}}))
		testenv.Check(t, db.Insert(t.Context(), "INSERT INTO problem_labels (version, group_id, words)",
			[][]any{{version, group, p.Phrases[0]}}))
		for _, phrase := range p.Phrases {
			phrases, groups = append(phrases, phrase), append(groups, group)
		}
	}
	testenv.Check(t, db.Exec(t.Context(), `INSERT INTO finding_groups (version, topic, id, finding_keys, group_ids)
		SELECT version, topic, id, findings.key,
			arrayMap(p -> CAST(@groups, 'Array(UInt64)')[indexOf(@phrases, p)], findings.lower_phrase)
		FROM corrected_rows WHERE version = @version`,
		clickhouse.Named("version", version), clickhouse.Named("phrases", phrases), clickhouse.Named("groups", groups)))
	Count(t, db, version)
}
