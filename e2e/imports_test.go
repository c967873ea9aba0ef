package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"opine/internal/importing"
	"opine/internal/testenv"
)

// everything is all that users can see of the reviews, down to the findings.
func (s setup) everything(t *testing.T) []string {
	t.Helper()
	return slices.Concat(testenv.Lines(t, s.db, "SELECT id, product, source, stars, day, text FROM reviews"),
		testenv.Lines(t, s.db, "SELECT review_id, aspect, phrase, sentiment, category, confidence FROM findings"),
		testenv.Lines(t, s.db, "SELECT day, source, aspect, sentiment, mentions, reviews FROM aspect_daily"))
}

func (s setup) expectEverything(t *testing.T, when string, want []string) {
	t.Helper()
	if diff := cmp.Diff(want, s.everything(t)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", when, diff)
	}
}

// forgetThePast merges the rows, and makes Kafka drop every record.
func (s setup) forgetThePast(t *testing.T) {
	t.Helper()
	testenv.Check(t, s.db.Exec(t.Context(), "OPTIMIZE TABLE review_rows FINAL"))
	testenv.ProduceFromJava(t, s.brokers, s.topic.Topic(), "trim=-1")
}

func (s setup) imports(t *testing.T) (all []importing.ListedImport) {
	t.Helper()
	testenv.Check(t, json.Unmarshal([]byte(s.run(t, "imports", "list", "--json").stdout.String()), &all))
	return all
}

func TestAnUndoHoldsThroughReplaysRollbacksAndKafkasExpiry(t *testing.T) {
	t.Parallel()
	s, output := newSetup(t), servers.Topic(t, 1)
	finish := func() { s.run(t, "run", "--until-idle", "--output-topic", output.Topic()) }
	publish := func(rows string) string {
		var counts struct{ Imports []string }
		file := writeFile(t, rows)
		testenv.Check(t, json.Unmarshal([]byte(s.run(t, "publish", "--json", file).stdout.String()), &counts))
		return counts.Imports[0]
	}
	review := func(id, text string, day int) string {
		return fmt.Sprintf(`{"id": %q, "text": %q, "time": "2026-03-01", "as_of": "2026-03-%02d"}`+"\n", id, text, day)
	}
	s.produce(t, review("a", "The zip is awful.", 1), review("b", "Lovely fabric.", 1))
	finish()
	before := s.everything(t)
	first := publish(review("a", "The zip is great.", 5) + review("c", "Rude staff.", 5))
	finish()
	afterFirst := s.everything(t)
	second := publish(review("a", "The box was torn.", 9) + review("b", "Thin fabric.", 9) + review("d", "Slow.", 9))
	finish()

	// The states that it replaced are now only in the journal, and the new version has never scored them.
	s.forgetThePast(t)
	s.run(t, "replay", "--promote")
	s.run(t, "imports", "undo", second).says(t, "Undoing", "3 reviews")
	s.run(t, "imports", "undo", second).says(t, "undone already")
	s.start(t, "imports", "undo", "nothing").exits(t, 1).says(t, "no such import", "Try: opine imports list")
	finish()
	s.expectEverything(t, "after a replay from the stored text", afterFirst)

	// The first version has applied neither undo, and the output topic has yet to hear of this one.
	s.run(t, "imports", "undo", first)
	s.run(t, "versions", "rollback")
	s.expectEverything(t, "after a rollback", before)
	unread := publish(review("e", "Never scored.", 9))
	s.run(t, "imports", "undo", unread)
	finish()
	s.expectEverything(t, "after an undo of what was still in Kafka", before)
	if last := lastResults(t, output); len(last) != 2 || last["a"].Text != "The zip is awful." ||
		last["b"].Text != "Lovely fabric." {
		t.Errorf("the output topic ends with %+v", last)
	}

	// Its update times are older than those of the undone imports.
	publish(review("a", "The zip is fine.", 3) + review("b", "Good fabric.", 3))
	finish()
	s.expect(t, "SELECT text FROM reviews", "Good fabric.", "The zip is fine.")
	s.forgetThePast(t)
	last := publish(review("a", "Wrong.", 20) + review("b", "Wrong.", 20))
	finish()
	s.run(t, "replay", "--from", "topic", "--promote")
	s.run(t, "imports", "undo", last)
	finish()
	s.expect(t, "SELECT text FROM reviews", "Good fabric.", "The zip is fine.")
	var undone []bool
	for _, one := range s.imports(t) {
		undone = append(undone, one.Undone)
	}
	if !slices.Equal(undone, []bool{true, false, true, true, true}) {
		t.Errorf("of the imports, the latest first, these are undone: %v", undone)
	}
}

// post sends a body to a dashboard, and decodes its answer.
func post(t *testing.T, address string, body io.Reader, answer any) {
	t.Helper()
	response, err := http.Post(address, "application/octet-stream", body)
	testenv.Check(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK || json.Unmarshal(content, answer) != nil {
		t.Fatalf("%s: %s %s, %v", address, response.Status, content, err)
	}
}

func TestKillsDuringAnImportAndItsUndoLeaveTheEarlierReviews(t *testing.T) {
	t.Parallel()
	s := newSetup(t)
	s.produce(t, `{"id": "r0", "text": "The zip is awful."}`, `{"id": "r1", "text": "Lovely fabric."}`)
	s.run(t, "run", "--until-idle")
	before := s.everything(t)
	// Its reviews have ratings and no words, so that they cost no scoring. It takes several calls to send.
	var file strings.Builder
	for i := range 30_000 {
		fmt.Fprintf(&file, `{"id": "r%d", "text": "", "rating": 3}`+"\n", i)
	}

	worker, server := startProgram(t, binary, quick, s.flags("run")...), s.start(t, "dashboard", "--listen", "0")
	api := dashboardEndpoints(t, server)
	testenv.Eventually(t, "the dashboard sees the worker", func() bool {
		_, body := api.get(t, "/api/imports")
		return strings.Contains(body, `"refusal":""`)
	})
	var made struct{ ID, Import string }
	post(t, "http://"+string(api)+"/api/uploads?name=ratings.jsonl", strings.NewReader(file.String()), &made)
	testenv.Eventually(t, "the file is read", func() bool {
		_, body := api.get(t, "/api/uploads/"+made.ID)
		return strings.Contains(body, `"reviews":30000`)
	})
	post(t, "http://"+string(api)+"/api/uploads/"+made.ID+"/import", nil, &made)
	testenv.Eventually(t, "a part is sent", func() bool {
		extents, _ := s.topic.Extents(t.Context())
		for _, extent := range extents {
			return extent.End > 3000
		}
		return false
	})
	_ = server.signal(t, syscall.SIGKILL).Wait()
	testenv.Eventually(t, "a part is stored", func() bool { return s.stored(t) > 3000 })

	s.run(t, "imports", "undo", made.Import)
	testenv.Eventually(t, "the undo has begun", func() bool {
		return testenv.Lines(t, s.db, "SELECT max(generation) FROM review_rows")[0] != "0"
	})
	_ = worker.signal(t, syscall.SIGKILL).Wait()
	startProgram(t, binary, quick, s.flags("run", "--until-idle")...).exits(t, 0)
	s.expectEverything(t, "after both kills", before)
	if all := s.imports(t); len(all) != 1 || all[0].State != importing.Undone || all[0].File != "ratings.jsonl" {
		t.Errorf("the history has %+v", all)
	}
}
