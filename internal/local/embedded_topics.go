package local

import (
	"regexp"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// topicName is what Apache Kafka allows, less the names that start with a dot.
var topicName = regexp.MustCompile(`^[\w-][\w.-]{0,248}$`)

// createTopicsOnUse makes the embedded broker create a topic that a producer asks for, as Apache Kafka does.
// kfake's own option for that would lose the topic in a kill, and give it a limit of age.
func createTopicsOnUse(broker *kfake.Cluster) {
	broker.ControlKey(int16(kmsg.Metadata), func(request kmsg.Request) (kmsg.Response, error, bool) {
		asked := request.(*kmsg.MetadataRequest)
		if !asked.AllowAutoTopicCreation && asked.Version >= 4 { // Earlier versions always ask for it.
			return nil, nil, false
		}
		broker.SleepControl(func() {
			for _, topic := range asked.Topics {
				if topic.Topic != nil && topicName.MatchString(*topic.Topic) {
					// It fails if the topic exists. After any other failure, the answer says that it is missing.
					_ = broker.CreateTopic(*topic.Topic, 1, map[string]string{"retention.ms": "-1"})
				}
			}
		})
		return nil, nil, false
	})
}
