package versions

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
)

// mappingHash identifies all that decides which reviews the topics give: their names, their mappings and
// --any-language. A replay stores it, and by it a later command knows whether it would read the topics alike.
// Databases hold the hashes of earlier releases, so the same settings must always give the same hash.
func (w Work) mappingHash() string {
	all := []any{w.Infer.AnyLanguage}
	for _, topic := range w.Pipeline.Topics {
		all = append(all, topic.Client.Topic(), topic.BackfillOf, topic.Mapping.Settings())
	}
	encoded, _ := json.Marshal(all) // It holds only strings and booleans.
	return fmt.Sprintf("%.8x", sha256.Sum256(encoded))
}
