package store

import (
	"io/fs"
	"strings"
	"testing"

	schema "opine/schemas/clickhouse"
)

// No local server can replicate, so this reads the statements instead.
func TestEveryTableOfAReplicaIsReplicatedUnderItsOwnPath(t *testing.T) {
	l, m := layout{Database: "db", Cluster: "main", Weights: []uint32{1, 2, 1}}, member{address: "host:9000", shard: 1, replicated: true}
	files, _ := fs.Glob(schema.Migrations, "*.sql")
	tables := map[string]string{}
	for _, file := range files {
		content, _ := fs.ReadFile(schema.Migrations, file)
		for _, statement := range statements(string(content)) {
			if match := creation.FindStringSubmatch(statement); match != nil && match[1] == "TABLE" {
				tables[match[2]] = l.table(match[2], statement, m)
			}
		}
	}
	for name, statement := range tables {
		if !strings.Contains(statement, "\nENGINE = Replicated") || !strings.Contains(statement, "MergeTree('/opine/main/db/2/"+name+"', 'host:9000'") {
			t.Errorf("%s is not replicated:\n%s", name, statement)
		}
	}
	for _, want := range []string{"'host:9000', `order`)", "cityHash64(id) % 4 >= 1 AND cityHash64(id) % 4 < 3"} {
		if !strings.Contains(tables[shardedTable], want) {
			t.Errorf("%s lacks %q", shardedTable, want)
		}
	}
}
