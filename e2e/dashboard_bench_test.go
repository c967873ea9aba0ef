package e2e

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"

	"opine/aggregate"
	"opine/internal/store"
	"opine/internal/testenv"
)

const timeAndSource = "from=2025-01-01&to=2025-03-31&source=source+1"

var timedRequests = []string{
	"overview", "overview?" + timeAndSource, "overview?by=theme", "overview?by=overall",
	"overview?product=product+9", "overview?stars=1", "overview?attribute=app%3D3", "overview?confidence=0.7",
	"overview?by=theme&product=product+9",
	"subject/history?subject=part00009", "subject/details?subject=part00009",
	"changes", "changes?by=theme", "stars", "stars?by=theme", "stars/shift", "stars/shift?across=attribute&key=app",
	"compare?across=source", "compare?across=product",
	"reviews", "reviews?subject=part00009", "reviews?q=froze", "reviews?q=%22it+froze%22", "choices?of=product",
}

// laterRequests are by the groupings that the build with roll-ups lacks.
var laterRequests = []string{
	"problems", "problems?" + timeAndSource, "overview?by=category", "overview?by=problem",
	"overview?by=problem&product=product+9", "subject/history?by=problem&subject=p9",
	"subject/details?by=problem&subject=p9", "subject/details?by=category&subject=price",
	"changes?by=problem", "stars?by=category", "stars?by=problem", "compare?by=problem&across=source",
	"reviews?by=problem&subject=p9",
}

// cost is what some work took. The machine's other load shows in the seconds, and hardly in the rest.
type cost struct {
	seconds, cpu float64
	rows         int64
}

func (c cost) String() string {
	return fmt.Sprintf("%7.2f s %7.2f CPU s %10d rows", c.seconds, c.cpu, c.rows)
}

// scale is a database of generated reviews, with what was measured on it.
type scale struct {
	setup
	b       *testing.B
	reviews int
	version store.Version
	names   []string
	costs   map[string][]cost
}

// BenchmarkFigures times the upkeep and each page's requests on $REVIEWS generated reviews, by default ten million,
// and the upkeep again on a tenth of them. If $ROLLUPS_BUILD is the path of a build of commit 186b609, which had
// roll-ups, that goes first on the same rows, and its costs come first in each line.
func BenchmarkFigures(b *testing.B) {
	reviews, err := strconv.Atoi(cmp.Or(os.Getenv("REVIEWS"), "10000000"))
	testenv.Check(b, err)
	for _, size := range []int{reviews / 10, reviews} {
		s := &scale{setup: newSetup(b), b: b, costs: map[string][]cost{}}
		requests := timedRequests
		if size < reviews {
			requests = nil
		}
		if earlier := os.Getenv("ROLLUPS_BUILD"); earlier != "" {
			s.fill(earlier, size)
			s.measureBuild(earlier, requests, s.refreshRollups)
			// Those migrations have changed since, and are safe to repeat.
			s.exec("ALTER TABLE migrations DELETE WHERE name > '007' SETTINGS mutations_sync = 2")
			_, err = s.db.Migrate(b.Context())
			testenv.Check(b, err)
		} else {
			s.fill(binary, size)
		}
		s.measureBuild(binary, requests, func() { testenv.Check(b, aggregate.New(s.db).Refresh(b.Context())) })
		fmt.Printf("%d reviews\n", size)
		for _, name := range s.names {
			fmt.Printf("%v  %s\n", s.costs[name], name)
		}
	}
}

func (s *scale) exec(statement string) { testenv.Check(s.b, s.db.Exec(s.b.Context(), statement)) }

// fill makes a database with 20 themes and some reviews.
func (s *scale) fill(program string, reviews int) {
	const atOnce = 500_000
	startProgram(s.b, program, nil, s.flags("migrate")...).exits(s.b, 0)
	var err error
	s.version, err = s.db.RegisterFirst(s.b.Context(), store.Version{Bundle: "stand-in"}, nil)
	testenv.Check(s.b, err)
	for _, rollup := range s.rollups() {
		s.exec("ALTER TABLE " + rollup + " MODIFY REFRESH AFTER 1 DAY")
	}
	themes := "themes:\n  Freezes: {phrases: [it froze, won't start]}\n"
	for i := 1; i < 20; i++ {
		themes += fmt.Sprintf("  Theme %d: [part%05[1]d, part%05d, part%05d]\n", i, 20+i, 40+i)
	}
	startProgram(s.b, program, nil, s.flags("themes", "set", writeFile(s.b, themes))...).exits(s.b, 0)
	for s.reviews < reviews {
		s.generate(min(atOnce, reviews-s.reviews))
	}
	s.exec("OPTIMIZE TABLE review_rows FINAL")
}

// generate stores more reviews. The changes are pairs of a text in generate.sql and what takes its place.
func (s *scale) generate(count int, changes ...string) {
	statement := strings.NewReplacer(changes...).Replace(repositoryFile(s.b, "e2e/testdata/generate.sql"))
	testenv.Check(s.b, s.db.Exec(s.b.Context(), statement, clickhouse.Named("version", s.version.ID),
		clickhouse.Named("first", s.reviews), clickhouse.Named("count", count)))
	s.reviews += count
}

// plantProblems puts the complaints into 3,000 groups and 600 problems, since generated texts have no meaning to go by.
func (s *scale) plantProblems() {
	s.exec(`INSERT INTO finding_groups (version, topic, id, finding_keys, group_ids)
		SELECT version, topic, id, arrayFilter((k, s) -> s = 'negative', findings.key, findings.sentiment),
			arrayMap(a -> intHash64(1 + cityHash64(a) % 3000),
				arrayFilter((a, s) -> s = 'negative', findings.aspect, findings.sentiment))
		FROM corrected_rows WHERE has(findings.sentiment, 'negative')`)
	s.exec(`INSERT INTO problem_groups (version, id, problem, category, size, vector_sum)
		SELECT version, intHash64(number + 1), concat('p', toString(number % 600)), 'quality', 1,
			arrayMap(i -> toFloat32(intHash32(384 * number + i) % 100) - 50, range(384))
		FROM numbers(3000) AS groups CROSS JOIN active_version`)
}

func (s *scale) rollups() []string {
	return testenv.Lines(s.b, s.db, "SELECT view FROM system.view_refreshes WHERE database = currentDatabase()")
}

func (s *scale) refreshRollups() {
	for _, rollup := range s.rollups() {
		s.exec("SYSTEM REFRESH VIEW " + rollup)
		s.exec("SYSTEM WAIT VIEW " + rollup)
	}
}

func (s *scale) measureBuild(program string, requests []string, refresh func()) {
	if program == binary {
		s.plantSuspects()
		s.plantProblems()
	}
	s.measure("counting all", refresh)
	if program == binary { // Quiet months merge by themselves within minutes.
		s.exec("OPTIMIZE TABLE review_figures FINAL SETTINGS optimize_skip_merged_partitions = 1")
	}
	if program == binary && len(requests) > 0 {
		s.followWeekly()
		requests = slices.Concat(requests, laterRequests, weeklyRequests)
	}
	fmt.Println("MB:", testenv.Lines(s.b, s.db, "SELECT table, round(sum(bytes_on_disk) / 1e6, 1) AS mb "+
		"FROM system.parts WHERE database = currentDatabase() AND active GROUP BY table HAVING mb > 0"))
	if len(requests) > 0 {
		s.measureRequests(program, requests)
	}
	s.measure("counting when nothing arrived", refresh)
	if program != binary { // Its refresh costs the same whatever arrived.
		refresh = func() {}
	}
	for _, arrivals := range [][]string{
		{"of the last week", "r[7] % (731 * 86400)", "724 * 86400 + r[7] % (7 * 86400)"},
		{"from all of history"},
		{"without dates", "written, 'instant'", "NULL, 'undated'"},
	} {
		s.measure("storing 1,000 "+arrivals[0], func() { s.generate(1000, arrivals[1:]...) })
		s.measure("counting those "+arrivals[0], refresh)
	}
	s.measure("storing 100,000", func() { s.generate(100_000) })
}

func (s *scale) measureRequests(program string, requests []string) {
	// A dashboard that may not write does no upkeep meanwhile.
	server := startProgram(s.b, program, nil, "dashboard", "--listen", "0", "--query-timeout", "10m",
		"--clickhouse", s.dsn+"?readonly=2&max_threads=1")
	defer func() { server.signal(s.b, syscall.SIGINT).exits(s.b, 0) }()
	home := dashboardOf(s.b, server)
	fetch := func(request string) {
		response, err := http.Get(home + "api/" + request)
		testenv.Check(s.b, err)
		defer response.Body.Close()
		if content, err := io.ReadAll(response.Body); err != nil || response.StatusCode != http.StatusOK {
			s.b.Errorf("%s: %v %s", request, err, content)
		}
	}
	fetch("state")
	for _, request := range requests {
		s.measure(request, func() { fetch(request) })
	}
}

// measure notes what some work costs ClickHouse, once that has no merges left.
func (s *scale) measure(name string, work func()) {
	for testenv.Lines(s.b, s.db, "SELECT count() FROM system.merges")[0] != "0" {
		time.Sleep(time.Second)
	}
	spent := func() (c cost) {
		testenv.Check(s.b, s.db.QueryRow(s.b.Context(), `SELECT
			sumIf(value, event IN ('UserTimeMicroseconds', 'SystemTimeMicroseconds')) / 1e6,
			toInt64(sumIf(value, event = 'SelectedRows')) FROM system.events`).Scan(&c.cpu, &c.rows))
		return c
	}
	before, began := spent(), time.Now()
	work()
	seconds, after := time.Since(began).Seconds(), spent()
	if !slices.Contains(s.names, name) {
		s.names = append(s.names, name)
	}
	s.costs[name] = append(s.costs[name], cost{seconds, after.cpu - before.cpu, after.rows - before.rows})
}
