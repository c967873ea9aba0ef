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

	"opine/internal/kafka/disk"
	"opine/internal/native"
)

// clusterID is the same for every local broker, since none ever meets another.
const clusterID = "b3BpbmUtbG9jYWwta2Fma2"

// apacheMetadata is the file that Apache Kafka leaves in a folder that it has formatted.
const apacheMetadata = "data/meta.properties"

//go:embed kafka.properties
var kafkaProperties string

// Kafka is one node, which is its own controller unless Properties say otherwise.
type Kafka struct {
	Dir                  string
	Port, ControllerPort int
	// Properties are lines that override the usual ones.
	Properties string
	embedded   bool
	rack       string
	*process
}

// Address is that of its plain listener.
func (k *Kafka) Address() string { return loopback(k.Port) }

// allowErasing makes the broker say where its files are, so that opine erase can reach them.
// It also completes an erase that was interrupted in them, so call it before Start.
func (k *Kafka) allowErasing(ctx context.Context) error {
	folder := disk.Folder(filepath.Join(k.Dir, filepath.Dir(apacheMetadata)))
	if k.embedded {
		folder = disk.Folder(filepath.Join(k.Dir, embeddedData))
	}
	k.rack = folder.Rack()
	k.Properties += "broker.rack=" + k.rack + "\n"
	return folder.Recover(ctx)
}

// Start returns once it answers. After Stop or Kill it starts again, on the same data.
func (k *Kafka) Start(ctx context.Context) error {
	command := k.apacheCommand
	if k.embedded {
		command = k.embeddedCommand
	}
	cmd, err := command()
	if err != nil {
		return err
	}
	if k.process, err = spawn("Kafka", filepath.Join(k.Dir, "server.log"), cmd); err != nil {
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

// apacheCommand formats the storage if need be, and returns the child that is Apache Kafka.
func (k *Kafka) apacheCommand() (*exec.Cmd, error) {
	jars, err := native.Kafka.Find()
	if err != nil {
		return nil, err
	}
	properties := strings.NewReplacer("$BROKER", k.Address(), "$CONTROLLER", loopback(k.ControllerPort)).
		Replace(kafkaProperties + k.Properties)
	if err := writeFile(filepath.Join(k.Dir, "server.properties"), properties); err != nil {
		return nil, err
	}
	java := func(args ...string) *exec.Cmd {
		cmd := exec.Command("java", append([]string{
			"-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Djava.net.preferIPv4Stack=true",
			"-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", "-cp", filepath.Join(jars, "*"),
		}, args...)...)
		cmd.Dir = k.Dir
		return cmd
	}
	if madeBy(k.Dir) != Apache {
		output, err := java("kafka.tools.StorageTool", "format", "-t", clusterID, "-c", "server.properties").
			CombinedOutput()
		if err != nil {
			return nil, fmt.Errorf("format Kafka's storage, which needs Java 17 or later: %w\n%s", err, output)
		}
	}
	return java("kafka.Kafka", "server.properties"), nil
}

// writeFile writes a private file, and makes its folder.
func writeFile(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o600)
}
