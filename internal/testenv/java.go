package testenv

import (
	"os/exec"
	"path/filepath"
	"testing"

	"opine/internal/native"
)

// ProduceFromJava writes to partition 0 with Kafka's own transactional producer. testdata/Produce.java lists the steps.
func ProduceFromJava(t testing.TB, brokers, topic string, steps ...string) {
	t.Helper()
	jars, err := native.Kafka.Find()
	Check(t, err)
	program := filepath.Join(Root(), "internal", "testenv", "testdata", "Produce.java")
	args := []string{
		"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", filepath.Join(jars, "*"), program, brokers, topic,
	}
	if output, err := exec.CommandContext(t.Context(), "java", append(args, steps...)...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
