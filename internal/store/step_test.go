package store

import (
	"strings"
	"testing"
)

// No local server can replicate, so this reads the statements instead.
func TestEveryTableOfAReplicaIsReplicatedUnderItsOwnPath(t *testing.T) {
	l := layout{Database: "db", Cluster: "main", Weights: []uint32{1, 2, 1}}
	replica := member{address: "host:9000", shard: 1, replicated: true}
	migrations, err := knownMigrations()
	if err != nil {
		t.Fatal(err)
	}
	created := map[string]string{}
	for _, m := range migrations {
		for _, s := range m.steps {
			sql, err := s.sqlFor(l, replica)
			if err != nil {
				t.Fatal(err)
			} else if strings.Contains(sql, "\nCREATE TABLE ") {
				created[s.object] = sql
			}
		}
	}
	for _, table := range Tables() {
		if table.Marker || table.Name == "migrations" { // Each server keeps its own.
			continue
		}
		wanted := []string{"\nENGINE = Replicated", "MergeTree('/opine/main/db/2/" + table.Name + "', 'host:9000'"}
		// A table that takes another's columns takes its check too.
		if key := table.ShardKey; key != "" && !strings.Contains(created[table.Name], table.Name+" AS ") {
			wanted = append(wanted, key+" % 4 >= 1 AND "+key+" % 4 < 3")
		}
		if table.Name == "review_rows" {
			wanted = append(wanted, "'host:9000', `order`)")
		}
		for _, want := range wanted {
			if !strings.Contains(created[table.Name], want) {
				t.Errorf("%s lacks %q:\n%s", table.Name, want, created[table.Name])
			}
		}
	}
}

func TestANewMigrationMustStateItsFormForACluster(t *testing.T) {
	const script = "-- cluster: main one\nCREATE VIEW one AS SELECT 1;\n\nCREATE VIEW two AS SELECT 2;\n"
	if _, err := parseMigration("900_later.sql", script); err == nil || !strings.Contains(err.Error(), "VIEW two") {
		t.Errorf("got %v", err)
	}
}
