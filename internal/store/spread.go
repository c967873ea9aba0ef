package store

import (
	"context"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// shardedTable is spread by id, so that all rows of a review meet in one shard's FINAL. The other
// tables are small, and stay whole on the first shard.
const shardedTable, shardingKey = "review_rows", "cityHash64(id)"

var (
	//go:embed sql/create_distributed.sql
	createDistributed string
	//go:embed sql/create_alias.sql
	createAlias string
	//go:embed sql/own_rows.sql
	ownRows string

	creation = regexp.MustCompile(`(?m)^CREATE (TABLE|VIEW|MATERIALIZED VIEW) IF NOT EXISTS (\w+)`)
	engine   = regexp.MustCompile(`(?m)^ENGINE = (\w*MergeTree)(?:\((.+)\))?$`)
	// shardViews are computed by each shard from its own rows, as the roll-ups are.
	shardViews = []string{"current_rows", "themed_rows", "rollup_states"}
)

// spread runs a migration's statement on a cluster. What holds rows goes into each server's share,
// with a Distributed table of its name in the database. A view of the whole goes into the
// database, with a view of its name in the share. So every query reads as it does on one server.
func (db *DB) spread(ctx context.Context, l layout, members []member, statement string) error {
	match := creation.FindStringSubmatch(statement)
	if match == nil {
		return fmt.Errorf("%.80q has no form for a cluster", statement)
	}
	kind, name, key := match[1], match[2], "0"
	if name == shardedTable {
		key = shardingKey
	}
	// The names are checked by Open, and DDL takes few of them as parameters.
	names := strings.NewReplacer("$database", l.Database, "$share", l.Database+shardSuffix, "$cluster", l.Cluster, "$name", name, "$key", key)
	first, second, link := l.Database+shardSuffix, l.Database, createDistributed
	if kind == "VIEW" && !slices.Contains(shardViews, name) {
		first, second, link = second, first, createAlias
	}
	if err := db.visit(members, first, func(server *DB, m member) error {
		if kind == "TABLE" {
			return server.Exec(ctx, l.table(name, statement, m))
		}
		return server.Exec(ctx, statement)
	}); err != nil {
		return err
	}
	return db.visit(members, second, func(server *DB, _ member) error { return server.Exec(ctx, names.Replace(link)) })
}

// table returns the statement that creates a table on one member.
func (l layout) table(name, statement string, m member) string {
	if name == shardedTable {
		from, own := total(l.Weights[:m.shard]), l.Weights[m.shard]
		constraint := strings.NewReplacer("$key", shardingKey, "$slots", fmt.Sprint(total(l.Weights)), "$from", fmt.Sprint(from), "$to", fmt.Sprint(from+own))
		statement = strings.Replace(statement, "\n(\n", "\n(\n"+constraint.Replace(ownRows), 1)
	}
	if !m.replicated {
		return statement
	}
	return engine.ReplaceAllStringFunc(statement, func(line string) string {
		match := engine.FindStringSubmatch(line)
		arguments := fmt.Sprintf("'/opine/%s/%s/%d/%s', '%s', %s", l.Cluster, l.Database, m.shard+1, name, m.address, match[2])
		return fmt.Sprintf("ENGINE = Replicated%s(%s)", match[1], strings.TrimSuffix(arguments, ", "))
	})
}

func total(weights []uint32) (sum uint32) {
	for _, weight := range weights {
		sum += weight
	}
	return sum
}
