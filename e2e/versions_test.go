package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	kafkago "github.com/segmentio/kafka-go"

	"opine/internal/testenv"
)

// scoredSetup has ten reviews with a triplet each, six of them on the screen, and one without.
func scoredSetup(t *testing.T) setup {
	s := newSetup(t)
	values := []string{`{"id": "none", "text": "We arrived on a Tuesday."}`}
	for i := range 10 {
		values = append(values, fmt.Sprintf(`{"id": "r%d", "text": %q}`,
			i, []string{"The screen is beautiful.", "The waiter was rude."}[i/6]))
	}
	s.produce(t, values...)
	s.run(t, "run", "--until-idle")
	return s
}

func TestASampleAndADiffShowWhatChangesAndOnlyAReplayStores(t *testing.T) {
	t.Parallel()
	s := scoredSetup(t)
	type comparison struct {
		Reviews, Kept, Gained, Lost, Flipped int
		A, B                                 struct {
			Without int `json:"sentences_without_triplet"`
		}
		Aspects []struct {
			Aspect string
			A      int `json:"net_a"`
			B      int `json:"net_b"`
		}
		Examples []struct{ Kind string }
	}
	expect := func(want string, args ...string) {
		t.Helper()
		var got comparison
		testenv.Check(t, json.Unmarshal([]byte(s.run(t, append(args, "--json")...).stdout.String()), &got))
		if fmt.Sprint(got) != want {
			t.Errorf("%q gave %v, want %s", args, got, want)
		}
	}
	const flips = "{11 0 0 0 10 {1} {1} [{screen 6 -6} {waiter -4 4}] [{flipped} {flipped}]}"
	expect(flips, "replay", "--model", contrarian(t), "--sample", "100")
	s.run(t, "replay", "--sample", "3").
		says(t, "3 REVIEWS", "0 gained, 0 lost, 0 flipped", "A replay of all 11 reviews would take about")
	s.expect(t, "SELECT (SELECT count() FROM version_log), (SELECT uniqExact(bundle) FROM bundle_chunks), "+
		"uniqExact(version) FROM review_rows", "1|1|1")

	silent, err := mute()
	testenv.Check(t, err)
	s.run(t, "replay", "--model", contrarian(t))
	s.run(t, "replay", "--model", silent)
	expect(flips, "versions", "diff", "v1", "v2")
	expect("{11 0 0 10 0 {1} {11} [{screen 6 0}] [{lost}]}", "versions", "diff", "v3", "--top", "1")
	expect("{11 0 10 0 0 {11} {1} [{screen 0 -6} {waiter 0 4}] [{gained} {gained}]}", "versions", "diff", "v3", "v2")
	s.produce(t, `{"id": "r0", "text": "The soup was cold."}`, `{"id": "new", "text": "Good."}`)
	s.run(t, "run", "--until-idle")
	s.run(t, "versions", "diff", "v1", "v2").
		says(t, "9 flipped", "Left out: 2 reviews", "waiter: rude (negative", "waiter: rude (positive")
	s.start(t, "versions", "diff", "v9").exits(t, 1).says(t, `no version "v9"`)

	s.start(t, "versions", "promote", "v3").exits(t, 1).says(t, "far fewer aspects", "0 mentions against 10")
	s.run(t, "versions", "promote", "v3", "--force")
	s.expect(t, "SELECT (SELECT count() FROM reviews), count() FROM triplets", "12|0")
}

func TestAWorseOrDamagedModelIsNotPromoted(t *testing.T) {
	t.Parallel()
	s := scoredSetup(t)
	damaged := filepath.Join(t.TempDir(), "model")
	testenv.Check(t, os.CopyFS(damaged, os.DirFS(builtin())))
	testenv.Check(t, os.WriteFile(filepath.Join(damaged, "canaries.json"), []byte("[]"), 0o600))
	s.start(t, "replay", "--model", damaged).exits(t, 1).says(t, "checksum")
	labels := writeFile(t, "sentence,aspect,opinion,sentiment\nThe waiter was rude.,waiter,rude,negative\n")
	s.start(t, "replay", "--model", contrarian(t), "--eval", labels, "--promote").exits(t, 1).
		says(t, "is 0.00, and the active model's is 100.00")
	s.expectStates(t, "v1 active")

	// These hold no triplet, and have kinds.
	labels = writeFile(t, "sentence,aspect,opinion,sentiment,kind\nMy order never came.,,never came,negative,fact\n")
	s.run(t, "replay", "--model", contrarian(t), "--eval", labels).
		says(t, "labels' complaints: 100.00 with the active model, 0.00 with the new")
	s.expectStates(t, "v1 active", "v2 blocked")
	s.start(t, "versions", "promote", "v2").exits(t, 1).says(t, "was not promoted", "--force")
	s.run(t, "versions", "promote", "v2", "--eval",
		writeFile(t, "sentence,aspect,opinion,sentiment\nThe waiter was rude.,waiter,rude,positive\n"))
	s.run(t, "replay", "--model", contrarian(t), "--promote").says(t, "active already")
	s.expectStates(t, "v1 previous", "v2 active")
	s.start(t, "run", "--model", builtin()).exits(t, 1).says(t, "opine replay")
}

func TestAModelThatDisagreesWithTheStarsIsNotPromoted(t *testing.T) {
	t.Parallel()
	s := newSetup(t)
	var values []string
	for i := range 12 {
		values = append(
			values,
			fmt.Sprintf(
				`{"id": "r%d", "text": "The screen is beautiful.", "rating": 10, "rating_max": 10, "product": "TV"}`,
				i,
			),
		)
	}
	s.produce(t, append(values, `{"id": "low", "text": "The waiter was rude.", "rating": 1}`)...)
	s.run(t, "run", "--until-idle")
	const fall = "of 12 five-star reviews, those with more praise than complaints go from 12 to 0"
	s.start(t, "replay", "--model", contrarian(t), "--promote").exits(t, 1).says(t, fall, "--force")
	s.run(t, "versions", "diff", "v2").says(t, fall, "100% of 13", "0% of 13", "TV", "100% of 12")
	s.expectStates(t, "v1 active", "v2 ready")
}

func TestAVersionThatLacksReviewsOrADeleteIsNotPromoted(t *testing.T) {
	t.Parallel()
	s := scoredSetup(t)
	s.run(t, "replay", "--skip-if", "id=r3")
	s.start(t, "versions", "promote", "v2").exits(t, 1).says(t, "has lost 1,", `"r3"`)

	s.produce(t, `{"id": "r4", "deleted": true}`)
	s.run(t, "run", "--until-idle")
	s.start(t, "versions", "promote", "v2").exits(t, 1).says(t, "another mapping")
	s.start(t, "replay", "--promote", "--skip-if", "deleted=true").exits(t, 1).
		says(t, "has lost 0, and has missed an edit or delete of 1", `"r4"`)

	testenv.ProduceFromJava(t, s.brokers, s.topic.Topic(), "trim=-1")
	s.start(t, "versions", "promote", "v2").exits(t, 1).says(t, "cannot catch up", "Kafka has dropped")
	s.start(t, "replay", "--from", "topic", "--promote").exits(t, 1).says(t, "will lack reviews", "has lost 10,")
	s.expectStates(t, "v1 active", "v2 ready", "v3 ready", "v4 ready")
}

func TestAReplayFromTheTopicAppliesAChangedMapping(t *testing.T) {
	t.Parallel()
	s := newSetup(t)
	s.produce(t, `{"id": "a", "text": "The soup was cold.", "shop": "x1"}`)
	s.run(t, "run", "--until-idle")
	// Without --topic, it takes the one that the active version reads.
	start(t, "replay", "--promote", "--map", "product=shop", "--brokers", s.brokers, "--clickhouse", s.dsn).exits(t, 0)
	s.expect(t, "SELECT product, aspect FROM product_aspect_monthly", "x1|soup")
}

func TestDropFreesAllOfAVersionButASharedBundle(t *testing.T) {
	t.Parallel()
	s := scoredSetup(t)
	s.run(t, "replay", "--model", contrarian(t), "--promote")
	s.run(t, "replay")
	if v := s.versions(t)[2]; v.Reviews != 11 || v.Progress != 100 || v.Bytes == 0 ||
		!strings.HasPrefix(v.Model, "contrarian@") {
		t.Errorf("got %+v", v)
	}
	s.start(t, "versions", "drop", "v2").exits(t, 1).says(t, "is active")
	slow := s.start(t, "replay", "--from", "stored", "--rate", "0.01")
	slow.awaitSaying(t, "filling")
	for _, id := range []string{"v1", "v3", "v4", "v1"} {
		s.run(t, "versions", "drop", id)
	}
	slow.exits(t, 1).says(t, "was dropped")
	s.expectStates(t, "v2 active")
	s.start(t, "versions", "rollback").exits(t, 1).says(t, "no version that was active before")
	s.start(t, "versions", "promote", "v3").exits(t, 1).says(t, "was dropped")

	active, err := s.db.ActiveVersion(t.Context())
	testenv.Check(t, err)
	s.expect(t, "SELECT DISTINCT extract(partition, '\\w[\\w-]*') FROM system.parts "+
		"WHERE database = currentDatabase() AND active AND partition != 'tuple()'", active.ID, active.Bundle)
	s.expect(t, "SELECT DISTINCT version FROM review_figures", active.ID)
	groups, err := admin(t, s.brokers).ListGroups(t.Context(), &kafkago.ListGroupsRequest{})
	testenv.Check(t, err)
	if left := fmt.Sprint(groups.Groups); strings.Count(left,
		strings.TrimSuffix(active.Group("opine"), active.ID)) != 1 {
		t.Errorf("the groups are %s", left)
	}
}

// A worker that runs through a restore stores a last batch for a version that the log no longer has. On a compacted
// topic, that batch can rank above the later edits that the restored version then reads.
func TestAReplayDoesNotStartWithRowsThatOutlivedARestore(t *testing.T) {
	t.Parallel()
	s := scoredSetup(t)
	testenv.Check(t, s.db.Exec(t.Context(), "INSERT INTO review_rows SELECT * REPLACE ("+
		"replaceOne(version, 'v1', 'v2') AS version, watermark + 86400000 AS watermark, NULL AS as_of) "+
		"FROM review_rows WHERE id = 'r4'"))
	s.produce(t, `{"id": "r4", "text": "The screen broke."}`)
	s.run(t, "run", "--until-idle")
	s.run(t, "replay", "--from", "stored", "--promote")
	s.expect(t, "SELECT text FROM reviews WHERE id = 'r4'", "The screen broke.")
	s.expectStates(t, "v1 previous", "v2 dropping", "v3 active")
	s.run(t, "run", "--until-idle")
	s.expectStates(t, "v1 previous", "v3 active")
}

func TestRacingCommandsEndWithOneWholeActiveVersion(t *testing.T) {
	t.Parallel()
	s := scoredSetup(t)
	for _, p := range []*process{
		s.start(t, "replay", "--model", contrarian(t)), s.start(t, "replay", "--model", contrarian(t)),
	} {
		p.exits(t, 0)
	}
	s.run(t, "replay")
	s.expectStates(t, "v1 active", "v2 ready", "v3 ready")
	worker := startProgram(t, binary, quick, s.flags("run")...)
	for _, p := range []*process{
		s.start(t, "versions", "promote", "v2"), s.start(t, "versions", "promote", "v3"),
		s.start(t, "versions", "drop", "v3"),
	} {
		_ = p.Wait() // Any of them may lose.
	}
	s.produce(t, `{"id": "last", "text": "The soup was cold."}`)
	testenv.Eventually(t, "the worker writes the active version", func() bool {
		return len(testenv.Lines(t, s.db, "SELECT id FROM reviews")) == 12
	})
	want := map[string]string{builtin(): "negative|5", contrarian(t): "positive|5"}[s.activeModel(t)]
	s.expect(t, "SELECT sentiment, count() FROM triplets WHERE aspect != 'screen' AND version NOT LIKE 'v1%' GROUP "+
		"BY sentiment", want)
	worker.signal(t, os.Interrupt).exits(t, 0)
}
