// Package store connects to ClickHouse and keeps what steers the pipeline there: migrations,
// checkpoints, the version log and bundles.
package store

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
)

// DefaultDatabase is used unless the DSN names another.
const DefaultDatabase = "opine"

// ClickHouse's error codes.
const (
	unknownTable    = 60
	unknownDatabase = 81
)

var databaseName = regexp.MustCompile(`^[\w-]+$`)

// DB is one opine database.
type DB struct {
	driver.Conn
	options clickhouse.Options
}

// Open checks a DSN and returns its database, which need not exist yet. It connects on first use.
func Open(dsn string) (*DB, error) {
	options, err := clickhouse.ParseDSN(dsn)
	if err != nil {
		// The cause would quote the DSN, password and all.
		return nil, errors.New("the ClickHouse DSN must be like clickhouse://user:password@host:9000/database")
	}
	if options.Auth.Database == "" {
		options.Auth.Database = DefaultDatabase
	}
	if !databaseName.MatchString(options.Auth.Database) {
		return nil, errors.New("the ClickHouse database's name may hold only letters, digits, _ and -")
	}
	// An asynchronous insert would only add delay to rows that are batched already.
	options.Settings["async_insert"] = 0
	if options.Compression == nil {
		options.Compression = &clickhouse.Compression{Method: clickhouse.CompressionLZ4}
	}
	if options.DialTimeout == 0 {
		options.DialTimeout = 10 * time.Second
	}
	conn, err := clickhouse.Open(options)
	if err != nil {
		return nil, fmt.Errorf("open ClickHouse: %w", err)
	}
	return &DB{Conn: conn, options: *options}, nil
}

// Name returns the database's name.
func (db *DB) Name() string { return db.options.Auth.Database }

// Reach returns nil if the server answers and accepts the login, even if the database is missing.
func (db *DB) Reach(ctx context.Context) error {
	if err := db.Ping(ctx); err != nil && !hasCode(err, unknownDatabase) {
		return fmt.Errorf("reach ClickHouse at %s: %w", strings.Join(db.options.Addr, ","), err)
	}
	return nil
}

// Refused reports whether err is the server's answer, as opposed to an outage.
func Refused(err error) bool {
	_, ok := errors.AsType[*clickhouse.Exception](err)
	return ok
}

// ErrBadRow marks a row that does not fit its table, which no retry can mend.
var ErrBadRow = errors.New("the row does not fit the table")

// Insert sends rows as one native block. After an error the rows may or may not be stored.
func (db *DB) Insert(ctx context.Context, query string, rows [][]any) error {
	if len(rows) == 0 {
		return nil
	}
	batch, err := db.PrepareBatch(ctx, query)
	if err != nil {
		return err
	}
	defer batch.Close()
	for _, row := range rows {
		if err := batch.Append(row...); err != nil {
			return fmt.Errorf("%w: %w", ErrBadRow, err)
		}
	}
	return batch.Send()
}

// Script runs statements in order. Each ends with a semicolon at the end of a line.
func (db *DB) Script(ctx context.Context, script string) error {
	for statement := range strings.SplitSeq(strings.TrimSpace(script), ";\n") {
		if err := db.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// Each runs a query, and calls read to scan each row.
func (db *DB) Each(ctx context.Context, query string, args []any, read func(driver.Rows) error) error {
	rows, err := db.Query(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := read(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

func hasCode(err error, codes ...int32) bool {
	exception, ok := errors.AsType[*clickhouse.Exception](err)
	return ok && slices.Contains(codes, exception.Code)
}
