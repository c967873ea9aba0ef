package e2e

import (
	"encoding/json"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"opine/internal/insight/insighttest"
	"opine/internal/testenv"
)

// grafanaQueries returns the SQL of the panels and variables.
func grafanaQueries(t *testing.T) (queries []string) {
	var dashboard struct {
		Templating struct{ List []struct{ Query string } }
		Panels     []struct {
			Datasource struct{ UID string }
			Targets    []struct{ RawSQL string }
		}
	}
	testenv.Check(t, json.Unmarshal([]byte(repositoryFile(t, "deploy/grafana/dashboards/sentiment.json")), &dashboard))
	for _, variable := range dashboard.Templating.List {
		queries = append(queries, variable.Query)
	}
	for _, panel := range dashboard.Panels {
		if !strings.Contains(repositoryFile(t, "deploy/grafana/provisioning/datasources/opine.yml"),
			"uid: "+panel.Datasource.UID+"\n") {
			t.Errorf("the data source %q is not provisioned", panel.Datasource.UID)
		}
		for _, target := range panel.Targets {
			queries = append(queries, target.RawSQL)
		}
	}
	if len(queries) < 10 {
		t.Fatalf("there are only %d queries", len(queries))
	}
	return queries
}

func TestGrafanasPanelsAndTheManualsQueriesGiveRows(t *testing.T) {
	t.Parallel()
	const source = `shop\' OR 1 --`
	s := newSetup(t)
	s.produce(t, `{"text": "Terrible!"}`)
	s.run(t, "run", "--until-idle")
	version, err := s.db.ActiveVersion(t.Context())
	testenv.Check(t, err)
	review := insighttest.Review{
		Says:    "Bad fan. Good screen. Bad. Late parcel.",
		Day:     testenv.Lines(t, s.db, "SELECT today()")[0],
		Source:  source,
		Product: "x1",
		Stars:   2,
	}
	insighttest.Store(t, s.db, version.ID, review, review)
	insighttest.Group(t, s.db, version.ID,
		insighttest.Problem{ID: "p1", Category: "delivery", Phrases: []string{"late parcel"}})
	s.run(t, "themes", "add", "electronics")

	// The macro is expanded as in the plugin's pkg/macros.
	expanded := func(query, chosen string) string {
		return strings.NewReplacer(
			"$__dateFilter(day)", "day >= toDate('2020-01-01') AND day <= toDate('2140-01-01')",
			"${source:percentencode}", strings.ReplaceAll(url.QueryEscape(chosen), "+", "%20"),
		).Replace(query)
	}
	panels := grafanaQueries(t)
	s.expect(t, expanded(panels[1], "*"), "3")
	s.expect(t, expanded(panels[1], source), "2")
	for _, example := range regexp.MustCompile("(?s)```sql\n(.*?)```").
		FindAllStringSubmatch(repositoryFile(t, "docs/reference/sql.md"), -1) {
		if strings.HasPrefix(example[1], "ALTER") {
			testenv.Check(t, s.db.Exec(t.Context(), example[1]))
		} else {
			panels = append(panels, example[1])
		}
	}
	for _, query := range panels {
		if rows := testenv.Lines(t, s.db, expanded(query, source)); len(rows) == 0 || rows[0] == "NULL" {
			t.Errorf("%s gives %q", query, rows)
		}
	}
}
