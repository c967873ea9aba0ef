package local

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	kafkago "github.com/segmentio/kafka-go"

	"opine/internal/native"
)

// clusterID is the same for every local broker, since none ever meets another.
const clusterID = "b3BpbmUtbG9jYWwta2Fma2"

//go:embed kafka.properties
var kafkaProperties string

// Kafka is one node, which is its own controller unless Properties say otherwise.
type Kafka struct {
	Dir                  string
	Port, ControllerPort int
	// Properties are lines that override the usual ones.
	Properties string
	*process
}

// Address is that of its plain listener.
func (k *Kafka) Address() string { return loopback(k.Port) }

// Start returns once it answers. After Stop or Kill it starts again, on the same data.
func (k *Kafka) Start(ctx context.Context) error {
	dir := k.Dir
	jars, err := native.Kafka.Find()
	if err != nil {
		return err
	}
	if _, err := exec.LookPath("java"); err != nil {
		return errors.New("the local Kafka needs Java 17 or later\nTry: apt install default-jre-headless, or brew install openjdk")
	}
	properties := strings.NewReplacer("$BROKER", k.Address(), "$CONTROLLER", loopback(k.ControllerPort)).Replace(kafkaProperties + k.Properties)
	if err := writeFile(filepath.Join(dir, "server.properties"), properties); err != nil {
		return err
	}
	java := func(args ...string) *exec.Cmd {
		cmd := exec.Command("java", append([]string{
			"-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Djava.net.preferIPv4Stack=true",
			"-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", "-cp", filepath.Join(jars, "*"),
		}, args...)...)
		cmd.Dir = dir
		return cmd
	}
	if _, err := os.Stat(filepath.Join(dir, "data", "meta.properties")); err != nil {
		output, err := java("kafka.tools.StorageTool", "format", "-t", clusterID, "-c", "server.properties").CombinedOutput()
		if err != nil {
			return fmt.Errorf("format Kafka's storage, which needs Java 17 or later: %w\n%s", err, output)
		}
	}
	if k.process, err = spawn("Kafka", filepath.Join(dir, "server.log"), java("kafka.Kafka", "server.properties")); err != nil {
		return err
	}
	return k.await(ctx, func(ctx context.Context) error {
		transport := &kafkago.Transport{}
		defer transport.CloseIdleConnections()
		client := kafkago.Client{Addr: kafkago.TCP(k.Address()), Transport: transport}
		metadata, err := client.Metadata(ctx, &kafkago.MetadataRequest{})
		if err == nil && len(metadata.Brokers) == 0 {
			err = errors.New("the broker has not joined its cluster")
		}
		return err
	})
}

// writeFile writes a private file, and makes its folder.
func writeFile(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o600)
}
