// Package clickhouse holds the migrations that create opine's tables and views.
package clickhouse

import "embed"

// Migrations holds the files NNN_name.sql, which apply in order. Each statement ends with a
// semicolon at the end of a line, and can be run twice. A released file is never edited.
// internal/store derives their form for a cluster.
//
//go:embed *.sql
var Migrations embed.FS
