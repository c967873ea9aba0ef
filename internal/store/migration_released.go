package store

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The migrations up to this one do not state their form for a cluster, and cannot be edited, since they
// are released. The patterns below need to fit only those files.
const lastWithoutClusterForm = "006_rollup_states.sql"

var (
	createLine = regexp.MustCompile(`(?m)^CREATE (TABLE|VIEW|MATERIALIZED VIEW) IF NOT EXISTS (\w+)`)
	engineLine = regexp.MustCompile(`(?m)^ENGINE = (\w*MergeTree)(?:\((.+)\))?$`)
)

// addClusterForm returns a statement of those files as a later migration would spell it.
func addClusterForm(statement string) string {
	match := createLine.FindStringSubmatch(statement)
	created, name := match[1], match[2]
	place := inShards
	if created == "VIEW" && !slices.Contains([]string{"current_rows", "themed_rows", "rollup_states"}, name) {
		place = inMain
	}
	if created == "TABLE" {
		statement = engineLine.ReplaceAllString(statement, `ENGINE = {{.Engine "$1" "$2"}}`)
		statement = strings.Replace(statement, "\n(\n", "\n(\n{{.ShardCheck}}", 1)
	}
	return fmt.Sprintf("-- cluster: %s %s\n%s", place, name, statement)
}
