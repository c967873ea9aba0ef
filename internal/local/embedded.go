package local

import (
	"context"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strconv"
	"syscall"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// embeddedData is the embedded broker's folder, within Kafka's.
const embeddedData = "embedded"

// embeddedCommand returns the child that is the embedded broker.
func (k *Kafka) embeddedCommand() (*exec.Cmd, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(program, brokerCommand, strconv.Itoa(k.Port), k.rack)
	cmd.Dir = k.Dir
	return cmd, os.MkdirAll(k.Dir, 0o700)
}

// serveBroker speaks Kafka's protocol on a loopback port until SIGTERM.
func serveBroker(port, rack string) error {
	number, err := strconv.Atoi(port)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	broker, err := kfake.NewCluster(
		kfake.Ports(number), kfake.ClusterID(clusterID), kfake.DataDir(embeddedData), kfake.DefaultNumPartitions(1),
		// With one copy of each record, a power cut could otherwise leave a topic shorter than its checkpoints.
		kfake.SyncWrites(),
		kfake.BrokerConfigs(map[string]string{"broker.rack": rack}),
		kfake.WithLogger(kfake.BasicLogger(os.Stderr, kfake.LogLevelWarn)),
	)
	if err != nil {
		return err
	}
	defer broker.Close()
	broker.ControlKey(int16(kmsg.CreateTopics), keepForEver)
	createTopicsOnUse(broker)
	<-ctx.Done()
	return nil
}

// keepForEver gives new topics no limit of age, so that a user's reviews can be scored again, and
// leaves the request to the broker. With a broker-wide setting, topics would still report seven days.
func keepForEver(request kmsg.Request) (kmsg.Response, error, bool) { //nolint:revive // The order is kfake's.
	const retention = "retention.ms"
	topics := request.(*kmsg.CreateTopicsRequest).Topics
	for i, topic := range topics {
		if !slices.ContainsFunc(topic.Configs, func(c kmsg.CreateTopicsRequestTopicConfig) bool {
			return c.Name == retention
		}) {
			topics[i].Configs = append(topics[i].Configs,
				kmsg.CreateTopicsRequestTopicConfig{Name: retention, Value: new("-1")})
		}
	}
	return nil, nil, false
}
