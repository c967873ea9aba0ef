package store

import (
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	schema "opine/schemas/clickhouse"
)

// migration is one file of schemas/clickhouse, whose package comment explains the format.
type migration struct {
	name string
	// grants are those that it needs beyond creating and dropping tables and views.
	grants []string
	steps  []step
}

// step is one statement of a migration.
type step struct {
	// sql is a template, which a [tableForm] fills in.
	sql   string
	place place
	// object is the table or view that the statement makes or changes. It is empty for inBoth.
	object string
}

// place says in which of a server's two databases a step runs on a cluster.
type place string

const (
	inShards place = "shards"
	inMain   place = "main"
	inBoth   place = "both"
)

var (
	clusterComment = regexp.MustCompile(`(?m)^-- cluster: (?:both|(shards|main) (\w+))$`)
	grantsComment  = regexp.MustCompile(`(?m)^-- grants: (.+)$`)
)

// knownMigrations returns all that this program has, in order.
func knownMigrations() ([]migration, error) {
	names, err := fs.Glob(schema.Migrations, "*.sql")
	if err != nil {
		return nil, err
	}
	migrations := make([]migration, len(names))
	for i, name := range names {
		script, err := fs.ReadFile(schema.Migrations, name)
		if err != nil {
			return nil, err
		}
		if migrations[i], err = parseMigration(name, string(script)); err != nil {
			return nil, err
		}
	}
	return migrations, nil
}

// parseMigration refuses a statement that does not say where it runs on a cluster. It does so on one
// server too, so that every test with a database shows the omission.
func parseMigration(name, script string) (migration, error) {
	m := migration{name: name}
	for _, match := range grantsComment.FindAllStringSubmatch(script, -1) {
		m.grants = append(m.grants, strings.Split(match[1], ", ")...)
	}
	for _, statement := range statements(script) {
		if name <= lastWithoutClusterForm {
			statement = addClusterForm(statement)
		}
		match := clusterComment.FindStringSubmatch(statement)
		switch {
		case match == nil:
			return m, fmt.Errorf("migration %s: %.80q lacks its \"-- cluster:\" comment", name, statement)
		case match[1] == "":
			m.steps = append(m.steps, step{sql: statement, place: inBoth})
		default:
			m.steps = append(m.steps, step{sql: statement, place: place(match[1]), object: match[2]})
		}
	}
	return m, nil
}
