package e2e

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"

	"opine/internal/testenv"
)

func TestTheDemoKeepsAUsersReviewsApartFromTheSample(t *testing.T) {
	t.Parallel()
	private := []string{"XDG_DATA_HOME=" + t.TempDir()} // No opine local is running there.
	alone := func(args ...string) *process { return startProgram(t, binary, private, args...) }
	first := writeFile(t, `{"text": "The zip is awful."}`+"\n"+`{"text": "The zip is awful."}`)
	const quickly = "--local-kafka=embedded" // The sample gets Apache Kafka.
	alone("demo", quickly, "--no-serve", first).exits(t, 0).says(t, "2 reviews, 0 with no aspect")

	sample := alone("demo", "--no-serve").exits(t, 0)
	sample.says(t, "FIX FIRST", "never arrived", "Rising", "ASKED FOR", "PRAISED", "279 reviews,", "made up")

	// Without --no-serve it ends on the dashboard, and other commands find its servers.
	again := alone("demo", quickly, first, writeFile(t, `{"text": "Lovely fabric."}`))
	if status, body := dashboardEndpoints(t, again).get(t, "/api/reviews"); !strings.HasPrefix(body, `{"total":3,`) {
		t.Errorf("the dashboard says %d %s", status, body)
	}
	alone("report").exits(t, 0).says(t, "3 reviews,", "zip", "fabric")
	if said := again.stdout.String(); strings.Contains(said, "clickhouse://") || !strings.Contains(said, "are kept") {
		t.Errorf("the demo shows a password, or not how to come back:\n%s", said)
	}
	alone("report", "--product", "coat").exits(t, 0).says(t, "Nothing matches")
	alone("themes", "suggest", "--top", "0").exits(t, 0).says(t, "zip", "fabric")
	again.signal(t, os.Interrupt).exits(t, 0).says(t, "3 reviews,")
	alone("report").exits(t, 1).
		says(t, "opine local is not running", "\nSee: ", "docs/how-to/troubleshoot.md#no-servers-are-running\n")
}

// It uses the default database, so it runs alone.
func TestLocalServersAreFoundAndGuarded(t *testing.T) {
	start(t, "migrate", "--time-zone", "Europe/Paris").exits(t, 0).says(t, "Database opine is up to date")
	start(t, "report").exits(t, 0).says(t, "No review has been counted yet")
	start(t, "local", "--dir", filepath.Join(os.Getenv("XDG_DATA_HOME"), "servers")).exits(t, 1).
		says(t, "another opine is using it")

	address, err := url.Parse(servers.ClickHouseHTTP + "/?query=SELECT+count()+FROM+opine.reviews")
	testenv.Check(t, err)
	for _, allowed := range []bool{true, false} {
		response, err := http.Get(address.String())
		testenv.Check(t, err)
		response.Body.Close()
		if (response.StatusCode == http.StatusOK) != allowed {
			t.Errorf("user %q got %s", address.User.Username(), response.Status)
		}
		address.User = nil
	}
}

func TestScorePrintsTheDocumentedResult(t *testing.T) {
	t.Parallel()
	file := writeFile(t,
		`{"id": "r1", "text": "Great screen. Bought it in May.", "product": "x1", "rating": 4, "time": "2026-03"}`)
	var got map[string]any
	testenv.Check(t, json.Unmarshal([]byte(start(t, "score", file, "--json").exits(t, 0).stdout.String()), &got))
	triplet := got["sentences"].([]any)[0].(map[string]any)["triplets"].([]any)[0].(map[string]any)
	if confidence := triplet["confidence"].(float64); confidence < 0.5 || confidence > 1 ||
		!strings.Contains(got["model"].(string), "@") {
		t.Errorf("got %v", got)
	}
	delete(triplet, "confidence")
	delete(got, "model")
	want := `{"id":"r1","language":"en","product":"x1","rating":4,"sentences":[{"end":13,"overall":[],"start":0,` +
		`"triplets":[{"aspect":{"end":12,"name":"screen","start":6,"text":"screen"},"category":"picture",` +
		`"kind":"opinion","opinion":{"end":5,"start":0,"text":"Great"},"sentiment":"positive"}]},` +
		`{"end":31,"overall":[],"start":14,"triplets":[]}],"status":"scored","text":"Great screen. ` +
		`Bought it in May.","time":"2026-03"}`
	if rest, _ := json.Marshal(got); string(rest) != want {
		t.Errorf("got  %s\nwant %s", rest, want)
	}
	start(t, "score", "--text", "Rude staff").exits(t, 0).says(t, "ASPECT", "staff", "negative", "CATEGORY")
	start(t, "score", "--text", "Please add a dark mode.").exits(t, 0).says(t, "request", "features")
	start(t, "score", "--text", "Please add a dark mode.", "--convention", "semeval").exits(t, 0).says(t, "no finding")
	start(t, "score", "--text", "Rude staff", "--convention", "paper").exits(t, 2).says(t, "findings or semeval")
}

func TestBadRowsAreReportedAndTheRestGoesThrough(t *testing.T) {
	t.Parallel()
	file := writeFile(t,
		`{"id": "a", "text": "Nice case."}`+"\n\n"+`{"id": "b"}`+"\n"+`{"id": "c", "text": "", "time": "soon"}`)
	s := newSetup(t)
	s.start(t, "publish", file).exits(t, 1).
		says(t, `line 3: the message has no "text"`, "Sent 2 reviews", "left unknown in 1 review")
	want := `{"id":"a","text":"Nice case.","time":null}` + "\n" + `{"id":"c","text":"","time":null}` + "\n"
	if got := start(t, "publish", file, "--dry-run", "--json").exits(t, 1).stdout.String(); got != want {
		t.Errorf("a dry run printed:\n%s", got)
	}
	var statuses []string
	for _, r := range testenv.JSONLines[struct{ ID, Status string }](t,
		writeFile(t, start(t, "score", file, "--json").exits(t, 1).stdout.String())) {
		statuses = append(statuses, r.ID, r.Status)
	}
	if got := strings.Join(statuses, " "); got != "a scored b failed c empty" {
		t.Errorf("score gave %s", got)
	}
}

func TestMistakesGetTheirExitCodeAndAWayOut(t *testing.T) {
	t.Parallel()
	s := newSetup(t)
	start(t, "scoar").exits(t, 2).says(t, "score")
	start(t, "publish").exits(t, 2).says(t, "opine publish needs FILE...", "opine publish --help")
	start(t, "run", "reviews.csv").exits(t, 2).says(t, `opine run takes only flags, not "reviews.csv"`)
	start(t, "versions", "promote", "v1", "v2").exits(t, 2).says(t, `takes VERSION, not "v1 v2"`)
	start(t, "dlq", "list", "17").exits(t, 2).says(t, "like reviews-0@17")
	s.start(t, "run", "--records", "3").exits(t, 2).says(t, "needs --dry-run")
	s.start(t, "run", "--dry-run").exits(t, 1).says(t, "does not exist", "opine publish")
	start(t, "run", "--device", "tpu").exits(t, 2).says(t, "cuda:N")
	start(t, "report", "--json", "--csv").exits(t, 2).says(t, "csv")
	start(t, "score", "--text", "a", "file").exits(t, 2).says(t, "either")
	start(t, "score", "missing.jsonl").exits(t, 1).says(t, "missing.jsonl")
	start(t, "score", "--text", "a", "--model", t.TempDir()).exits(t, 1).says(t, "--model", "manifest.json")
	start(t, "score", "--text", "a", "--device", "cuda:999").exits(t, 1).says(t, "cuda:999")
	start(t, "publish", "--dry-run", writeFile(t, "id,msg\n1,Nice")).exits(t, 1).
		says(t, "found: id, msg", "--text-column msg")
	s.start(t, "run", "--no-migrate").exits(t, 1).says(t, "opine migrate")
	s.start(t, "run", "--until-idle").exits(t, 1).says(t, "does not exist", "opine publish")
}

func TestLongWorkShowsProgressOnATerminal(t *testing.T) {
	t.Parallel()
	s := newSetup(t)
	s.produce(t, numbered(110, `{"id": "r%d", "text": "Great screen."}`)...)
	cmd := exec.CommandContext(t.Context(), binary, "run", "--until-idle", "--topic", s.topic.Topic(), "--clickhouse",
		s.dsn)
	terminal, err := pty.Start(cmd)
	testenv.Check(t, err)
	defer terminal.Close()
	screen, _ := io.ReadAll(terminal) // A terminal ends with an error.
	if err := cmd.Wait(); err != nil || !strings.Contains(string(screen), "Scoring") ||
		!strings.Contains(string(screen), "/110") {
		t.Errorf("%v\n%s", err, screen)
	}
}

// dashboardEndpoints waits for a process to serve the dashboard.
func dashboardEndpoints(t testing.TB, p *process) endpoints {
	t.Helper()
	return endpoints(strings.Trim(strings.TrimPrefix(dashboardOf(t, p), "http:"), "/"))
}
