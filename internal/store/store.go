// Package store connects to ClickHouse and keeps what the pipeline needs there: reviews, checkpoints,
// the version log and bundles. It also applies migrations, on one server or on a cluster.
package store

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
)

// DefaultDatabase is used unless the DSN names another.
const DefaultDatabase = "opine"

// QueryTimeout ends a worker's query or insert on a connection that has stalled.
const QueryTimeout = time.Minute

// ClickHouse's error codes.
const (
	endOfStream         = 32
	unknownTable        = 60
	unknownDatabase     = 81
	timeoutExceeded     = 159
	readOnlyUser        = 164
	tooManyQueries      = 202
	socketTimeout       = 209
	networkError        = 210
	memoryLimitExceeded = 241
	tableIsReadOnly     = 242
	tooManyParts        = 252
	noReplicaAnswers    = 279
	tooFewReplicas      = 285
	insertUnconfirmed   = 319
	accessDenied        = 497
	loginFailed         = 516
	keeperError         = 999
)

var databaseName = regexp.MustCompile(`^[\w-]+$`)

// DB is one opine database.
type DB struct {
	driver.Conn
	options clickhouse.Options
	cluster string
}

// Config says how to reach a database.
type Config struct {
	DSN string
	// Cluster, if set, is the one that a new database is made on, and that an existing one must be on.
	Cluster string
	// Password, if set, replaces the DSN's.
	Password string
	// TLS, if set, has the authorities to trust and the certificate to show. The DSN must ask for TLS.
	TLS *tls.Config
}

// Open checks a DSN and returns its database, which need not exist yet. It connects on first use.
func Open(config Config) (*DB, error) {
	dsn, err := url.Parse(config.DSN)
	var options *clickhouse.Options
	if err == nil {
		if dsn.Scheme == "https" && !dsn.Query().Has("secure") { // The driver needs this even with https.
			dsn.RawQuery += "&secure=true"
		}
		options, err = clickhouse.ParseDSN(dsn.String())
	}
	// In "user:12/ab@host", the unescaped slash makes "user:12" the host, and leaves the @ in the path.
	if err != nil || strings.Contains(dsn.Path+dsn.Fragment, "@") {
		// The cause would quote the DSN, password and all.
		return nil, errors.New("the ClickHouse DSN must be like clickhouse://user:password@host:9000/database, " +
			"with any / ? # % in the password escaped")
	}
	options.Auth.Password = cmp.Or(config.Password, options.Auth.Password)
	if config.TLS != nil {
		if options.TLS == nil {
			return nil, errors.New(
				"a certificate is set for ClickHouse, but its DSN asks for no TLS: add ?secure=true, or use https://")
		}
		options.TLS.RootCAs, options.TLS.Certificates = config.TLS.RootCAs, config.TLS.Certificates
	}
	if options.Auth.Database == "" {
		options.Auth.Database = DefaultDatabase
	}
	if !databaseName.MatchString(options.Auth.Database) {
		return nil, errors.New("the ClickHouse database's name may hold only letters, digits, _ and -")
	}
	if config.Cluster != "" && !databaseName.MatchString(config.Cluster) {
		return nil, errors.New("the ClickHouse cluster's name may hold only letters, digits, _ and -")
	}
	maps.Copy(options.Settings, commonSettings())
	options.DialStrategy = dialWithSettings
	if options.Compression == nil {
		options.Compression = &clickhouse.Compression{Method: clickhouse.CompressionLZ4}
	}
	// Each connection keeps two buffers as large as they ever got, and the driver would let them reach 10 MB.
	options.MaxCompressionBuffer = cmp.Or(options.MaxCompressionBuffer, 1<<20)
	if options.DialTimeout == 0 {
		options.DialTimeout = 10 * time.Second
	}
	conn, err := clickhouse.Open(options)
	if err != nil {
		return nil, fmt.Errorf("open ClickHouse: %w", err)
	}
	return &DB{Conn: conn, options: *options, cluster: config.Cluster}, nil
}

// Name returns the database's name.
func (db *DB) Name() string { return db.options.Auth.Database }

// Server returns another connection, which works without the database. The caller must close it.
func (db *DB) Server() (driver.Conn, error) {
	options := db.options
	options.Auth.Database = "system"
	return clickhouse.Open(&options)
}

// Reach returns nil if the server answers and accepts the login, even if the database is missing.
func (db *DB) Reach(ctx context.Context) error {
	if err := db.Ping(ctx); err != nil && !hasCode(err, unknownDatabase) {
		return fmt.Errorf("reach ClickHouse at %s: %w", strings.Join(db.options.Addr, ","), advise(err))
	}
	return nil
}

// Refused reports whether err is the server's answer or a bad certificate, as opposed to an outage.
func Refused(err error) bool {
	_, answered := errors.AsType[*clickhouse.Exception](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return answered && !Outage(err) || untrusted
}

// Forbidden reports whether err says that the user lacks a grant, or may only read.
func Forbidden(err error) bool { return hasCode(err, accessDenied, readOnlyUser) }

// Outage reports whether err is of a connection that broke, of a server that is overloaded or
// read-only, or of one that cannot reach the rest of its cluster.
func Outage(err error) bool {
	_, broke := errors.AsType[net.Error](err)
	return broke || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) ||
		errors.Is(err, clickhouse.ErrAcquireConnTimeout) ||
		hasCode(err, timeoutExceeded, tooManyQueries, memoryLimitExceeded, tableIsReadOnly, tooManyParts) ||
		hasCode(err, endOfStream, socketTimeout, networkError, noReplicaAnswers, tooFewReplicas, insertUnconfirmed,
			keeperError)
}

// ErrBadRow marks a row that does not fit its table, which no retry can mend.
var ErrBadRow = errors.New("the row does not fit the table")

// Insert sends rows as one native block. After an error the rows may or may not be stored.
func (db *DB) Insert(ctx context.Context, query string, rows [][]any) error {
	return db.insert(ctx, query, len(rows), func(batch driver.Batch, i int) error { return batch.Append(rows[i]...) })
}

func (db *DB) insert(
	ctx context.Context, query string, count int, appendRow func(batch driver.Batch, i int) error,
) error {
	if count == 0 {
		return nil
	}
	batch, err := db.PrepareBatch(ctx, query)
	if err != nil {
		return err
	}
	defer batch.Close()
	for i := range count {
		if err := appendRow(batch, i); err != nil {
			return fmt.Errorf("%w: %w", ErrBadRow, err)
		}
	}
	return batch.Send()
}

// statements splits a script in which each ends with a semicolon at the end of a line.
func statements(script string) []string { return strings.Split(strings.TrimSpace(script), ";\n") }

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

// IsMissing reports whether a query failed for want of its database or table, as it does before the first migration.
func IsMissing(err error) bool { return hasCode(err, unknownDatabase, unknownTable) }
