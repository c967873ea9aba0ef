package store

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/record"
	"opine/schemas"
)

var (
	//go:embed sql/insert_journal.sql
	insertJournal string
	//go:embed sql/select_journal.sql
	selectJournal string
	//go:embed sql/inherit_journal.sql
	inheritJournal string
	//go:embed sql/empty_undone.sql
	emptyUndone string
)

// entryContent is the column content of import_journal. What users have stored in it must stay readable.
type entryContent struct {
	Result schemas.Result `json:"result"`
	Body   *string        `json:"body,omitempty"` // It is left out where it equals the result's text.
	// Times are in milliseconds, since a record's own can be past what a result's JSON allows.
	ReceivedAt int64             `json:"received_at"`
	Time       int64             `json:"time"`
	Precision  schemas.Precision `json:"precision"`
	Columns    string            `json:"columns,omitempty"`

	// A message has an origin, of which the header leaves some fields out.
	Origin    record.Origin `json:"origin,omitzero"`
	Key       string        `json:"key,omitempty"`
	EndsKey   bool          `json:"ends_key,omitempty"`
	OnlyWords uint32        `json:"only_words,omitempty"`

	// A state has a history, unless release 0.1.0 stored it.
	History *record.History `json:"history,omitempty"`
	Rank    int64           `json:"rank,omitempty"`
	KeyHash uint64          `json:"key_hash,omitempty"`
	FoundBy *foundBy        `json:"found_by,omitempty"`
}

type foundBy struct {
	Topic     string `json:"topic"`
	Partition int32  `json:"partition"`
	Offset    int64  `json:"offset"`
	Watermark int64  `json:"watermark"`
}

func encodeContent(e record.Entry) (string, error) {
	if e.Row == nil {
		return "", nil
	}
	r := e.Row
	c := entryContent{Result: r.Result, ReceivedAt: r.ReceivedAt.UnixMilli(), Columns: r.Columns}
	c.Time, c.Precision, c.Result.Time = r.Result.Time.At.UnixMilli(), r.Result.Time.Precision, schemas.Time{}
	if r.Body != r.Result.Text {
		c.Body = &r.Body
	}
	if p := e.FoundBy; e.Kind == record.StateEntry {
		c.History, c.FoundBy = r.History, &foundBy{p.Partition.Topic, p.Partition.ID, p.Offset, p.Watermark}
	} else {
		c.Origin, c.Key, c.EndsKey, c.OnlyWords = r.Origin, r.Origin.Key, r.Origin.EndsKey, r.Origin.OnlyWords
		c.Origin.Import = nil
	}
	if c.History != nil {
		c.Rank, c.KeyHash = c.History.Rank, c.History.Key
	}
	encoded, err := json.Marshal(c)
	return string(encoded), err
}

func decodeContent(content string, e *record.Entry) error {
	var c entryContent
	if err := json.Unmarshal([]byte(content), &c); err != nil {
		return fmt.Errorf("read the journal's entry of %s: %w", e.Name(), err)
	}
	r := &record.Row{
		Position: e.Position, ReceivedAt: time.UnixMilli(c.ReceivedAt).UTC(), Columns: c.Columns,
		Body: c.Result.Text, Result: c.Result, Origin: c.Origin, History: c.History,
	}
	r.Result.Time = schemas.Time{At: time.UnixMilli(c.Time).UTC(), Precision: c.Precision}
	r.Origin.Key, r.Origin.EndsKey, r.Origin.OnlyWords = c.Key, c.EndsKey, c.OnlyWords
	if e.Partition.Topic != e.Review.Topic {
		r.BackfillOf = e.Review.Topic
	}
	if c.Body != nil {
		r.Body = *c.Body
	}
	if c.History != nil {
		r.History.Rank, r.History.Key = c.Rank, c.KeyHash
	}
	if p := c.FoundBy; p != nil {
		e.FoundBy = record.Position{
			Partition: record.Partition{Topic: p.Topic, ID: p.Partition}, Offset: p.Offset, Watermark: p.Watermark,
		}
	}
	e.Row = r
	return nil
}

// Journal adds entries, or replaces those of the same record. Sending them again does no harm.
func (l Ledger) Journal(ctx context.Context, entries []record.Entry) error {
	rows := make([][]any, len(entries))
	for i, e := range entries {
		content, err := encodeContent(e)
		if err != nil {
			return fmt.Errorf("%w: %w", ErrBadRow, err)
		}
		rows[i] = []any{
			e.Review.Topic, e.Review.ID, string(e.Kind), e.Partition.Topic, e.Partition.ID, e.Offset, e.Watermark,
			e.Import, e.Owner, e.Linked, content, l.version, uint8(1),
		}
	}
	return l.insert(ctx, "the journal of imports", insertJournal, rows...)
}

// Entries returns those that are filed under some reviews. A review that another version scored has no status.
func (l Ledger) Entries(ctx context.Context, reviews []record.ReviewKey) (entries []record.Entry, _ error) {
	err := l.db.eachReview(ctx, selectJournal, l.version, reviews, func(rows driver.Rows) error {
		var e record.Entry
		var kind, content, scoredBy string
		err := rows.Scan(&e.Review.Topic, &e.Review.ID, &kind, &e.Partition.Topic, &e.Partition.ID, &e.Offset,
			&e.Watermark, &e.Import, &e.Owner, &e.Linked, &content, &scoredBy)
		if e.Kind = record.EntryKind(kind); err == nil && content != "" {
			err = decodeContent(content, &e)
		}
		if r := e.Row; r != nil && scoredBy != l.version && !r.Result.Deleted && r.Result.Status != schemas.Failed {
			r.Result = schemas.Result{Review: r.Original()}
		}
		entries = append(entries, e)
		return err
	})
	return entries, err
}

// InheritJournal copies those entries of another version that this one will not write itself: of undone imports,
// and of every record but those from some offsets on, which it reads.
func (l Ledger) InheritJournal(ctx context.Context, from string, readsFrom map[record.Partition]int64) error {
	undos, err := l.db.Undos(ctx)
	if err != nil {
		return err
	}
	err = l.db.Exec(ctx, inheritJournal, slices.Concat(offsetArguments(readsFrom), []any{
		clickhouse.Named("version", l.version), clickhouse.Named("source", from),
		clickhouse.Named("undone", undos.After(0)),
	})...)
	if err != nil {
		return fmt.Errorf("copy the journal of imports from version %s: %w", from, err)
	}
	return nil
}

// EmptyUndone drops the text of some imports' entries, which no recount needs once they are undone.
func (l Ledger) EmptyUndone(ctx context.Context, imports []string) error {
	if len(imports) == 0 {
		return nil
	}
	err := l.db.Exec(ctx, emptyUndone, clickhouse.Named("version", l.version), clickhouse.Named("undone", imports))
	if err != nil {
		return fmt.Errorf("drop the text of undone imports: %w", err)
	}
	return nil
}

// offsetArguments binds @partitions and @offsets.
func offsetArguments(of map[record.Partition]int64) []any {
	partitions, offsets := []string{}, []int64{}
	for partition, offset := range of {
		partitions, offsets = append(partitions, partition.String()), append(offsets, offset)
	}
	return []any{clickhouse.Named("partitions", partitions), clickhouse.Named("offsets", offsets)}
}
