// Package clickhouse holds the migrations that create and change opine's tables and views.
//
// A migration is a file NNN_name.sql, and they apply in order. A released file is never edited.
// Each statement ends with a semicolon at the end of a line, and must be safe to run twice.
//
// # The form for a cluster
//
// On a cluster, every server has two databases. Its shard database holds its own rows, and the main
// database holds none and reads from all shards. A comment before each statement says where it runs:
//
//	-- cluster: shards NAME
//
// runs it in the shard database, and makes NAME in the main database a Distributed table with the
// columns that NAME then has. It is for tables, materialised views, and views that each shard can work out alone.
//
//	-- cluster: main NAME
//
// runs it in the main database, and makes NAME in the shard database a view of that. It is for all
// other views.
//
//	-- cluster: both
//
// runs it in both. It is for a view with parameters, and for dropping something.
//
// A new table spells its engine as {{.Engine "ReplacingMergeTree" "version_column"}}, which becomes the
// replicated engine on a shard with replicas. If it is sharded, {{.ShardCheck}} goes before its first
// column. It also needs a line in internal/store/tables.go.
//
// Migrations 001 to 006 were released without these forms. internal/store/migration_released.go adds them.
//
// # The oldest ClickHouse
//
// In 25.8, length and empty fail on a view's column that has a dot in its name. So views say
// length(identity(sentences.start)). Run make test-oldest after any change here.
//
// # Grants
//
// A migration that needs more than CREATE TABLE, CREATE VIEW and DROP TABLE says so in a line such as
//
//	-- grants: ALTER ADD COLUMN, ALTER ADD INDEX
//
// They are checked before anything changes, on the database that holds the rows. Add them to
// docs/how-to/secure.md, docs/how-to/use-a-cluster.md and the changelog too.
package clickhouse

import "embed"

// Migrations holds the files NNN_name.sql.
//
//go:embed *.sql
var Migrations embed.FS
