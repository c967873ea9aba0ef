package consumer

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kfake"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"opine/internal/kafka"
	"opine/internal/local"
	"opine/internal/record"
	"opine/internal/testenv"
)

func admin(t *testing.T) *kafkago.Client {
	transport := &kafkago.Transport{}
	t.Cleanup(transport.CloseIdleConnections)
	return &kafkago.Client{Addr: kafkago.TCP(servers.Brokers), Transport: transport}
}

func produce(t *testing.T, client *kafka.Client, key, value string) {
	t.Helper()
	testenv.Check(t, client.Produce(t.Context(), []record.Record{{Key: []byte(key), Value: []byte(value)}}))
}

// runStoring runs a member that stores whatever comes, and returns what it logs and what it ends with.
func runStoring(t *testing.T, config Config, clients ...*kafka.Client) (*Consumer, *observer.ObservedLogs, chan error) {
	core, logs := observer.New(zap.InfoLevel)
	c, out, done := New(config, clients, zap.New(core)), make(chan record.Batch), make(chan error, 1)
	go func() { done <- c.Run(t.Context(), out) }()
	go func() {
		for batch := range out {
			if config.Ledger.Advance(context.WithoutCancel(t.Context()), []record.Batch{batch}) == nil {
				c.Ack(batch)
			}
		}
	}()
	return c, logs, done
}

func newConfig(t *testing.T) Config {
	db, version := servers.Migrated(t)
	return Config{Group: testenv.Name(), Ledger: db.Ledger(version.ID)}
}

func awaitStored(t *testing.T, config Config, want int64) {
	t.Helper()
	testenv.Eventually(t, fmt.Sprint(want, " records are stored"), func() bool {
		checkpoints, err := config.Ledger.Checkpoints(t.Context())
		stored := int64(0)
		for _, checkpoint := range checkpoints {
			stored += checkpoint.Next
		}
		return err == nil && stored == want
	})
}

func awaitShares(t *testing.T, total int, members ...*Consumer) {
	t.Helper()
	testenv.Eventually(t, fmt.Sprint(total, " partitions are shared out"), func() bool {
		n := 0
		for _, m := range members {
			partitions, joined := m.Partitions()
			if n += len(partitions); !joined {
				return false
			}
		}
		return n == total
	})
}

func createAgain(t *testing.T, client *kafka.Client, partitions int) {
	t.Helper()
	testenv.Check(t, client.DeleteTopic(t.Context()))
	testenv.Eventually(t, "the topic is gone", func() bool {
		_, err := client.Leaders(t.Context())
		return errors.Is(err, kafka.ErrNoTopic)
	})
	testenv.Check(t, client.EnsureTopic(t.Context(), partitions))
}

func TestATopicThatIsCreatedAgainBeforeItsFirstCheckpointStopsTheMember(t *testing.T) {
	t.Parallel()
	client := servers.Topic(t, 1)
	produce(t, client, "a", "old")
	m := start(t, client, nil)
	m.store(t, <-m.out) // It opens the partition.
	<-m.out
	createAgain(t, client, 1)
	produce(t, client, "b", "at the offset of the old one")
	produce(t, client, "c", "after it")
	select {
	case err := <-m.done:
		if err == nil || !strings.Contains(err.Error(), "deleted and created again") {
			t.Errorf("got %v", err)
		}
	case batch, open := <-m.out:
		if open {
			t.Errorf("it went on with %q", values(batch.Records))
		}
	}
}

func TestEveryMemberStopsOnATopicThatIsCreatedAgainAndNoneCreatesIt(t *testing.T) {
	t.Parallel()
	config, client := newConfig(t), servers.Topic(t, 1)
	produce(t, client, "a", "a")
	first, firstLogs, firstDone := runStoring(t, config, client)
	second, secondLogs, secondDone := runStoring(t, config, servers.Client(t, client.Topic()))
	awaitStored(t, config, 1)
	awaitShares(t, 1, first, second) // So one of them has no partition.

	awaitMissing := func(logs *observer.ObservedLogs, message string) {
		testenv.Eventually(t, "a member says "+message+", since the topic is missing", func() bool {
			return strings.Contains(fmt.Sprint(logs.FilterMessage(message).AllUntimed()), kafka.ErrNoTopic.Error())
		})
	}
	testenv.Check(t, client.DeleteTopic(t.Context()))
	awaitMissing(firstLogs, "cannot fetch from Kafka")
	awaitMissing(secondLogs, "cannot fetch from Kafka")
	_, lateLogs, lateDone := runStoring(t, config, servers.Client(t, client.Topic()))
	awaitMissing(lateLogs, "cannot join the consumer group")
	if _, err := client.Leaders(t.Context()); !errors.Is(err, kafka.ErrNoTopic) {
		t.Fatalf("the deleted topic gives %v", err)
	}

	testenv.Check(t, client.EnsureTopic(t.Context(), 1))
	for _, done := range []chan error{firstDone, secondDone, lateDone} {
		if err := <-done; err == nil || !strings.Contains(err.Error(), "deleted and created again") {
			t.Errorf("got %v", err)
		}
	}
}

func TestNewPartitionsAreSharedOutAlsoInPlaceOfAnEmptyTopic(t *testing.T) {
	t.Parallel()
	config, client := newConfig(t), servers.Topic(t, 1)
	first, _, _ := runStoring(t, config, servers.Client(t, client.Topic()))
	second, _, _ := runStoring(t, config, servers.Client(t, client.Topic()))
	awaitShares(t, 1, first, second)
	_, err := admin(t).CreatePartitions(t.Context(), &kafkago.CreatePartitionsRequest{
		Topics: []kafkago.TopicPartitionsConfig{{Name: client.Topic(), Count: 3}},
	})
	testenv.Check(t, err)
	awaitShares(t, 3, first, second)

	createAgain(t, client, 2)
	awaitShares(t, 2, first, second)
	produce(t, client, "a", "a")
	awaitStored(t, config, 1)
}

func TestATopicWithLogAppendTimeGivesTheBrokersTime(t *testing.T) {
	t.Parallel()
	client, broker := servers.Client(t, testenv.Name()), admin(t)
	_, err := broker.CreateTopics(t.Context(), &kafkago.CreateTopicsRequest{Topics: []kafkago.TopicConfig{{
		Topic: client.Topic(), NumPartitions: 1, ReplicationFactor: 1,
		ConfigEntries: []kafkago.ConfigEntry{{ConfigName: "message.timestamp.type", ConfigValue: "LogAppendTime"}},
	}}})
	testenv.Check(t, err)
	testenv.Check(t, client.EnsureTopic(t.Context(), 1))
	var want []time.Time
	for codec := range kafkago.Zstd + 1 {
		response, err := broker.Produce(t.Context(), &kafkago.ProduceRequest{
			Topic:        client.Topic(),
			RequiredAcks: kafkago.RequireAll,
			Compression:  codec,
			Records: kafkago.NewRecordReader(
				kafkago.Record{Time: time.Unix(1e9, 0)},
				kafkago.Record{Time: time.Unix(4e9, 0)},
			),
		})
		testenv.Check(t, err)
		testenv.Check(t, response.Error)
		want = append(want, response.LogAppendTime, response.LogAppendTime)
	}
	got := start(t, client, nil).readToEnd(t)
	for i, at := range want {
		if r := got[i]; !r.Time.Equal(at) || r.Watermark != at.UnixMilli() {
			t.Errorf("offset %d has %s and the watermark %d, want %s", i, r.Time, r.Watermark, at)
		}
	}
}

// The broker is the embedded one, because it compacts when it is told to.
func TestStoredRowsAreScannedOnlyWhereCompactionHasRemovedRecords(t *testing.T) {
	t.Parallel()
	broker, err := kfake.NewCluster(kfake.NumBrokers(1))
	testenv.Check(t, err)
	t.Cleanup(broker.Close)
	testenv.Check(t, broker.CreateTopic("t", 1, map[string]string{"cleanup.policy": "compact"}))
	client := kafka.New(kafka.Cluster{Brokers: broker.ListenAddrs()}, "t")
	t.Cleanup(client.Close)
	for _, key := range []string{"edited", "edited", "last"} {
		produce(t, client, key, key)
	}
	// A crash left this row of the first record without a checkpoint. Only a scan can find its watermark.
	const future = 7_000_000_000_000
	lastWatermark := func() int64 {
		db, version := servers.Migrated(t)
		testenv.Check(t, db.Exec(t.Context(), "INSERT INTO review_rows (version, topic, id, kafka_topic, watermark) "+
			"VALUES (?, 't', 'edited', 't', ?)", version.ID, future))
		c := New(Config{Group: testenv.Name(), Ledger: db.Ledger(version.ID)}, []*kafka.Client{client}, zap.NewNop())
		m := member{c, make(chan record.Batch), make(chan error, 1), new([]record.Incident)}
		go func() { m.done <- m.Run(t.Context(), m.out) }()
		records := m.readToEnd(t)
		return records[len(records)-1].Watermark
	}
	if lastWatermark() == future {
		t.Error("the rows were scanned, though no record was missing")
	}
	broker.Compact()
	if got := lastWatermark(); got != future {
		t.Errorf("after compaction the watermark is %d", got)
	}
}

func TestAMemberRidesOutABrokerThatEndsSessionsWhichAreNotRenewed(t *testing.T) {
	t.Parallel()
	var listeners [3]net.Listener
	for i := range listeners {
		var err error
		listeners[i], err = net.Listen("tcp", "127.0.0.1:0")
		testenv.Check(t, err)
	}
	port := func(i int) int {
		defer listeners[i].Close()
		return listeners[i].Addr().(*net.TCPAddr).Port
	}
	secured := fmt.Sprint("127.0.0.1:", port(0))
	broker := local.Kafka{Dir: t.TempDir(), Port: port(1), ControllerPort: port(2), Properties: fmt.Sprintf(`
listeners=PLAINTEXT://$BROKER,CONTROLLER://$CONTROLLER,LOGIN://%[1]s
advertised.listeners=PLAINTEXT://$BROKER,LOGIN://%[1]s
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,LOGIN:SASL_PLAINTEXT
sasl.enabled.mechanisms=OAUTHBEARER
listener.name.login.oauthbearer.sasl.jaas.config=org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule \
  required unsecuredLoginStringClaim_sub="broker";
connections.max.reauth.ms=3000
`, secured)}
	t.Cleanup(func() { broker.Kill() })
	testenv.Check(t, broker.Start(t.Context()))

	// Kafka's built-in validator takes a token without a signature.
	encode, tokenFile := base64.RawURLEncoding.EncodeToString, filepath.Join(t.TempDir(), "token")
	claims := fmt.Appendf(nil, `{"sub":"worker","exp":%d}`, time.Now().Add(time.Hour).Unix())
	testenv.Check(t, os.WriteFile(tokenFile, []byte(encode([]byte(`{"alg":"none"}`))+"."+encode(claims)+"."), 0o600))
	login, err := kafka.Login{
		Mechanism: "oauthbearer", TokenFile: tokenFile,
		Extensions: []string{"logicalCluster=lkc-1", "identityPoolId=pool-2"},
	}.SASL()
	testenv.Check(t, err)
	client := kafka.New(kafka.Cluster{Brokers: []string{secured}, SASL: login}, "t")
	t.Cleanup(client.Close)
	testenv.Check(t, client.EnsureTopic(t.Context(), 3))

	config, sent := newConfig(t), int64(0)
	_, logs, done := runStoring(t, config, client)
	testenv.Eventually(t, "three sessions have ended", func() bool {
		produce(t, client, fmt.Sprint(sent), "a")
		sent++
		_, err := client.Extents(t.Context())
		testenv.Check(t, err)
		return logs.FilterMessage("joined the consumer group").Len() > 3 || len(done) > 0
	})
	if len(done) > 0 {
		t.Fatal(<-done)
	}
	awaitStored(t, config, sent)
	if failures := logs.FilterMessage("cannot fetch from Kafka"); failures.Len() > 0 {
		t.Errorf("fetching noticed: %v", failures.AllUntimed())
	}
}
