package record

import (
	"bytes"
	"slices"
)

// rubout is ASCII's DEL. Erasing writes it over a record in opine's own Kafka.
const rubout = "\x7f"

// RubOut overwrites the bytes of the record's key, value and header values where they lie.
func (r Record) RubOut() {
	for _, part := range r.contents() {
		for i := range part {
			part[i] = rubout[0]
		}
	}
}

// RubbedOut reports whether the record was erased, and so only keeps its offset.
func (r Record) RubbedOut() bool {
	isText := func(part []byte) bool { return len(bytes.TrimLeft(part, rubout)) > 0 }
	if isText(r.Value) {
		return false
	}
	parts := r.contents()
	return !slices.ContainsFunc(parts, isText) && slices.ContainsFunc(parts, func(p []byte) bool { return len(p) > 0 })
}

func (r Record) contents() [][]byte {
	parts := [][]byte{r.Key, r.Value}
	for _, h := range r.Headers {
		parts = append(parts, h.Value)
	}
	return parts
}
