package source

import (
	"cmp"
	"fmt"

	"opine/internal/record"
	"opine/schemas"
)

// Mapping says how a topic's records become reviews.
type Mapping struct {
	// IDFromKey takes the key as the id of a message that has none. It is off by default,
	// because a topic keyed by product would then keep one review of each.
	IDFromKey bool
}

// Read returns the review that a record holds, with its id and time filled in.
// With an error, the message still has its id if that is known.
func (mapping Mapping) Read(r record.Record) (m Message, err error) {
	if r.Value == nil {
		m.Deleted = true
	} else {
		m, err = Parse(r.Value)
	}
	switch {
	case m.ID != "":
	case m.Deleted || mapping.IDFromKey && len(r.Key) > 0:
		keyErr := checkID(string(r.Key))
		if err = cmp.Or(err, keyErr); keyErr == nil {
			m.ID = string(r.Key)
		}
	case err == nil:
		m.ID = fmt.Sprintf("%s@%d", r.Partition, r.Offset)
	}
	if m.Time.Precision == "" {
		m.Time = schemas.Time{At: r.Time, Precision: schemas.Instant}
	}
	return m, err
}
