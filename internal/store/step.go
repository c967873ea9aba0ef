package store

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"text/template"
)

var (
	//go:embed sql/create_distributed.sql
	createDistributed string
	//go:embed sql/create_alias.sql
	createAlias string
	//go:embed sql/shard_check.sql
	shardCheck string
)

// runStep runs a migration's statement. On a cluster it then gives the object a twin of the same name in
// each server's other database, so that every query reads as it does on one server.
func (db *DB) runStep(ctx context.Context, l layout, members []member, s step) error {
	statement := func(server *DB, m member) error {
		sql, err := s.sqlFor(l, m)
		if err != nil {
			return err
		}
		return server.Exec(ctx, sql)
	}
	if l.Cluster == "" {
		return statement(db, member{})
	}

	// Open has checked the names, and DDL takes few of them as parameters.
	names := strings.NewReplacer("$main", l.Database, "$shard", l.Database+shardSuffix, "$cluster", l.Cluster,
		"$name", s.object, "$key", cmp.Or(shardKey(s.object), "0"))
	distributed := func(server *DB, _ member) error { return server.Exec(ctx, names.Replace(createDistributed)) }
	alias := func(server *DB, _ member) error { return server.Exec(ctx, names.Replace(createAlias)) }
	switch s.place {
	case inShards:
		if err := db.visitShards(members, statement); err != nil {
			return err
		}
		return db.visit(members, l.Database, distributed)
	case inMain:
		if err := db.visit(members, l.Database, statement); err != nil {
			return err
		}
		return db.visitShards(members, alias)
	default:
		if err := db.visit(members, l.Database, statement); err != nil {
			return err
		}
		return db.visitShards(members, statement)
	}
}

// visitShards visits the first replica of every shard, and then the second. ClickHouse may refuse an
// ALTER that reaches two replicas of one table at the same moment.
func (db *DB) visitShards(members []member, do func(*DB, member) error) error {
	for replica := range mostReplicas {
		round := slices.DeleteFunc(slices.Clone(members), func(m member) bool { return m.replica != replica })
		if err := db.visit(round, db.Name()+shardSuffix, do); err != nil {
			return err
		}
	}
	return nil
}

// sqlFor returns the statement as one server runs it. Without a cluster, both arguments are zero.
func (s step) sqlFor(l layout, m member) (string, error) {
	parsed, err := template.New(s.object).Parse(s.sql)
	if err != nil {
		return "", err
	}
	var sql strings.Builder
	err = parsed.Execute(&sql, tableForm{table: s.object, layout: l, member: m})
	return sql.String(), err
}

// tableForm gives a migration the parts of a CREATE TABLE that differ from server to server.
type tableForm struct {
	table  string
	layout layout
	member member
}

// Engine returns an engine of the MergeTree family, or its replicated form on a shard with replicas.
func (f tableForm) Engine(name string, arguments ...string) string {
	arguments = slices.DeleteFunc(arguments, func(argument string) bool { return argument == "" })
	if f.member.replicated {
		path := fmt.Sprintf("'/opine/%s/%s/%d/%s'", f.layout.Cluster, f.layout.Database, f.member.shard+1, f.table)
		name = "Replicated" + name
		arguments = append([]string{path, "'" + f.member.address + "'"}, arguments...)
	}
	if len(arguments) == 0 {
		return name
	}
	return name + "(" + strings.Join(arguments, ", ") + ")"
}

// ShardCheck returns the constraint by which a shard refuses the rows of another. It is empty on one
// server, and for a table that is not sharded.
func (f tableForm) ShardCheck() string {
	key, weights := shardKey(f.table), f.layout.Weights
	if key == "" || f.layout.Cluster == "" {
		return ""
	}
	from := sum(weights[:f.member.shard])
	to := from + weights[f.member.shard]
	return strings.NewReplacer("$key", key, "$slots", fmt.Sprint(sum(weights)), "$from", fmt.Sprint(from), "$to",
		fmt.Sprint(to)).
		Replace(shardCheck)
}

func sum(weights []uint32) (total uint32) {
	for _, weight := range weights {
		total += weight
	}
	return total
}
