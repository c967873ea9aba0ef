package worker

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"opine/internal/kafka"
	"opine/internal/pipeline"
)

// addClients gives the pipeline a client for each topic that it reads or writes.
func (w *Worker) addClients() {
	config := &w.config.Pipeline
	config.Topics, config.OutputTopics = nil, map[string]*kafka.Client{}
	if w.config.DeadLetterTopic != "" {
		config.DeadLetterTopic = w.client(w.config.DeadLetterTopic)
	}
	for _, topic := range w.config.Topics {
		read := pipeline.Topic{Client: w.client(topic.Name), Mapping: topic.Mapping, BackfillOf: topic.BackfillOf}
		config.Topics = append(config.Topics, read)
		if topic.Output == "" {
			continue
		}
		config.OutputTopics[topic.Name] = w.client(topic.Output)
	}
}

// refuseCompactedSharing fails if topics with ids of their own write to one compacted topic. Of an id that both
// have, Kafka would keep only one result.
func (w *Worker) refuseCompactedSharing(ctx context.Context) error {
	idsFrom := map[string]string{} // For each output topic, a live topic whose ids are its keys.
	for _, topic := range w.config.Topics {
		other, shared := idsFrom[topic.Output]
		idsFrom[topic.Output] = topic.Live()
		if topic.Output == "" || !shared || other == topic.Live() {
			continue
		}
		retention, err := w.client(topic.Output).Retention(ctx)
		if err != nil {
			return fmt.Errorf("topics share an output topic, which must not be compacted: %w", err)
		}
		if retention.Compacted {
			return fmt.Errorf("topics %s and %s share the compacted output topic %s, "+
				"which would lose a result for each id that both have\n"+
				"Try: give each an output-topic of its own, in the config file", other, topic.Live(), topic.Output)
		}
	}
	return nil
}

// client returns the worker's one client for a topic.
func (w *Worker) client(topic string) *kafka.Client {
	if w.clients[topic] == nil {
		w.clients[topic] = kafka.New(w.config.Cluster, topic)
	}
	return w.clients[topic]
}

func (w *Worker) topicNames() (names []string) {
	for _, topic := range w.config.Topics {
		names = append(names, topic.Name)
	}
	return names
}

// Clients returns those of the topics that the worker reads, and of those that it writes to.
func (w *Worker) Clients() (read, written []*kafka.Client) {
	writes := map[string]bool{w.config.DeadLetterTopic: true}
	for _, topic := range w.config.Topics {
		read = append(read, w.client(topic.Name))
		writes[topic.Output] = true
	}
	delete(writes, "")
	for _, name := range slices.Sorted(maps.Keys(writes)) {
		written = append(written, w.client(name))
	}
	return read, written
}
