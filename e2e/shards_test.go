package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"opine/internal/local"
	"opine/internal/record"
	"opine/internal/store"
	"opine/internal/testenv"
	"opine/schemas"
)

// shards are two servers, with the users that the manual advises.
type shards [2]*database

func newShards(t *testing.T) (c shards) {
	users := map[string]string{}
	for _, line := range slices.Concat(documented(t, "how-to/secure", grantLine),
		documented(t, "how-to/use-a-cluster", grantLine)) {
		users[line[2]] += "<query>" + line[1] + "</query>"
	}
	users["first_release_admin"] = strings.ReplaceAll(users["opine_admin"], ", "+grantsSinceFirstRelease, "")
	ports := freePorts(t, 4)
	for i := range c {
		c[i] = &database{ClickHouse: local.ClickHouse{Dir: t.TempDir(), Port: ports[i], HTTPPort: ports[2+i]}}
		c[i].write(t, "password", "shared")
		c[i].write(t, "users.d/documented.xml", accounts(users))
		t.Cleanup(func() { c[i].Kill() })
	}
	for _, d := range c {
		c.start(t, d, c.shard(0)+c.shard(1))
		var err error
		d.db, err = store.Open(store.Config{DSN: d.DSN + "/system"})
		testenv.Check(t, err)
		t.Cleanup(func() { d.db.Close() })
	}
	return c
}

// shard returns the XML of one that has these servers as replicas.
func (c shards) shard(replicas ...int) (xml string) {
	for _, i := range replicas {
		xml += fmt.Sprintf(
			"<replica><host>127.0.0.1</host><port>%d</port><user>opine</user><password>shared</password></replica>",
			c[i].Port)
	}
	return "<shard>" + xml + "</shard>"
}

// start starts a server anew, with the cluster "pair" made of these shards.
func (c shards) start(t *testing.T, d *database, pair string) {
	t.Helper()
	crowd := strings.Replace(c.shard(0, 1, 0), "<shard>", "<shard><internal_replication>true</internal_replication>", 1)
	d.Kill()
	d.write(t, "config.d/clusters.xml",
		fmt.Sprintf(
			"<clickhouse><remote_servers><pair>%s</pair><other>%[1]s</other><loose>%s</loose><crowd>%s</crowd></remote_servers></clickhouse>",
			pair,
			c.shard(0, 1),
			crowd,
		))
	testenv.Check(t, d.Start(t.Context()))
}

// as returns the setup with which a user reaches a server.
func (c shards) as(t *testing.T, s setup, user string, server int) setup {
	s.dsn = fmt.Sprintf("clickhouse://%s:%s@%s/opine",
		user, strings.ReplaceAll(password, "/", "%2F"), c[server].address())
	var err error
	s.db, err = store.Open(store.Config{DSN: s.dsn})
	testenv.Check(t, err)
	t.Cleanup(func() { s.db.Close() })
	return s
}

// plainly asks as a user's own client does, without the settings of opine's connections.
func plainly(t *testing.T, url, database, query string) []string {
	t.Helper()
	response, err := http.Post(url+"/?database="+database, "text/plain", strings.NewReader(query))
	testenv.Check(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %v %s", query, err, answer)
	}
	return slices.Sorted(strings.Lines(string(answer)))
}

// onEach returns each server's own answer.
func (c shards) onEach(t *testing.T, query string) (answers []string) {
	t.Helper()
	for _, d := range c {
		answers = append(answers, strings.TrimSpace(strings.Join(plainly(t, d.URL, "opine_shard", query), "")))
	}
	return answers
}

// expectAlike compares every view of the manual, and its sample queries, with those of one server.
func (c shards) expectAlike(t *testing.T, one setup, server int) {
	t.Helper()
	queries := []string{"SELECT * EXCEPT stored_at FROM dead_letters FINAL"}
	views, _, _ := strings.Cut(repositoryFile(t, "docs/reference/sql.md"), "## Examples")
	for _, view := range documented(t, "reference/sql", "^\\| `(\\w+)` \\|") {
		if strings.Contains(views, view[0]) {
			columns := "* EXCEPT refreshed_at"
			if view[1] == "problem_reviews" { // How complaints are grouped depends on the order in which they came.
				columns = "DISTINCT version, topic, review_id, product, source, stars, time, day"
			}
			queries = append(queries, "SELECT "+columns+" FROM "+view[1])
		}
	}
	for _, sample := range documented(t, "reference/sql", "(?s)^```sql\n(--.*?)ORDER BY") {
		queries = append(queries, strings.Replace(sample[1], "today() - 30", "'2026-06-01'", 1))
	}
	for _, query := range queries {
		want := plainly(t, servers.ClickHouseHTTP, one.db.Name(), query)
		empty := len(want) == 0 && !strings.HasSuffix(query, "suspect_reviews") // The sample has none of those.
		if diff := gocmp.Diff(want, plainly(t, c[server].URL, "opine", query)); diff != "" || empty {
			t.Errorf("%s has %d rows on one server (-one +shards):\n%.3000s", query, len(want), diff)
		}
	}
}

func expectSamePages(t *testing.T, one, many setup) {
	t.Helper()
	homes := [2]string{
		dashboardOf(t, one.start(t, "dashboard", "--listen", "0")),
		dashboardOf(t, many.start(t, "dashboard", "--listen", "0")),
	}
	// Each database has its own times, ids of themes, and grouping of problems.
	own := cmpopts.IgnoreMapEntries(func(key string, value any) bool {
		id, _ := value.(string)
		return slices.Contains([]string{"refreshed_at", "stored_at", "problems", "standouts"}, key) ||
			madeUpID.MatchString(id)
	})
	for _, request := range []string{
		"overview", "overview?by=category", "overview?by=theme", "overview?by=overall", "overview?by=theme&stars=1&confidence=0.6",
		"subject/history?subject=room",
		"subject/details?subject=room", "changes", "stars", "stars/shift", "compare?across=source",
		"compare?across=product", "turning-points", "compare/standouts?across=product",
		"answer-first", "replies", "suspects", "suspects/sway",
		"reviews?q=the&offset=10", "choices?of=product", "themes/suggestions",
	} {
		var pages [2]any
		for i, home := range homes {
			response, err := http.Get(home + "api/" + request)
			testenv.Check(t, err)
			if err := cmp.Or(json.NewDecoder(response.Body).Decode(&pages[i]), response.Body.Close()); err != nil ||
				response.StatusCode != http.StatusOK {
				t.Errorf("%s: %v %v", request, err, pages[i])
			}
		}
		if diff := gocmp.Diff(pages[0], pages[1], own, cmpopts.EquateApprox(1e-6, 1e-9)); diff != "" {
			t.Errorf("%s (-one +shards):\n%.3000s", request, diff)
		}
	}
}

var madeUpID = regexp.MustCompile(`^[0-9a-f]{12}$`)

func TestTwoShardsGiveWhatOneServerGives(t *testing.T) {
	t.Parallel()
	one, c := newSetup(t), newShards(t)
	for _, folder := range releases(t) {
		t.Run("from release "+filepath.Base(folder), func(t *testing.T) { c.expectUpgrade(t, folder) })
	}
	for _, d := range c {
		d.exec(t, "CREATE DATABASE opine")
		d.exec(t, "CREATE DATABASE opine_shard")
	}
	admin, worker := c.as(t, one, "opine_admin", 0), c.as(t, one, "opine_worker", 1)
	both := func(many setup, args ...string) *process {
		t.Helper()
		alone := one.start(t, args...)
		defer alone.exits(t, 0)
		return many.run(t, args...)
	}

	admin.run(t, "migrate", "--clickhouse-cluster", "pair") // No later command names it.
	both(admin, "migrate", "--time-zone", "Asia/Tokyo")
	both(worker, "themes", "set",
		writeFile(t, "themes:\n  People: [staff, waiter]\n  Access: {phrases: [locked out]}\nhidden: [app]\n"))
	reviews := testenv.SampleReviews(t)
	file := writeLines(t, reviews)
	one.run(t, "publish", file)
	one.produce(t, "not JSON", `{"id": "mended", "body": "The fan is loud."}`, `{"id": "erased", "body": "Quux"}`)
	both(worker, "run", "--until-idle")
	if counts := c.onEach(t, "SELECT count() > 80 FROM review_rows"); !slices.Equal(counts, []string{"1", "1"}) {
		t.Fatalf("the shards do not both hold their part: %v", counts)
	}
	both(worker, "dlq", "retry", "--map", "text=body", "--reason", "text").says(t, "Mended 2 of 2")

	// All of it again, with edits and deletes, while a shard is away.
	for i := range 20 {
		reviews[i].Text, reviews[i].Time = []string{"The fan is loud.", "The fan is great."}[i%2], reviews[200].Time
		reviews[20+i] = schemas.Review{ID: reviews[20+i].ID, Deleted: true}
	}
	running := c.as(t, one, "opine_worker", 0).start(t, "run")
	running.awaitSaying(t, "joined the consumer group")
	c[1].Kill()
	one.run(t, "publish", file)
	one.run(t, "publish", writeLines(t, reviews[:40]))
	testenv.Check(t, one.topic.Produce(t.Context(), []record.Record{{Key: []byte(reviews[40].ID)}}))
	running.awaitSaying(t, "cannot ")
	admin.start(t, "report").exits(t, 1)
	admin.start(t, "doctor").exits(t, 1).says(t, "on server "+c[1].address())
	testenv.Check(t, c[1].Start(t.Context()))
	both(worker, "run", "--until-idle", "--group-prefix", "second")
	running.signal(t, syscall.SIGTERM).exits(t, 0)
	c.expectAlike(t, one, 0)

	// The new version undoes this import by the journal that it copied, and the first one at the rollback.
	wrong := []schemas.Review{{ID: "added"}, reviews[50], reviews[51], reviews[52]}
	for i := range wrong {
		wrong[i].Text = "Wrong file."
	}
	one.run(t, "publish", writeLines(t, wrong))
	both(worker, "run", "--until-idle")
	both(worker, "replay", "--model", contrarian(t), "--from", "stored", "--promote", "--force")
	const ofWrongFile = "SELECT count() FROM reviews WHERE text LIKE '%Wrong file.'"
	worker.expect(t, ofWrongFile, "4")
	both(worker, "imports", "undo", one.imports(t)[0].ID)
	both(worker, "run", "--until-idle")
	worker.expect(t, ofWrongFile, "0")
	erased := []string{"erased"}
	for _, review := range reviews[100:110] {
		erased = append(erased, review.ID)
	}
	both(admin, append([]string{"erase"}, erased...)...).says(t, "Erased 11 reviews")
	if left := c.onEach(t, "SELECT count() FROM review_rows WHERE NOT erased AND id IN ('"+strings.Join(erased, "', '")+
		"')"); !slices.Equal(left, []string{"0", "0"}) {
		t.Errorf("rows of erased reviews on each shard: %v", left)
	}
	c.expectAlike(t, one, 1)
	both(worker, "run", "--until-idle") // It looks for turning points again, without the erased reviews.
	expectSamePages(t, one, worker)

	both(worker, "versions", "rollback")
	both(admin, "versions", "drop", "v2")
	if kept := c.onEach(t, "SELECT uniqExact(version) FROM review_rows"); !slices.Equal(kept, []string{"1", "1"}) {
		t.Errorf("versions on each shard after a drop: %v", kept)
	}
	c.expectAlike(t, one, 0)
	worker.run(t, "status", "--window", "1ms").says(t, "caught up", "refreshed")
	admin.run(t, "versions", "list").says(t, "active")
	admin.run(t, "doctor").says(t, "every server answers", "no change has waited long")
	c.expectRefusals(t, admin)
}

// expectRefusals tries whatever would read one shard alone, or put a review on another. It leaves the cluster changed.
func (c shards) expectRefusals(t *testing.T, admin setup) {
	for _, r := range []struct{ database, cluster, want string }{
		{"opine", "other", "Try: --clickhouse-cluster pair"},
		{"opine_shard", "", "is a part of database opine"},
		{"fresh", "typo", "SHOW CLUSTERS"},
		{"fresh", "loose", "internal_replication"},
		{"fresh", "crowd", "over 2 replicas"},
	} {
		start(t, "migrate", "--clickhouse", c[0].DSN+"/"+r.database, "--clickhouse-cluster", r.cluster).exits(t, 1).
			says(t, r.want)
	}
	start(t, "migrate", "--clickhouse", c[0].DSN+"/alone").exits(t, 0)
	start(t, "migrate", "--clickhouse", c[0].DSN+"/alone", "--clickhouse-cluster", "pair").exits(t, 1).
		says(t, "made for one server")
	const misplace = "INSERT INTO opine_shard.review_rows SELECT * FROM opine.review_rows"
	if err := c[0].db.Exec(t.Context(), misplace); !strings.Contains(fmt.Sprint(err), "shards_must_keep_their_order") {
		t.Errorf("storing another shard's rows: %v", err)
	}
	c.start(t, c[0], c.shard(0))
	admin.start(t, "report").exits(t, 1).says(t, "weights [1 1]", "now has [1]")
}
