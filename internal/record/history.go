package record

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"time"

	"opine/schemas"
)

// statesRemembered is how many of a review's replaced states are known again. The first always is.
const statesRemembered = 32

// History is what a review's row remembers, to judge the next message by. It holds no text.
// Times are in milliseconds.
type History struct {
	// Rank takes the place of as_of in the row's [Row.Order].
	Rank int64 `json:"-"`
	// Key is the [KeyHash] of a review that came under a key and had no id.
	Key uint64 `json:"-"`

	// HeldAt is the latest time at which this state, or one that it replaced, is known to have been current.
	// Inherited is set where it is a replaced state's.
	HeldAt    int64 `json:"held,omitempty"`
	Inherited bool  `json:"inherited,omitempty"`
	// StatedAt is the latest of those times that was an as_of, an --exported-at or a delete's.
	StatedAt int64 `json:"stated,omitempty"`

	// Words are this state's, and File and Row those of its [Origin].
	Words uint32 `json:"words,omitempty"`
	File  uint32 `json:"file,omitempty"`
	Row   int    `json:"row,omitempty"`
	// Replaced has the Words of earlier states, and the File of each that a topic's message replaced.
	Replaced []uint32 `json:"replaced,omitempty"`

	// Source, Product, Day and the [Origin]'s Nth tell the review from another with its id. They outlast a delete.
	Source  string `json:"source,omitempty"`
	Product string `json:"product,omitempty"`
	Day     string `json:"day,omitempty"`
	Nth     int    `json:"nth,omitempty"`

	// Replied is set if the business has answered, and RepliedAt is when. They outlast a state that does not know.
	Replied   bool         `json:"replied,omitempty"`
	RepliedAt schemas.Time `json:"replied_at,omitzero"`

	// MovedTo is set on a deleted row that only says under which id the review is.
	MovedTo string `json:"moved_to,omitempty"`

	// Journalled is set if the row may owe something to an import. The journal then has all that led to it.
	Journalled bool `json:"journalled,omitempty"`
	// Void is set on a deleted row that takes the place of one whose import was undone. Its id is free.
	Void bool `json:"void,omitempty"`

	// Erased is all that is known of an erased review. It is kept with the erasure, and not in the row.
	Erased Likeness `json:"-"`
}

// Words is a hash of what a customer can edit: the title, the text as it was sent, and the rating. It is never 0.
func Words(r schemas.Review) uint32 {
	words := make([]byte, 0, len(r.Title)+len(r.Text)+32)
	for _, text := range []string{r.Title, r.Text} {
		for word := range strings.FieldsSeq(text) { // A spreadsheet changes spaces and line ends.
			words = append(append(words, word...), ' ')
		}
		words = append(words, '\n')
	}
	if r.Rating != nil {
		words = fmt.Append(words, *r.Rating)
	}
	return max(1, crc32.ChecksumIEEE(words))
}

// KeyHash stands for a record's key in a topic. It is 0 for none.
func KeyHash(topic, key string) uint64 {
	if key == "" {
		return 0
	}
	sum := sha256.Sum256([]byte(topic + "\n" + key))
	return max(1, binary.BigEndian.Uint64(sum[:]))
}

// IsMarker reports whether the row only says that its review is under another id.
func (r Row) IsMarker() bool { return r.History != nil && r.History.MovedTo != "" }

func (r Row) failed() bool { return r.Result.Status == schemas.Failed }

// withHistory gives a row of release 0.1.0 the history of a review's first state.
func (r Row) withHistory() Row {
	if r.History == nil {
		h := r.firstHistory()
		h.Rank = r.rank()
		r.History = &h
	}
	return r
}

// describe returns the part of a history that the row tells by itself.
func (r Row) describe() History {
	h := History{
		File: r.Origin.File, Row: r.Origin.Row, Source: r.Result.Source, Product: r.Result.Product,
	}
	if h.Source != "" {
		h.Nth = r.Origin.Nth
	}
	if r.Result.Deleted {
		return h
	}
	h.Words, h.Key = Words(r.Original()), KeyHash(r.ReviewKey().Topic, r.Origin.Key)
	h.Replied, h.RepliedAt = r.replied(), r.Result.RepliedAt
	if written, dated := r.writtenAt(); dated {
		h.Day = time.UnixMilli(written).UTC().Format(time.DateOnly)
	}
	return h
}

// firstHistory is for the first state of a review that is known.
func (r Row) firstHistory() History {
	h, t := r.describe(), r.stateTime()
	h.Rank, h.HeldAt = t.at, t.at
	if t.basis == stated {
		h.StatedAt = t.at
	}
	// Nothing says that this is an edit, so it is the review as it was written, however much later it was sent.
	// The millisecond keeps it ahead of an export in which the review was never edited.
	if written, dated := r.writtenAt(); dated && t.basis == sent && r.Columns == "" {
		h.HeldAt = min(t.at, max(written, earliest)+1)
	}
	return h
}

// historyAfter is for a row that replaces a state with the history before.
func (r Row) historyAfter(before History) History {
	h, t := r.describe(), r.stateTime()
	h.Rank, h.HeldAt = max(t.at, before.Rank), t.at
	if t.basis == stated {
		h.StatedAt = t.at
	}
	if t.basis == sent && h.Words == before.Words { // It was only sent again.
		h.HeldAt = before.HeldAt
	}
	if !r.rereads(before) || before.Inherited { // Otherwise the time before was this one, misread.
		h.Inherited = before.HeldAt > h.HeldAt
		h.HeldAt, h.StatedAt = max(h.HeldAt, before.HeldAt), max(h.StatedAt, before.StatedAt)
	}

	h.Replaced = slices.Clone(before.Replaced)
	if before.Words != h.Words {
		h.remember(before.Words)
	}
	if !r.Origin.fromFile() {
		h.remember(before.File)
	} else if !r.Result.Deleted {
		h.Key = before.Key // A tombstone with that key still ends the review.
	}
	if r.Result.Deleted || r.Origin.fromFile() && !r.Origin.Unlabelled {
		h.Source, h.Product = cmp.Or(h.Source, before.Source), cmp.Or(h.Product, before.Product)
		h.Day, h.Nth = cmp.Or(h.Day, before.Day), cmp.Or(h.Nth, before.Nth)
	}
	return h
}

func (h *History) remember(hash uint32) {
	if hash == 0 || slices.Contains(h.Replaced, hash) {
		return
	}
	if len(h.Replaced) == statesRemembered {
		h.Replaced = slices.Delete(h.Replaced, 1, 2)
	}
	h.Replaced = append(h.Replaced, hash)
}

// had reports whether the review has some words, or has had them.
func (h *History) had(words uint32) bool {
	return words != 0 && (words == h.Words || slices.Contains(h.Replaced, words))
}

// writtenAt returns the review's own time. One that only stands for the time of sending is none.
func (r Row) writtenAt() (millis int64, dated bool) {
	t := r.Result.Time
	if t.At.IsZero() || t.Precision == schemas.Undated || t.At.Equal(r.ReceivedAt) {
		return 0, false
	}
	return t.At.UnixMilli(), true
}
