package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"opine/internal/testenv"
)

// surfaceList has what the manual shows today. Each release keeps a copy, and that is what was promised.
const surfaceList = "e2e/testdata/surface.txt"

// surface holds the names that the manual shows, one a line. A name that changes loses its line.
type surface map[string]bool

func (s surface) add(format string, args ...any) { s[fmt.Sprintf(format, args...)+"\n"] = true }

// A program that follows the released manual keeps working, so redesign around the names that it shows.
// Break one only where users gain, with the upgrade step in CHANGELOG.md. Everything else changes freely.
func TestNothingLeavesThePublicSurfaceUnlessTheChangelogSaysSo(t *testing.T) {
	t.Parallel()
	now, s := surface{}, newSetup(t)
	now.addCommands(t)
	now.addWorker(t, s)
	now.addViews(t, s)
	now.addOutputs(t, s)
	now.addAPI(t, s)
	now.addGoNames(t)
	for _, name := range []string{"review", "result"} {
		var schema map[string]any
		testenv.Check(t, json.Unmarshal([]byte(repositoryFile(t, "schemas/"+name+".schema.json")), &schema))
		now.addSchema("schema "+name+" ", schema, schema, nil)
	}

	if *rewrite {
		now.write(t, filepath.Join(testenv.Root(), surfaceList))
	}
	if gone := now.lacks(repositoryFile(t, surfaceList)); len(gone) > 0 {
		t.Errorf("%s lists what the program no longer has:\n%s\nTry: make reference",
			surfaceList, strings.Join(gone, "\n"))
	}
	now.expectPromisesKept(t)
}

func (s surface) write(t testing.TB, path string) {
	testenv.Check(t, os.WriteFile(path, []byte(strings.Join(slices.Sorted(maps.Keys(s)), "")), 0o644))
}

// lacks returns the lines of a list that are not in the surface.
func (s surface) lacks(list string) (gone []string) {
	for line := range strings.Lines(list) {
		if !s[line] {
			gone = append(gone, strings.TrimSuffix(line, "\n"))
		}
	}
	return gone
}

func (s surface) addCommands(t testing.TB) {
	for _, page := range helpPages(t, "") {
		s.add("command %s", page.command)
		for _, f := range page.flags {
			s.add("flag %s --%s%s", page.command, f.name, strings.Repeat(" VALUE", min(len(f.value), 1)))
			if f.standard != "" {
				s.add("default %s --%s %s", page.command, f.name, f.standard)
			}
		}
	}
}

// addWorker leaves a review and a dead letter in the database.
func (s surface) addWorker(t testing.TB, in setup) {
	families, worker, address := metricFamilies(t, in)
	for _, f := range families {
		s.add("metric %s %s %v", f.name, f.kind, f.labels)
	}
	s.addRoutes(t, "run", address, "/metrics", "/healthz", "/readyz")
	worker.signal(t, os.Interrupt).exits(t, 0)
}

func (s surface) addRoutes(t testing.TB, command string, address endpoints, paths ...string) {
	for _, path := range paths {
		if address.status(t, path) != 404 {
			s.add("route %s GET %s", command, path)
		}
	}
}

// addViews adds the columns of those that the manual lists.
func (s surface) addViews(t testing.TB, in setup) {
	manual := repositoryFile(t, "docs/reference/sql.md")
	for _, line := range testenv.Lines(t, in.db,
		"SELECT table, name, type FROM system.columns WHERE database = currentDatabase() "+
			"AND table IN (SELECT name FROM system.tables WHERE database = currentDatabase() AND engine = 'View')") {
		// LowCardinality is a way of storing, which no query sees.
		column := strings.SplitN(regexp.MustCompile(`LowCardinality\((\w+)\)`).ReplaceAllString(line, "$1"), "|", 3)
		if strings.Contains(manual, "\n| `"+column[0]+"` |") {
			s.add("column %s.%s %s", column[0], column[1], column[2])
		}
	}
}

// addOutputs adds the keys that commands print with --json.
func (s surface) addOutputs(t testing.TB, in setup) {
	add := func(command string, line []byte) {
		var value any
		testenv.Check(t, json.Unmarshal(line, &value))
		s.addKeys("json opine "+command+" ", value)
	}
	files := strings.NewReplacer(
		"FILE", writeFile(t, `{"id": "b", "text": "The zip is awful.", "rating": 1, "time": "2026-03"}`),
		"LABELS", writeFile(t, start(t, "score", "--json", "--text", "Rude staff").exits(t, 0).stdout.String()),
	)
	for _, command := range []string{
		"version", "score FILE", "eval LABELS", "publish FILE --dry-run", "publish FILE", "run --dry-run", "doctor",
		"dlq list", "dlq retry",
		"replay --promote", "versions diff v1 v2", "versions rollback", "versions promote v2", "versions list",
		"status", "report",
		"themes suggest", "themes show", "report --by theme", "bench FILE --seconds 0.05",
		"check-device FILE --labels LABELS",
	} {
		if command == "themes show" {
			in.run(t, "themes", "add", "electronics")
		}
		for line := range strings.Lines(in.run(t, strings.Fields(files.Replace(command)+" --json")...).
			stdout.String()) {
			add(command, []byte(line))
		}
	}
	addresses, err := json.Marshal(servers.Addresses)
	testenv.Check(t, err)
	add("local", addresses)
}

// addKeys leaves out the types of values, since one run's may be null.
func (s surface) addKeys(path string, value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			s.addKeys(path+"[]", item)
		}
	case map[string]any:
		for key, item := range value {
			s.add("%s.%s", path, key)
			if key != "nodes" { // Its keys are ONNX Runtime's names.
				s.addKeys(path+"."+key, item)
			}
		}
	}
}

// addAPI adds the dashboard's routes, with their parameters and the keys of their bodies.
func (s surface) addAPI(t testing.TB, in setup) {
	dashboard := in.start(t, "dashboard", "--listen", ":0")
	address := dashboardEndpoints(t, dashboard)
	s.addRoutes(t, "dashboard", address, "/", "/healthz", "/api/openapi.json")
	_, description := address.get(t, "/api/openapi.json")
	dashboard.signal(t, os.Interrupt).exits(t, 0)

	var document map[string]any
	testenv.Check(t, json.Unmarshal([]byte(description), &document))
	for path := range dig(document, "paths") {
		for method := range dig(document, "paths", path) {
			route, operation := strings.ToUpper(method)+" "+path, dig(document, "paths", path, method)
			s.add("route dashboard %s", route)
			parameters, _ := operation["parameters"].([]any)
			for _, parameter := range parameters {
				s.add("api %s ?%s", route, dig(parameter)["name"])
			}
			s.addSchema("api "+route+" takes ",
				dig(operation, "requestBody", "content", "application/json", "schema"), document, nil)
			s.addSchema("api "+route+" gives ",
				dig(operation, "responses", "200", "content", "application/json", "schema"), document, nil)
		}
	}
}

// addSchema adds the keys and types of a JSON Schema. within holds the references that led to it.
func (s surface) addSchema(path string, schema, document map[string]any, within []string) {
	if reference, ok := schema["$ref"].(string); ok && !slices.Contains(within, reference) {
		s.addSchema(path, dig(document, strings.Split(reference, "/")[1:]...), document,
			append(slices.Clone(within), reference))
	}
	if items := dig(schema, "items"); items != nil {
		s.addSchema(path+"[]", items, document, within)
	}
	for key := range dig(schema, "properties") {
		property, kind := dig(schema, "properties", key), ""
		if property["type"] != nil {
			kind = fmt.Sprint(" ", property["type"])
		}
		s.add("%s.%s%s", path, key, kind)
		s.addSchema(path+"."+key, property, document, within)
	}
}

// dig returns the JSON object under those keys, or nil.
func dig(value any, keys ...string) map[string]any {
	object, _ := value.(map[string]any)
	for _, key := range keys {
		object, _ = object[key].(map[string]any)
	}
	return object
}
