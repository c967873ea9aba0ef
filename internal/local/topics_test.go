package local

import (
	"errors"
	"net"
	"testing"

	kafkago "github.com/segmentio/kafka-go"

	"opine/internal/kafka"
)

func TestAUsersOwnProducerGetsATopicThatOutlastsAKill(t *testing.T) {
	check := func(t *testing.T, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	for name, embedded := range map[string]bool{"Apache Kafka": false, "embedded": true} {
		t.Run(name, func(t *testing.T) {
			broker := Kafka{Dir: t.TempDir(), embedded: embedded}
			var listeners []net.Listener
			for _, port := range []*int{&broker.Port, &broker.ControllerPort} {
				listener, err := net.Listen("tcp", loopback(0))
				check(t, err)
				*port, listeners = listener.Addr().(*net.TCPAddr).Port, append(listeners, listener)
			}
			check(t, errors.Join(listeners[0].Close(), listeners[1].Close()))
			t.Cleanup(func() { broker.Kill() })
			check(t, broker.Start(t.Context()))

			client := kafka.New(kafka.Cluster{Brokers: []string{broker.Address()}}, "mine")
			defer client.Close()
			for range 2 {
				if _, err := client.Leaders(t.Context()); !errors.Is(err, kafka.ErrNoTopic) {
					t.Fatalf("looking for the topic gave %v", err)
				}
			}
			// Like Kafka's own producer, it asks for the topic until that is ready.
			transport := &kafkago.Transport{}
			defer transport.CloseIdleConnections()
			writer := kafkago.Writer{
				Addr: kafkago.TCP(broker.Address()), Transport: transport, Topic: "mine", BatchSize: 1,
				RequiredAcks: kafkago.RequireAll, AllowAutoTopicCreation: true,
			}
			defer writer.Close()
			send := func() error { return writer.WriteMessages(t.Context(), kafkago.Message{Value: []byte("kept")}) }
			for err, tries := send(), 0; err != nil; err, tries = send(), tries+1 {
				if tries == 1000 {
					t.Fatal(err)
				}
			}
			if embedded {
				broker.Kill()
				check(t, broker.Start(t.Context()))
			}
			batches, err := client.First(t.Context(), 1)
			check(t, err)
			retention, err := client.Retention(t.Context())
			if err != nil || retention.Age != 0 || len(batches) != 1 || string(batches[0].Records[0].Value) != "kept" {
				t.Errorf("got %+v under %+v: %v", batches, retention, err)
			}
		})
	}
}
