package store

import (
	"reflect"
	"strings"
	"time"

	"opine/internal/record"
	"opine/schemas"
)

// rowColumns is a row of review_rows, as it is both written and read. To store something new, add its
// column in a migration, a field here, and a line to each of encode and decode.
type rowColumns struct {
	Version string `ch:"version"`
	Topic   string `ch:"topic"`
	ID      string `ch:"id"`

	KafkaTopic     string     `ch:"kafka_topic"`
	KafkaPartition int32      `ch:"kafka_partition"`
	KafkaOffset    int64      `ch:"kafka_offset"`
	Watermark      int64      `ch:"watermark"`
	ReceivedAt     time.Time  `ch:"received_at"`
	AsOf           *time.Time `ch:"as_of"`
	Deleted        bool       `ch:"deleted"`
	Erased         bool       `ch:"erased"`
	History        string     `ch:"history"`
	KeyHash        uint64     `ch:"key_hash"`
	Generation     uint32     `ch:"generation"`

	Product       string            `ch:"product"`
	Source        string            `ch:"source"`
	Rating        *float64          `ch:"rating"`
	RatingMax     float64           `ch:"rating_max"`
	Time          *time.Time        `ch:"time"`
	TimePrecision string            `ch:"time_precision"`
	Attributes    map[string]string `ch:"attributes"`
	Title         string            `ch:"title"`
	// Body is nil where it equals Text, as it mostly does.
	Body          *string `ch:"body"`
	ChangeColumns string  `ch:"change_columns"`

	Replied          *bool      `ch:"replied"`
	RepliedAt        *time.Time `ch:"replied_at"`
	RepliedPrecision string     `ch:"replied_precision"`
	HelpfulVotes     uint32     `ch:"helpful_votes"`
	Link             string     `ch:"link"`

	Status   string `ch:"status"`
	Language string `ch:"language"`
	TextColumns
}

// encode replaces the columns' content with a row's.
func (c *rowColumns) encode(version string, row record.Row) {
	r := row.Result
	c.TextColumns.encode(r.Text, r.Sentences)
	*c = rowColumns{
		Version: version, Topic: row.ReviewKey().Topic, ID: r.ID,
		KafkaTopic: row.Partition.Topic, KafkaPartition: row.Partition.ID, KafkaOffset: row.Offset,
		Watermark: row.Watermark, ReceivedAt: row.ReceivedAt, Deleted: r.Deleted, Erased: row.Erased,
		Generation: row.Generation,
		Product:    r.Product, Source: r.Source, Rating: r.Rating, RatingMax: r.Scale(),
		TimePrecision: string(r.Time.Precision), Attributes: r.Attributes, Title: r.Title, ChangeColumns: row.Columns,
		Status: string(r.Status), Language: r.Language, TextColumns: c.TextColumns,
		Replied: r.Replied, HelpfulVotes: uint32(r.HelpfulVotes), Link: r.Link,
	}
	if !r.RepliedAt.At.IsZero() {
		c.RepliedAt, c.RepliedPrecision = new(r.RepliedAt.At), string(r.RepliedAt.Precision)
	}
	c.encodeHistory(row)
	if r.Time.Precision != schemas.Undated {
		c.Time = new(r.Time.At)
	}
	if row.Body != r.Text {
		c.Body = new(row.Body)
	}
}

// decode returns the row that was encoded, less the model's name and a failure's reason, which a row does not hold.
func (c *rowColumns) decode() record.Row {
	row := record.Row{
		Position: record.Position{
			Partition: record.Partition{Topic: c.KafkaTopic, ID: c.KafkaPartition},
			Offset:    c.KafkaOffset, Watermark: c.Watermark,
		},
		Erased: c.Erased, ReceivedAt: c.ReceivedAt, Columns: c.ChangeColumns, Body: c.Text, Generation: c.Generation,
		Result: schemas.Result{
			Review: schemas.Review{
				ID:         c.ID,
				Text:       c.Text,
				Title:      c.Title,
				Product:    c.Product,
				Source:     c.Source,
				Rating:     c.Rating,
				Time:       schemas.Time{Precision: schemas.Precision(c.TimePrecision)},
				Attributes: c.Attributes,
				Deleted:    c.Deleted,
			},
			Status: schemas.Status(c.Status), Language: c.Language, Sentences: c.Sentences(),
		},
	}
	if c.Topic != c.KafkaTopic {
		row.BackfillOf = c.Topic
	}
	c.decodeHistory(&row)
	if c.Time != nil {
		row.Result.Time.At = *c.Time
	}
	row.Result.Replied, row.Result.HelpfulVotes, row.Result.Link = c.Replied, int(c.HelpfulVotes), c.Link
	if c.RepliedAt != nil {
		row.Result.RepliedAt = schemas.Time{At: *c.RepliedAt, Precision: schemas.Precision(c.RepliedPrecision)}
	}
	if c.Body != nil {
		row.Body = *c.Body
	}
	if c.RatingMax != (schemas.Review{}).Scale() { // A message leaves the usual scale unsaid.
		row.Result.RatingMax = c.RatingMax
	}
	return row
}

// ColumnsOf lists the columns that a struct's ch tags name, for the text of a query.
func ColumnsOf[T any]() string {
	var names []string
	for _, field := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		if name, tagged := field.Tag.Lookup("ch"); tagged {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}
