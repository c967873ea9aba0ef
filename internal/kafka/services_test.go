package kafka

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/segmentio/kafka-go/protocol"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/kversion"

	"opine/internal/record"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// standIn returns a cluster that a test can make behave like a service, and a client of its one topic.
func standIn(t *testing.T, options ...kfake.Opt) (*kfake.Cluster, *Client) {
	cluster, err := kfake.NewCluster(append(options, kfake.SeedTopics(1, "reviews"))...)
	check(t, err)
	t.Cleanup(cluster.Close)
	client := New(Cluster{Brokers: cluster.ListenAddrs()}, "reviews")
	t.Cleanup(client.Close)
	return cluster, client
}

// sendAndRead sends one more record, and expects the topic to hold that many.
func sendAndRead(t *testing.T, client *Client, want int) {
	t.Helper()
	check(t, client.Produce(t.Context(), []record.Record{{Value: []byte("a")}}))
	batches, err := client.First(t.Context(), 100)
	if err != nil || len(batches) != 1 || len(batches[0].Records) != want {
		t.Fatalf("got %+v, %v, want %d records", batches, err, want)
	}
}

func TestABrokerWithTheVersionsAndRefusalsOfEventHubsWorks(t *testing.T) {
	versions := kversion.Stable()
	for key, most := range map[kmsg.Key]int16{kmsg.Produce: 7, kmsg.Fetch: 6, kmsg.Metadata: 5} {
		versions.SetMaxKeyVersion(int16(key), most)
	}
	cluster, client := standIn(t, kfake.MaxVersions(versions))
	cluster.ControlKey(int16(kmsg.Produce), func(request kmsg.Request) (kmsg.Response, error, bool) {
		var batch kmsg.RecordBatch
		err := batch.ReadFrom(request.(*kmsg.ProduceRequest).Topics[0].Partitions[0].Records)
		if err != nil || protocol.Attributes(batch.Attributes).Compression() == 0 {
			return nil, nil, false
		}
		cluster.KeepControl()
		return &kmsg.ProduceResponse{Version: request.GetVersion(), Topics: []kmsg.ProduceResponseTopic{
			{Topic: "reviews", Partitions: []kmsg.ProduceResponseTopicPartition{{ErrorCode: 43}}},
		}}, nil, true
	})
	cluster.ControlKey(int16(kmsg.DescribeConfigs), func(request kmsg.Request) (kmsg.Response, error, bool) {
		return &kmsg.DescribeConfigsResponse{
			Version: request.GetVersion(), Resources: []kmsg.DescribeConfigsResponseResource{{ErrorCode: 42}},
		}, nil, true
	})
	if identity, err := client.Identity(
		t.Context(),
	); err != nil ||
		identity != (Identity{MayRead: true, MayWrite: true}) {
		t.Errorf("got %+v, %v", identity, err)
	}
	if _, err := client.Retention(t.Context()); !Withheld(err) {
		t.Errorf("the topic's settings gave %v", err)
	}
	sendAndRead(t, client, 1)
}

func TestABrokerThatTakesOverASecondToDescribeATopicWorks(t *testing.T) {
	cluster, client := standIn(t, kfake.NumBrokers(1))
	cluster.ControlKey(int16(kmsg.Metadata), func(kmsg.Request) (kmsg.Response, error, bool) {
		cluster.SleepControl(func() { time.Sleep(1100 * time.Millisecond) })
		return nil, nil, false
	})
	sendAndRead(t, client, 1)
}

func TestRequestsFollowALeaderThatHasMoved(t *testing.T) {
	cluster, client := standIn(t, kfake.NumBrokers(2))
	move := func() { check(t, cluster.MoveTopicPartition("reviews", 0, 1-cluster.LeaderFor("reviews", 0))) }
	sendAndRead(t, client, 1)
	move()
	sendAndRead(t, client, 2)
	move()
	if batches, err := client.First(t.Context(), 1); err != nil || len(batches) != 1 {
		t.Errorf("got %+v, %v", batches, err)
	}
}

func TestExtensionsGoToTheBrokerBesideTheToken(t *testing.T) {
	login := Login{
		Mechanism: "oauthbearer", TokenFile: filepath.Join(t.TempDir(), "token"),
		Extensions: []string{"logicalCluster=lkc-1", "identityPoolId=pool-2"},
	}
	check(t, os.WriteFile(login.TokenFile, []byte("t0ken\n"), 0o600))
	mechanism, err := login.SASL()
	check(t, err)
	const want = "n,,\x01auth=Bearer t0ken\x01logicalCluster=lkc-1\x01identityPoolId=pool-2\x01\x01"
	if _, sent, err := mechanism.Start(t.Context()); string(sent) != want {
		t.Errorf("sent %q, %v", sent, err)
	}
	for _, login.Extensions = range [][]string{{"pool"}, {"pool_id=1"}, {"auth=x"}, {"a="}, {"a=b\x01c=d"}} {
		if _, err := login.SASL(); err == nil || !strings.Contains(err.Error(), "--kafka-sasl-extensions") {
			t.Errorf("%q gave %v", login.Extensions, err)
		}
	}
	if _, err := (Login{Extensions: []string{"a=b"}}).SASL(); err == nil {
		t.Error("extensions were taken without OAuth")
	}
}
