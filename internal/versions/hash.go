package versions

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"opine/internal/pipeline"
)

// mappingHash identifies all that decides which reviews the topics give: their names, their mappings and
// --any-language. A replay stores it, and by it a later command knows whether it is the same replay.
// Databases hold the hashes of earlier releases, so the same settings must always give the same hash.
func (w Work) mappingHash() string { return hashOf(w.Infer.AnyLanguage, w.Pipeline.Topics) }

func hashOf(anyLanguage bool, topics []pipeline.Topic) string {
	all := []any{anyLanguage}
	for _, topic := range topics {
		all = append(all, topic.Client.Topic(), topic.BackfillOf, topic.Mapping.Settings())
	}
	encoded, _ := json.Marshal(all) // It holds only strings and booleans.
	return fmt.Sprintf("%.8x", sha256.Sum256(encoded))
}

// contradicts reports whether a replay's hash shows that it had other settings than these. Topics may have been
// added since, so any selection of them may match. A hash shows nothing to a process that lacks one of the topics
// that the version has read, nor to one with too many to try.
func (w Work) contradicts(hash string, read []string) bool {
	const mostTopics = 12
	topics := w.Pipeline.Topics
	lacks := func(name string) bool {
		return !slices.ContainsFunc(topics, func(t pipeline.Topic) bool { return t.Client.Topic() == name })
	}
	if hash == "" || hash == w.mappingHash() || len(topics) > mostTopics || slices.ContainsFunc(read, lacks) {
		return false
	}
	for bits := 1; bits < 1<<len(topics); bits++ {
		var selected []pipeline.Topic
		for i, topic := range topics {
			if bits>>i&1 == 1 {
				selected = append(selected, topic)
			}
		}
		if hashOf(w.Infer.AnyLanguage, selected) == hash {
			return false
		}
	}
	return true
}
