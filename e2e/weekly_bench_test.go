package e2e

import (
	"github.com/ClickHouse/clickhouse-go/v2"

	"opine/internal/answers"
	"opine/internal/insight/insighttest"
	"opine/internal/insight/turning"
	"opine/internal/suspects"
	"opine/internal/testenv"
)

// weeklyRequests are those of BenchmarkFigures that the build with roll-ups lacks.
var weeklyRequests = []string{
	"answer-first", "answer-first?" + timeAndSource, "answer-first?product=product+9", "answer-first?stars=5",
	"answer-first?attribute=app%3D3",
	"replies", "replies?suspects=without", "replies?product=product+9",
	"suspects", "suspects/sway", "suspects/sway?by=category&" + timeAndSource, "suspects/sway?product=product+9",
	"turning-points", "compare?across=attribute&key=app", "compare/standouts?across=attribute&key=app",
}

// plantSuspects stores what a search might find: a week of five stars for each product. That is 0.3% of the reviews,
// as in real ones, and some on every day. The search itself would take the generated texts for copies.
func (s *scale) plantSuspects() {
	testenv.Check(s.b, s.db.Exec(s.b.Context(), `
		INSERT INTO suspect_scopes (version, scope, written, product, groups.id, groups.fingerprint, groups.evidence,
			groups.reason, members.group_id, members.topic, members.id, members.day)
		SELECT @version, cityHash64(product) AS scope, 1, product, [hex(scope)], [0], ['burst'], ['A burst.'],
			groupArray(hex(scope)), groupArray(topic), groupArray(id), groupArray(toInt32(toDate(time)))
		FROM review_rows
		WHERE rating = 5 AND intDiv(toInt32(toDate(time)), 7) % 104 = cityHash64(product) % 104
		GROUP BY product`, clickhouse.Named("version", s.version.ID)))
	insighttest.Finish(s.b, s.version, suspects.NewTrust(s.db).Step)
}

// followWeekly runs the steps that Answer first and the turning points need.
func (s *scale) followWeekly() {
	s.measure("weighing the urgency of all", func() {
		insighttest.Finish(s.b, s.version, answers.NewWeigher(s.db).Step)
	})
	s.measure("searching all for turning points", func() {
		insighttest.Finish(s.b, s.version, turning.NewSearcher(s.db).Do)
	})
}
