package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"opine/internal/flow"
	"opine/internal/kafka"
	"opine/internal/testenv"
	"opine/schemas"
)

// watchViews polls until the test ends. No answer may mix versions, double a review or lack the figures.
func (s setup) watchViews(t *testing.T) {
	const query = `SELECT uniqExact(version), uniqExact(view), max(n) FROM (
		SELECT version, 'reviews' AS view, count() AS n FROM reviews GROUP BY version, topic, id
		UNION ALL SELECT DISTINCT version, 'triplets', 1 FROM triplets
		UNION ALL SELECT version, 'daily', count() FROM aspect_daily GROUP BY version, day, source, aspect, sentiment
		UNION ALL SELECT DISTINCT version, 'monthly', 1 FROM product_aspect_monthly
		UNION ALL SELECT version, 'coverage', count() FROM coverage_daily GROUP BY version, day, source)`
	var reader sync.WaitGroup
	t.Cleanup(reader.Wait)
	reader.Go(func() {
		for pause := time.Duration(0); flow.Sleep(t.Context(), pause) == nil && !t.Failed(); {
			var versions, views, most uint64
			asked := time.Now()
			err := s.db.QueryRow(context.Background(), query).Scan(&versions, &views, &most)
			pause = max(700*time.Millisecond, 3*time.Since(asked)) // Or it would hold up what it watches.
			if err != nil || versions != 1 || views != 5 || most != 1 {
				t.Errorf("one answer had %d versions, %d of 5 views, and a row %d times: %v",
					versions, views, most, err)
			}
		}
	})
}

// lastResults returns the last record of each key that is no tombstone.
func lastResults(t *testing.T, output *kafka.Client) map[string]schemas.Result {
	t.Helper()
	batches, err := output.First(t.Context(), 1_000_000)
	testenv.Check(t, err)
	last := map[string]schemas.Result{}
	for _, batch := range batches {
		for _, r := range batch.Records {
			delete(last, string(r.Key))
			if r.Value != nil {
				var result schemas.Result
				testenv.Check(t, json.Unmarshal(r.Value, &result))
				last[string(r.Key)] = result
			}
		}
	}
	return last
}

func TestAPromotionAndARollbackUnderTrafficEqualCleanRuns(t *testing.T) {
	t.Parallel()
	for _, from := range []string{"topic", "stored"} {
		t.Run("from "+from, func(t *testing.T) {
			t.Parallel()
			s, output := newSetup(t), servers.Topic(t, 1)
			load := newWorkload(t, rand.New(rand.NewPCG(7, 0)), s.brokers, 1)
			command := func(args ...string) *process {
				return startProgram(t, binary, quick,
					append(args, "--topic", load.topics(), "--output-topic", output.Topic(),
						"--brokers", s.brokers, "--clickhouse", s.dsn)...)
			}
			// settle waits for the worker, compares, and lets Kafka drop what was read of one partition.
			settle := func(model string) {
				t.Helper()
				load.send(t, 60)
				command("run", "--until-idle").exits(t, 0)
				load.compare(t, s)
				if s.activeModel(t) != model {
					t.Errorf("%s is not active", model)
				}
				var published []string
				for id, result := range lastResults(t, output) {
					published = append(published, join(id, result.Status, result.Text))
				}
				s.expect(t, "SELECT id, status, text FROM reviews", published...)
				if from == "stored" {
					testenv.ProduceFromJava(t, s.brokers, load.streams[0].name, "trim=-1")
				}
			}
			worker := command("run")
			load.send(t, 300)
			settle(builtin())
			s.watchViews(t)

			load.until(t, command("replay", "--model", contrarian(t), "--promote")).
				says(t, `"from":"`+from+`"`, "is now active")
			worker.awaitSaying(t, "following the active version")
			settle(contrarian(t))
			s.expectStates(t, "v1 previous", "v2 active")

			load.until(t, command("versions", "rollback"))
			settle(builtin())
			if from == "topic" {
				s.expectStates(t, "v1 active", "v2 retired")
			} else {
				s.expectStates(t, "v1 retired", "v2 retired", "v3 active")
			}
			command("versions", "rollback").exits(t, 0).says(t, "active already")
			worker.signal(t, syscall.SIGTERM).exits(t, 0)
		})
	}
}

func TestAReplayFromStoredTextKeepsEveryColumnAndNoErasedReview(t *testing.T) {
	t.Parallel()
	s := newSetup(t)
	s.produce(
		t,
		`{"id": "all", "title": "Hm &amp; <b>so</b>", "text": "Great screen 😀.<br>Rude staff. Useless.", "product": "p", "source": "s", "rating": 7, "rating_max": 10,
		"time": "1950-03", "as_of": "2020-01-02T03:04:05.678Z", "attributes": {"a": "b"}}`,
		`{"id": "it's \\ @version ?", "text": "&amp;lt;b&amp;gt; The soup was cold.", "time": null}`,
		`{"id": "empty", "text": ""}`,
		`not JSON`,
		`{"id": "bad", "text": 1}`,
		`{"id": "gone", "text": "Good."}`,
		`{"id": "gone", "deleted": true}`,
		`{"id": "erased", "text": "My secret."}`,
	)
	s.run(t, "run", "--until-idle")
	s.run(t, "erase", "erased")
	for _, from := range []string{"stored", "topic"} {
		s.run(t, "replay", "--from", from)
	}
	s.expectStates(t, "v1 active", "v2 ready", "v3 ready")
	s.expect(t, "SELECT count() FROM review_rows WHERE text LIKE '%secret%'", "0")
	s.expect(t, "SELECT id, count(), uniqExact(toString(tuple(* EXCEPT (version, stored_at), "+
		"`order`))) FROM review_rows FINAL WHERE NOT erased GROUP BY id",
		"all|3|1", `it's \ @version ?|3|1`, "empty|3|1", "bad|3|1", "gone|3|1")
	s.expect(t, "SELECT kafka_offset, count(), uniqExact(toString(tuple(* EXCEPT (version, "+
		"stored_at)))) FROM dead_letters FINAL GROUP BY kafka_offset", "3|3|1", "4|3|1")
	s.expect(t, "SELECT count(), uniqExact(next_offset, watermark) FROM checkpoints FINAL", "3|1")
}

func TestProcessesShareAReplayFromStoredTextAndOneResumesAfterAKill(t *testing.T) {
	t.Parallel()
	s := newSetup(t)
	var reviews []schemas.Review
	for i := range 1500 {
		reviews = append(reviews, schemas.Review{
			ID: fmt.Sprint(i), Text: "Cold soup.", Time: schemas.Time{Precision: schemas.Undated},
		})
	}
	s.run(t, "publish", writeLines(t, reviews))
	s.run(t, "run", "--until-idle")
	// Without merges, a review that was scored twice stays two rows.
	testenv.Check(t, s.db.Exec(t.Context(), "SYSTEM STOP MERGES review_rows"))
	replay := func(rate string) *process {
		return startProgram(t, binary, quick,
			s.flags("replay", "--model", contrarian(t), "--from", "stored", "--rate", rate)...)
	}
	killed := replay("100")
	testenv.Eventually(t, "some is done", func() bool {
		return testenv.Lines(t, s.db, "SELECT count() FROM review_rows WHERE version LIKE 'v2%'")[0] != "0"
	})
	_ = killed.signal(t, syscall.SIGKILL).Wait()
	if v := s.versions(t)[1]; v.State != "replaying" || v.Progress <= 0 || v.Progress >= 100 {
		t.Errorf("after the kill: %+v", v)
	}
	for _, p := range []*process{replay("200"), replay("200")} {
		p.exits(t, 0)
	}
	s.expectStates(t, "v1 active", "v2 ready")
	s.expect(t, "SELECT uniqExact(id), count() FROM review_rows WHERE version LIKE 'v2%'", "1500|1500")
	s.run(t, "versions", "promote", "v2")
	s.expectScored(t, reviews)
}

func TestTheOutputTopicGetsWhatOnlyAReplayHadScored(t *testing.T) {
	t.Parallel()
	s, output := newSetup(t), servers.Topic(t, 1)
	s.produce(t, `{"id": "live", "text": "Good."}`, `{"id": "gone", "text": "Good."}`)
	s.run(t, "run", "--until-idle", "--output-topic", output.Topic())
	missed := `{"id": "missed", "title": "Café 😀", "text": "Great screen. ` +
		`Useless.", "rating": 4, "time": "2026-03-04", "attributes": {"a": "b"}}`
	s.produce(t, missed, `{"id": "gone", "deleted": true}`)
	s.run(t, "replay", "--model", contrarian(t), "--promote", "--output-topic", output.Topic())
	if got := lastResults(t, output); len(got) != 2 || got["gone"].ID == "" {
		t.Errorf("the replay published: %v", got)
	}

	s.run(t, "run", "--until-idle", "--output-topic", output.Topic())
	scored := start(t, "score", "--json", "--model", contrarian(t), writeFile(t, missed)).exits(t, 0).stdout.String()
	got := lastResults(t, output)
	if diff := cmp.Diff(testenv.JSONLines[schemas.Result](t, writeFile(t, scored))[0], got["missed"]); diff != "" ||
		len(got) != 2 || got["live"].ID == "" {
		t.Errorf("got %v (-want +got):\n%s", got, diff)
	}
}

func TestAWorkerThatCannotLoadTheNewBundleIsUnreadyAndWritesNothing(t *testing.T) {
	t.Parallel()
	s := newSetup(t)
	s.produce(t, `{"id": "a", "text": "The soup was cold."}`)
	worker := startProgram(t, binary, quick, s.flags("run", "--listen", ":0")...)
	testenv.Eventually(t, "it is stored", func() bool { return s.stored(t) == 1 })

	worker.signal(t, syscall.SIGSTOP)
	s.run(t, "replay", "--model", contrarian(t), "--promote")
	testenv.Check(t, s.db.Exec(t.Context(),
		"INSERT INTO bundle_chunks SELECT bundle, 'int8.onnx', 0, 'sum', 'other data' FROM active_version"))
	worker.signal(t, syscall.SIGCONT)
	awaitReadiness(t, worker, "503 version "+s.versions(t)[1].ID+": load bundle")
	s.produce(t, `{"id": "b", "text": "The staff was rude."}`)
	s.start(t, "run", "--until-idle").exits(t, 1).says(t, "int8.onnx is damaged")
	s.expect(t, "SELECT review_id, sentiment FROM triplets", "a|positive")

	s.run(t, "versions", "rollback")
	awaitReadiness(t, worker, "200 ok")
	s.produce(t, `{"id": "c", "text": "The staff was rude."}`)
	testenv.Eventually(t, "the worker goes on", func() bool {
		return slices.Equal(testenv.Lines(t, s.db, "SELECT review_id, sentiment FROM triplets"),
			[]string{"a|negative", "b|negative", "c|negative"})
	})
	worker.signal(t, syscall.SIGTERM).exits(t, 0)
}

// BenchmarkReplay gives each replay's speed and peak memory as a ratio to a plain run's.
func BenchmarkReplay(b *testing.B) {
	for b.Loop() {
		s := newSetup(b)
		s.run(b, "publish", writeLines(b, testenv.RealReviews(b, 2000)))
		measure := func(args ...string) (wall, cpu, peak float64) {
			began, p := time.Now(), s.start(b, args...)
			peak = watchMemory(p.Process.Pid)
			p.exits(b, 0)
			return time.Since(began).
				Seconds(), (p.ProcessState.UserTime() + p.ProcessState.SystemTime()).Seconds(), peak
		}
		plainWall, plainCPU, plainPeak := measure("run", "--until-idle")
		b.ReportMetric(plainWall, "run-s")
		b.ReportMetric(plainPeak, "run-MiB")
		for _, from := range []string{"topic", "stored"} {
			wall, cpu, peak := measure("replay", "--from", from)
			b.ReportMetric(plainWall/wall, from+"-speed")
			b.ReportMetric(plainCPU/cpu, from+"-speed/CPU")
			b.ReportMetric(peak/plainPeak, from+"-memory")
		}
	}
}
