package store

import (
	"context"
	_ "embed"
	"errors"
	"fmt"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
	"github.com/google/uuid"
)

var (
	//go:embed sql/select_log.sql
	selectLog string
	//go:embed sql/insert_entry.sql
	insertEntry string
	//go:embed sql/select_partition_ids.sql
	selectPartitionIDs string
	//go:embed sql/select_version_by_number.sql
	selectVersionByNumber string
)

// ErrNoVersion means that nothing has run on the database yet.
var ErrNoVersion = errors.New("no model has run on this database yet")

// Version is one bundle applied to all reviews.
type Version struct {
	ID string
	// Bundle is the bundle's id, and Model what results call it.
	Bundle, Model string
	// database tells apart the consumer groups of two databases that read one topic.
	database string
}

// Group returns the name of the version's consumer group.
func (v Version) Group(prefix string) string {
	return prefix + "-" + v.database + "-" + v.ID
}

// Database identifies the version's database. A backup has the same identity, under any name.
func (v Version) Database() string { return v.database }

// ActiveVersion returns the version that the views show, or ErrNoVersion.
func (db *DB) ActiveVersion(ctx context.Context) (Version, error) {
	h, err := db.History(ctx)
	switch {
	case err != nil:
		return Version{}, err
	case h.Active() == nil:
		return Version{}, ErrNoVersion
	}
	return h.Active().Version, nil
}

// RegisterFirst stores a bundle and offers it as the database's first version. It returns the
// active version, which has another bundle if that one won the race.
func (db *DB) RegisterFirst(ctx context.Context, v Version, files map[string][]byte) (Version, error) {
	// The files go first, so that no entry ever names a bundle that is not whole.
	if err := db.SaveBundle(ctx, v.Bundle, files); err != nil {
		return Version{}, err
	}
	history, err := db.Append(ctx, func(h History) (*Entry, error) {
		if len(h.Versions) > 0 {
			return nil, nil
		}
		v.ID = h.NextID(v.Bundle)
		return &Entry{Action: Register, Version: v}, nil
	})
	if err != nil {
		return Version{}, err
	}
	return history.Active().Version, nil
}

// History reads the version log.
func (db *DB) History(ctx context.Context) (h History, _ error) {
	ctx, cancel := context.WithTimeout(ctx, QueryTimeout)
	defer cancel()
	err := db.Each(ctx, selectLog, nil, func(rows driver.Rows) error {
		var e Entry
		err := rows.Scan(&e.sequence, &e.id, &e.At, (*string)(&e.Action), &e.ID, &e.Bundle, &e.Model, &e.FilledFrom,
			&e.MappingHash, &e.Objection)
		h.apply(e)
		return err
	})
	if err != nil {
		return h, fmt.Errorf("read the version log: %w", err)
	}
	return h, nil
}

// Append reads the history, appends the entry that decide returns for it, and repeats until decide
// returns nil. If another process appends first, the entry is void and decide gets the newer history.
// So decide must return nil once it sees its entry's effect. Append returns that last history.
func (db *DB) Append(ctx context.Context, decide func(History) (*Entry, error)) (History, error) {
	for {
		h, err := db.History(ctx)
		if err != nil {
			return h, err
		}
		e, err := decide(h)
		if e == nil || err != nil {
			return h, err
		}
		if err := db.offer(ctx, h.last.sequence+1, *e); err != nil {
			return h, fmt.Errorf("%s version %s: %w", e.Action, e.ID, err)
		}
	}
}

func (db *DB) offer(ctx context.Context, sequence uint64, e Entry) error {
	ctx, cancel := context.WithTimeout(ctx, QueryTimeout)
	defer cancel()
	return db.Insert(ctx, insertEntry, [][]any{
		{sequence, uuid.New(), string(e.Action), e.ID, e.Bundle, e.Model, e.FilledFrom, e.MappingHash, e.Objection},
	})
}

// Forgotten returns the id of a version that has rows under the log's next number, or "". A restore takes the
// later versions out of the log, and workers that were running then store one more batch for theirs. A new version
// must not start with those rows, so append a Drop of that id, which uses the number up.
func (db *DB) Forgotten(ctx context.Context, h History) (id string, _ error) {
	if err := db.QueryRow(ctx, selectVersionByNumber, clickhouse.Named("prefix", h.NextID(""))).Scan(&id); err != nil {
		return "", fmt.Errorf("look for rows of a version that is not in the log: %w", err)
	}
	return id, nil
}

// Free removes all that a version has stored.
func (db *DB) Free(ctx context.Context, version string) error {
	return db.dropPartitions(ctx, "version", version, TableNames(func(t Table) bool { return t.PerVersion })...)
}

// FreeBundle removes a bundle's files.
func (db *DB) FreeBundle(ctx context.Context, bundle string) error {
	return db.dropPartitions(ctx, "bundle", bundle, "bundle_chunks")
}

// dropPartitions drops those in which a column of the partition key has a value.
func (db *DB) dropPartitions(ctx context.Context, column, value string, tables ...string) error {
	// The server's limit of 50 GB is there to prevent accidents, and this drop is meant.
	ctx = clickhouse.Context(ctx, clickhouse.WithSettings(clickhouse.Settings{"max_partition_size_to_drop": 0}))
	for _, table := range tables {
		if err := db.EachServer(ctx, func(server *DB) error {
			var ids []string
			query := fmt.Sprintf(selectPartitionIDs, table, column)
			err := server.QueryRow(ctx, query, clickhouse.Named("value", value)).Scan(&ids)
			for i := 0; i < len(ids) && err == nil; i++ {
				err = server.Exec(ctx, "ALTER TABLE "+table+" DROP PARTITION ID ?", ids[i])
			}
			return err
		}); err != nil {
			return fmt.Errorf("remove %s from %s: %w", value, table, err)
		}
	}
	return nil
}
