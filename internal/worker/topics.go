package worker

import (
	"maps"
	"slices"

	"go.uber.org/zap"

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
	idsFrom := map[string]string{} // For each output topic, a live topic whose ids are its keys.
	for _, topic := range w.config.Topics {
		read := pipeline.Topic{Client: w.client(topic.Name), Mapping: topic.Mapping, BackfillOf: topic.BackfillOf}
		config.Topics = append(config.Topics, read)
		if topic.Output == "" {
			continue
		}
		if other, shared := idsFrom[topic.Output]; shared && other != topic.Live() {
			w.log.Warn("two topics share an output topic, so an id that both have is one key there",
				zap.Strings("topics", []string{other, topic.Live()}))
		}
		idsFrom[topic.Output] = topic.Live()
		config.OutputTopics[topic.Name] = w.client(topic.Output)
	}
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
