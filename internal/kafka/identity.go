package kafka

import (
	"context"
	"crypto/tls"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"sync"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kmsg"
)

const (
	// metadataVersion is the first whose answer has a topic's id. kafka-go stops at 8.
	metadataVersion = 10
	// olderMetadataVersion is the first whose answer has the permissions.
	olderMetadataVersion = 8
)

// Identity tells a topic from another of the same name, and says what the login may do with it.
type Identity struct {
	// ID is as Kafka's tools print it. Brokers before 2.8 give none.
	ID                string
	MayRead, MayWrite bool
}

// Identity asks a broker about the topic.
func (c *Client) Identity(ctx context.Context) (Identity, error) {
	request := &kmsg.MetadataRequest{
		Topics: []kmsg.MetadataRequestTopic{{Topic: &c.topic}}, IncludeTopicAuthorizedOperations: true,
	}
	response, err := c.direct.ask(ctx, c.cluster, request)
	if err == nil && len(response.Topics) != 1 {
		err = ErrNoTopic
	} else if err == nil && response.Topics[0].ErrorCode != 0 {
		err = kafkago.Error(response.Topics[0].ErrorCode)
		if errors.Is(err, kafkago.UnknownTopicOrPartition) {
			err = ErrNoTopic
		}
	}
	if err != nil {
		return Identity{}, fmt.Errorf("look up the id of topic %s: %w", c.topic, c.cluster.advise(err))
	}
	topic := response.Topics[0]
	may := func(operation kmsg.ACLOperation) bool { // A broker that does not say gives a negative number.
		return topic.AuthorizedOperations < 0 || topic.AuthorizedOperations&(1<<operation) != 0
	}
	identity := Identity{MayRead: may(kmsg.ACLOperationRead), MayWrite: may(kmsg.ACLOperationWrite)}
	if topic.TopicID != [16]byte{} {
		identity.ID = base64.RawURLEncoding.EncodeToString(topic.TopicID[:])
	}
	return identity, nil
}

// Replaced is the error for a topic that is not the one that was read under its name.
func Replaced(topic, was, is string) error {
	return fmt.Errorf("topic %s was deleted and created again: its id was %s and is %s, "+
		"so the checkpoints do not hold\n"+
		"Try: a topic of another name, or another database in --clickhouse. "+
		"If it is a copy with the same offsets, opine run --accept-topic-id=%s",
		topic, was, is, is)
}

// directConn is a connection that kafka-go has logged in on, for a request that it cannot make.
type directConn struct {
	mutex   sync.Mutex
	conn    net.Conn
	version int16
}

func (d *directConn) close() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.drop()
}

func (d *directConn) drop() {
	if d.conn != nil {
		_ = d.conn.Close() // Nothing is waiting to be sent.
		d.conn = nil
	}
}

// ask tries the connection that it kept, which a broker may have closed since, and then each broker.
func (d *directConn) ask(
	ctx context.Context, cluster Cluster, request *kmsg.MetadataRequest,
) (response *kmsg.MetadataResponse, err error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.conn != nil {
		if response, err = d.roundTrip(ctx, request); err == nil {
			return response, nil
		}
	}
	for _, broker := range cluster.Brokers {
		d.drop()
		if err = d.dial(ctx, cluster, broker); err == nil {
			if response, err = d.roundTrip(ctx, request); err == nil {
				return response, nil
			}
		}
	}
	d.drop()
	return nil, err
}

func (d *directConn) dial(ctx context.Context, cluster Cluster, broker string) error {
	dialer := kafkago.Dialer{ClientID: clientID, Timeout: requestTimeout, SASLMechanism: cluster.SASL}
	dialer.DialFunc = func(ctx context.Context, network, address string) (_ net.Conn, err error) {
		dial := new(net.Dialer).DialContext
		if cluster.TLS != nil {
			dial = (&tls.Dialer{Config: cluster.TLS}).DialContext
		}
		d.conn, err = dial(ctx, network, address)
		return d.conn, err
	}
	conn, err := dialer.DialContext(ctx, "tcp", broker)
	if err == nil {
		err = conn.SetDeadline(time.Now().Add(requestTimeout))
	}
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	versions, err := conn.ApiVersions()
	d.version = olderMetadataVersion
	if slices.ContainsFunc(versions, func(v kafkago.ApiVersion) bool {
		return v.ApiKey == int16(kmsg.Metadata) && v.MaxVersion >= metadataVersion
	}) {
		d.version = metadataVersion
	}
	return err
}

func (d *directConn) roundTrip(ctx context.Context, request *kmsg.MetadataRequest) (*kmsg.MetadataResponse, error) {
	conn := d.conn
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	request.Version = d.version
	if err := conn.SetDeadline(time.Now().Add(requestTimeout)); err != nil {
		return nil, err
	}
	if _, err := conn.Write(kmsg.NewRequestFormatter(kmsg.FormatterClientID(clientID)).
		AppendRequest(nil, request, 0)); err != nil {
		return nil, err
	}
	var size uint32
	if err := binary.Read(conn, binary.BigEndian, &size); err != nil {
		return nil, err
	}
	header := 4 // The correlation id, and from version 9 an empty list of tags.
	if request.IsFlexible() {
		header++
	}
	body, err := io.ReadAll(io.LimitReader(conn, int64(size)))
	if err != nil {
		return nil, err
	}
	response := &kmsg.MetadataResponse{Version: d.version}
	return response, response.ReadFrom(body[min(header, len(body)):])
}
