package e2e

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"opine/internal/store"
	"opine/internal/testenv"
)

// awaitReadiness waits until a worker's /readyz, as its status code and body, holds some text.
func awaitReadiness(t *testing.T, worker *process, want string) {
	t.Helper()
	worker.awaitSaying(t, "serving metrics")
	address := regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(worker.stderr.String())
	testenv.Eventually(t, "/readyz says "+want, func() bool {
		response, err := http.Get("http://" + address + "/readyz")
		testenv.Check(t, err)
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		return strings.Contains(fmt.Sprint(response.StatusCode, " ", string(body)), want)
	})
}

func (s setup) awaitLines(t *testing.T, query string, want ...string) {
	t.Helper()
	testenv.Eventually(t, fmt.Sprint(query, " gives ", want), func() bool {
		return slices.Equal(testenv.Lines(t, s.db, query), want)
	})
}

func TestAVersionIsOnlyWrittenWithItsOwnSettings(t *testing.T) {
	t.Parallel()
	s := newSetup(t)
	send := func(id string) {
		s.produce(t, fmt.Sprintf(`{"id": %q, "text": "The soup was awful.", "shop": "old", "sku": "new"}`, id))
	}
	const products = "SELECT id, product FROM reviews"
	send("a")
	worker := startProgram(t, binary, quick,
		s.flags("run", "--listen", ":0", "--model", releasedBundle(t), "--map", "product=shop")...)
	awaitReadiness(t, worker, "200 ok")
	s.awaitLines(t, products, "a|old")
	s.start(t, "run", "--until-idle").exits(t, 1).says(t, "with --map product=shop", "opine replay --promote")
	s.start(t, "doctor", "--map", "product=shop", "--any-language").exits(t, 1).says(t, "--any-language=false")

	s.run(t, "replay", "--promote", "--map", "product=sku").says(t, "restarted with --map product=sku")
	awaitReadiness(t, worker, "with --map product=sku, and this process with --map product=shop")
	send("b")
	s.run(t, "run", "--until-idle", "--map", "product=sku")
	s.expect(t, products, "a|new", "b|new")

	// The first version catches up with its own mapping, and not with the command's.
	send("c")
	s.run(t, "versions", "rollback", "--map", "product=sku")
	s.expect(t, products, "a|old", "b|old", "c|old")
	awaitReadiness(t, worker, "200 ok")

	// A mapping that only mends a failure takes the pinned one's place, and the worker with the old one stops.
	s.produce(t, `{"id": "d", "body": "The soup was awful.", "shop": "old"}`)
	s.start(t, "run", "--until-idle", "--map", "product=shop,text=body").exits(t, 1).says(t, "has other settings")
	s.run(t, "run", "--until-idle", "--map", "product=shop,text=text,body")
	awaitReadiness(t, worker, "503 version v1")
	worker.signal(t, syscall.SIGTERM).exits(t, 0)

	// While a pause holds, it lets in a mapping that changes no stored review, but not the one that was replaced.
	paused := s
	paused.topic = servers.Client(t, testenv.Name())
	paused.produce(t, `{"id": "x", "text": "", "time": "03/21/2026"}`, `{"id": "y", "text": "", "time": "03/04/2026"}`)
	paused.start(t, "run", "--until-idle").exits(t, 1).says(t, "--date-order")
	paused.run(t, "run", "--until-idle", "--date-order", "mdy")
	testenv.Check(t, s.db.Exec(t.Context(),
		"ALTER TABLE checkpoints DELETE WHERE topic = ? SETTINGS mutations_sync = 1", paused.topic.Topic()))
	testenv.Check(t, s.db.Exec(t.Context(), "INSERT INTO checkpoints (version, topic, next_offset) "+
		"SELECT version, ?, 1 FROM active_version", paused.topic.Topic()))
	paused.start(t, "run", "--until-idle").exits(t, 1).says(t, "has other settings")

	other := s
	other.topic = servers.Client(t, testenv.Name())
	other.produce(t, `{"id": "e", "comment": "The room was great."}`)
	other.run(t, "run", "--until-idle", "--map", "text=comment")
	s.expect(t, "SELECT text FROM reviews WHERE id = 'e'", "The room was great.")
	s.expectStates(t, "v1 active", "v2 retired")
	s.run(t, "status", "--json", "--window", "1ms").says(t, `"older_rules":[]`)
}

func TestAReleasedVersionPinsOnlyWhatItsReplayHadAndStatusAdvisesAReplay(t *testing.T) {
	t.Parallel()
	s, stop := onReleasedFolder(t, releases(t)[0])
	defer stop()
	s.start(t, "run", "--until-idle", "--map", "product=source").exits(t, 1).says(t, "its replay had another mapping")
	createTopic(t, s.brokers, "added", 1, 1)
	start(t, append(s.flags("run", "--until-idle"), "--topic", "added,reviews")...).exits(t, 0)
	s.run(t, "status", "--window", "1ms").says(t, "A replay would bring them in line")
	for _, step := range []struct{ from, older string }{{"stored", `["records"]`}, {"topic", "[]"}} {
		s.run(t, "replay", "--from", step.from, "--promote")
		s.run(t, "status", "--json", "--window", "1ms").says(t, `"older_rules":`+step.older)
	}
}

func TestARollbackAndADropCanBeKilledAndLeaveNoSurprise(t *testing.T) {
	t.Parallel()
	s := newSetup(t)
	s.produce(t, `{"id": "a", "text": "The soup was awful."}`)
	s.run(t, "run", "--until-idle", "--model", releasedBundle(t))
	s.run(t, "replay", "--promote")
	s.run(t, "replay", "--promote")
	killed := startProgram(t, binary, quick, s.flags("versions", "rollback")...)
	killed.awaitSaying(t, "switched the active version")
	_, _ = killed.Process.Kill(), killed.Wait() // It may have ended by itself.
	s.run(t, "versions", "rollback").says(t, "active already")
	s.expectStates(t, "v1 retired", "v2 active", "v3 retired")
	startProgram(t, binary, quick, s.flags("versions", "promote", "v1", "--group-prefix", "other")...).exits(t, 0)

	// This is all that a drop has done if it is killed just after its first step.
	_, err := s.db.Append(t.Context(), func(h store.History) (*store.Entry, error) {
		if v := h.Find("v3"); !v.Dropped {
			return &store.Entry{Action: store.Drop, Version: v.Version}, nil
		}
		return nil, nil
	})
	testenv.Check(t, err)
	s.expectStates(t, "v1 active", "v2 previous", "v3 dropping")
	s.run(t, "doctor").says(t, "opine versions drop v3")
	s.run(t, "run", "--until-idle")
	s.expectStates(t, "v1 active", "v2 previous")
	s.expect(t, "SELECT DISTINCT left(version, 2) FROM review_rows", "v1", "v2")
}
