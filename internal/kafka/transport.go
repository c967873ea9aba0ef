package kafka

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"syscall"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/listoffsets"
	"github.com/segmentio/kafka-go/protocol/metadata"
	"github.com/segmentio/kafka-go/protocol/produce"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// mostTries is how often a request is sent when brokers hang up on it, or no longer lead its partitions.
const mostTries = 3

// transport is kafka-go's pool of connections, made to start afresh after any failure. That mends two things:
//
//   - kafka-go never renews a login. A broker that asks for that, as MSK does, hangs up on every old connection.
//   - kafka-go routes by a copy of the cluster's layout, and one setting is both how often it renews the copy and
//     how long it waits for it. A slow broker needs a long wait, so the copy can be out of date.
type transport struct{ pool *kafkago.Transport }

func newTransport(cluster Cluster, topic string) transport {
	return transport{&kafkago.Transport{
		ClientID:       clientID,
		MetadataTopics: []string{topic},
		MetadataTTL:    requestTimeout,
		DialTimeout:    requestTimeout,
		TLS:            cluster.TLS,
		SASL:           cluster.SASL,
	}}
}

// forget drops the connections and the layout. Requests that are under way go on.
func (t transport) forget() { t.pool.CloseIdleConnections() }

// layout returns the copy that requests are routed by. It waits for one if there is none yet.
func (t transport) layout(ctx context.Context, cluster net.Addr) (*metadata.Response, error) {
	response, err := t.pool.RoundTrip(ctx, cluster, &metadata.Request{})
	layout, _ := response.(*metadata.Response)
	return layout, err
}

// RoundTrip sends a request, and again if new connections may help.
func (t transport) RoundTrip(ctx context.Context, cluster net.Addr, request kafkago.Request) (kafkago.Response, error) {
	for try := 1; ; try++ {
		// Without a layout, kafka-go would report a dead broker or a wrong password as a missing topic.
		_, err := t.layout(ctx, cluster)
		var response kafkago.Response
		if err == nil {
			response, err = t.pool.RoundTrip(ctx, cluster, request)
		}
		if err == nil && !failsInPart(response) || errors.Is(err, context.Canceled) {
			return response, err
		}
		t.forget()
		// Sending uses up a request's records, so the writer has to try those again itself.
		if try == mostTries || err != nil && !hungUp(err) || request.ApiKey() == protocol.Produce {
			return response, err
		}
	}
}

func hungUp(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) ||
		errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE)
}

// failsInPart reports whether an answer has an error for a topic or a partition, as one from a former leader does.
func failsInPart(response kafkago.Response) (fails bool) {
	switch response := response.(type) {
	case *metadata.Response:
		for _, topic := range response.Topics {
			fails = fails || topic.ErrorCode != 0
		}
	case *listoffsets.Response:
		for _, topic := range response.Topics {
			for _, p := range topic.Partitions {
				fails = fails || p.ErrorCode != 0
			}
		}
	case *produce.Response:
		for _, topic := range response.Topics {
			for _, p := range topic.Partitions {
				fails = fails || p.ErrorCode != 0
			}
		}
	}
	return fails
}

// raw is part of a request that has an exchange of its own on one of kafka-go's connections,
// because kafka-go would leave out part of the answer.
type raw struct{ version int16 }

// Prepare is told the highest version of the request that both kafka-go and the broker know.
func (r *raw) Prepare(version int16) { r.version = version }

// Required makes kafka-go call RawExchange.
func (*raw) Required(map[protocol.ApiKey]int16) bool { return true }

// rawResponse is the answer to a raw request.
type rawResponse struct{ kmsg.Response }

func (r rawResponse) ApiKey() protocol.ApiKey { return protocol.ApiKey(r.Key()) } //nolint:revive // kafka-go's name.

// receive reads the next answer on a connection into response, whose version must be set.
func receive(conn io.Reader, response kmsg.Response) (protocol.Message, error) {
	var size uint32
	err := binary.Read(conn, binary.BigEndian, &size)
	var body []byte
	if err == nil {
		body = make([]byte, size)
		_, err = io.ReadFull(conn, body)
	}
	if err != nil {
		return nil, err
	}
	header := 4 // The correlation id, and in later versions an empty list of tags.
	if response.IsFlexible() {
		header++
	}
	return rawResponse{response}, response.ReadFrom(body[min(header, len(body)):])
}
