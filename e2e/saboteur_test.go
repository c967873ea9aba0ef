package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"opine/internal/testenv"
)

// saboteur returns a build of opine with faults that the variable SABOTAGE turns on.
// They are laid over the source for this build alone, so the real binary has no such switch.
func saboteur(t testing.TB) string {
	t.Helper()
	program, err := buildSaboteur()
	testenv.Check(t, err)
	return program
}

var buildSaboteur = sync.OnceValues(func() (string, error) {
	dir, overlay := filepath.Dir(binary), map[string]string{}
	for _, patch := range []struct{ file, before, added string }{
		{"sink/writer.go", "	return w.persist(ctx, batches, ledger.", `
for _, b := range batches {
	if os.Getenv("SABOTAGE") == "commit first" {
		_ = w.db.Exec(ctx, "INSERT INTO checkpoints (version, topic, kafka_partition, next_offset, watermark) VALUES (?, ?, ?, ?, ?)",
			w.config.Version.ID, b.Partition.Topic, b.Partition.ID, b.Checkpoint.Next, b.Checkpoint.Watermark)
	}
}`},
		{"aggregate/apply.go", "	places := make(", `
if os.Getenv("SABOTAGE") == "log the pass first" && len(p.reviews) > 0 {
	_ = f.apply(ctx, &pass{outcome: s, marks: p.marks})
}`},
		{"infer/onnx.go", "	var t tensors", `
for _, tableRows := range b.WordCounts {
	switch fault := os.Getenv("SABOTAGE"); {
	case tableRows-1 == 53 && fault == "crash":
		os.Exit(139)
	case tableRows-1 == 53 && fault == "hang":
		select {}
	}
}
if _, err := os.Stat(os.Getenv("SABOTAGE")); err == nil {
	return errors.New("the device fell off the bus")
}`},
	} {
		path := filepath.Join(testenv.Root(), patch.file)
		source, err := os.ReadFile(path)
		if err != nil || !strings.Contains(string(source), patch.before) {
			return "", fmt.Errorf("%s no longer has %q: %w", patch.file, patch.before, err)
		}
		overlay[path] = filepath.Join(dir, filepath.Base(path))
		patched := strings.NewReplacer("import (", `import ("os"`, patch.before, patch.added+"\n"+patch.before).
			Replace(string(source))
		if err := os.WriteFile(overlay[path], []byte(patched), 0o600); err != nil {
			return "", err
		}
	}
	content, _ := json.Marshal(map[string]any{"Replace": overlay})
	list, program := filepath.Join(dir, "overlay.json"), filepath.Join(dir, "saboteur")
	if err := os.WriteFile(list, content, 0o600); err != nil {
		return "", err
	}
	if output, err := exec.Command("go", "build", "-overlay", list, "-o", program, "opine/cmd/opine").
		CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return program, nil
})

// deadly is a sentence of the 53 words on which the saboteur crashes or hangs.
var deadly = fmt.Sprintf(`{"id": "deadly", "text": %q}`, strings.Repeat("very ", 52)+"bad")

func TestAReviewThatKillsWorkerAfterWorkerEndsAsADeadLetter(t *testing.T) {
	t.Parallel()
	for fault, code := range map[string]int{"crash": 139, "hang": 1} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			s, reviews := newSetup(t), testenv.SampleReviews(t)[:40]
			s.produce(t, `{"id": "deadly", "text": "The soup was cold."}`)
			s.run(t, "publish", writeLines(t, reviews[:20]))
			s.produce(t, deadly)
			s.run(t, "publish", writeLines(t, reviews[20:]))
			deaths := 0
			for ; ; deaths++ {
				// A group of its own spares each the wait for the last one's session.
				worker := startProgram(t, saboteur(t), []string{"SABOTAGE=" + fault},
					s.flags("run", "--until-idle", "--model-timeout", "2s", "--group-prefix", testenv.Name())...)
				if worker.Wait() == nil {
					break
				}
				if worker.ProcessState.ExitCode() != code || deaths == 10 {
					t.Fatalf("death %d: %s\n%s", deaths, worker.ProcessState, &worker.stderr)
				}
				if fault == "hang" {
					worker.says(t, "did not answer within 2s")
				}
			}
			s.expect(t, "SELECT review_id, reason FROM dead_letters FINAL",
				"deadly|workers died on this record 3 times")
			s.expect(t, "SELECT count(), countIf(status = 'failed'), anyIf(text, id = 'deadly') FROM reviews",
				"41|0|The soup was cold.")
			s.run(t, "dlq", "retry").says(t, "Mended 0 of 1", "workers died")
			s.run(t, "dlq", "retry", s.topic.Topic()+"-0@21").says(t, "Mended 1 of 1")
		})
	}
}

func TestABrokenDeviceEndsTheWorkerAndDeadLettersNothing(t *testing.T) {
	t.Parallel()
	s, reviews, trigger := newSetup(t), testenv.SampleReviews(t), filepath.Join(t.TempDir(), "broken")
	s.run(t, "publish", writeLines(t, reviews[:10]))
	worker := startProgram(t, saboteur(t), []string{"SABOTAGE=" + trigger}, s.flags("run")...)
	testenv.Eventually(t, "the first are stored", func() bool { return s.stored(t) == 10 })
	testenv.Check(t, os.WriteFile(trigger, nil, 0o600))
	s.run(t, "publish", writeLines(t, reviews[10:]))
	worker.exits(t, 1).says(t, "device cpu is broken", "fell off the bus")
	s.run(t, "run", "--until-idle")
	s.expect(t, "SELECT count() FROM dead_letters", "0")
	s.expectScored(t, reviews)
}
