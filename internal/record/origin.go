package record

import "regexp"

// OriginHeader is the Kafka header in which `opine publish` sends an [Origin], as JSON.
const OriginHeader = "opine-origin"

// IDKind says how far an id can be trusted to name only one review.
type IDKind string

const (
	// UniqueID names one review: it is a topic's own, or a hash of a review's link or content.
	UniqueID IDKind = ""
	// FileID is a file's own. Another site's file may give it to another review.
	FileID IDKind = "file"
	// ShortID is a FileID such as 1001, which many systems give out, in a file where an edit moves no date.
	ShortID IDKind = "short"
	// AuthorID is a hash of a product, an author and a time, and then a number, as in f46e…-1.
	// A namesake on another site has it too.
	AuthorID IDKind = "author"
)

var shortID = regexp.MustCompile(`^(.{1,7}|([A-Z]?[a-z]*|[A-Z]+)[-_# ]?0*\d{1,7})$`)

// IsShortID reports whether many systems give an id out, such as 1001 or REV-000123, unlike a UUID or a store's id.
func IsShortID(id string) bool { return shortID.MatchString(id) }

// Origin is what is known of a message beside its fields. The zero value is a topic's message with an id.
// Times are in milliseconds.
type Origin struct {
	// Import is nil for a topic's own message, and for one that release 0.1.0 published.
	Import *Import `json:"import,omitempty"`

	// File is a hash of the file that the message came from, and Row its number there. Both are 0 for a topic's.
	File uint32 `json:"file,omitempty"`
	Row  int    `json:"row,omitempty"`
	// Newest is the file's latest time of writing. The file was exported then or later.
	Newest int64 `json:"newest,omitempty"`
	// ExportedAt is when the user says that it was.
	ExportedAt int64 `json:"exported_at,omitempty"`
	// Unlabelled is set where the user asked for no source or no product, so that the stored ones do not stay.
	Unlabelled bool `json:"unlabelled,omitempty"`

	IDKind IDKind `json:"id_kind,omitempty"`
	// Nth is the number that an AuthorID would end in if the file held only this review's source.
	Nth int `json:"nth,omitempty"`
	// Aliases are the ids that the review has when it is read otherwise, as without --source.
	Aliases []string `json:"aliases,omitempty"`
	// FormerID is the alias that release 0.1.0 misread this very id as, such as 1.2345678E7 for 12345678.
	FormerID string `json:"former_id,omitempty"`
	// Misread has what release 0.1.0 may have made of the same row, where that is something else.
	Misread []Reading `json:"misread,omitempty"`

	// Key is the record's key, for a message without an id. A delete with that key ends the review.
	Key string `json:"-"`
	// EndsKey is set on a message that ends the reviews which came under its Key before it.
	// With OnlyWords, it ends only those with the same [Words].
	EndsKey   bool   `json:"-"`
	OnlyWords uint32 `json:"-"`
}

// ImportID is empty for a message that belongs to no import.
func (o Origin) ImportID() string {
	if o.Import == nil {
		return ""
	}
	return o.Import.ID
}

func (o Origin) fromFile() bool { return o.File != 0 }
