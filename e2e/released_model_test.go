package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"opine/infer"
	"opine/internal/testenv"
)

func TestAReleasedDatabaseKeepsItsModelUntilAReplayWithTheBuiltinOne(t *testing.T) {
	t.Parallel()
	// The released data was scored by a user's own bundle, so only a later format makes the built-in model newer.
	old, err := infer.OpenBundle(os.DirFS(releasedBundle(t)))
	testenv.Check(t, err)
	builtin, newer := builtinBundle(t), ""
	if builtin.Format() > old.Format() {
		newer = builtin.Name()
	}

	// The demo's servers are found by no other test, and serve the commands below.
	dir, private := unpackReleased(t, filepath.Join(testenv.Root(), released, "0.1.0")),
		[]string{"XDG_DATA_HOME=" + t.TempDir()}
	more := writeFile(t, `{"id": "more", "text": "The soup was great."}`)
	demo := startProgram(t, binary, private, "demo", more, "--dir", dir, "--local-kafka", "auto", "--listen", "0")
	home, b := dashboardOf(t, demo), newBrowser(t)
	opine := func(args ...string) *process { return startProgram(t, binary, private, args...) }
	expectModel := func(active, newer string) {
		t.Helper()
		var state struct{ Model string }
		_, body := dashboardEndpoints(t, demo).get(t, "/api/state")
		testenv.Check(t, json.Unmarshal([]byte(body), &state))
		if state.Model != active {
			t.Errorf("the active model is %s, want %s", state.Model, active)
		}
		expectNewerModelAdvice(t, opine("status", "--window", "1ms").exits(t, 0), newer)
		opine("status", "--window", "1ms", "--json").exits(t, 0).says(t, `"newer_model":"`+newer+`"`)
		b.open(home + "?page=overview")
		b.shows(".tile:first-child strong", "5") // The sample has four reviews, and the demo added one.
		if newer == "" {
			b.shows("#newer-model")
		} else {
			b.shows("#newer-model code", "opine replay --model builtin --promote")
			opine(
				"report",
				"--by",
				"problem",
			).exits(
				t,
				0,
			).says(
				t,
				"no categories",
				"opine replay --model builtin --promote",
			)
			b.open(home)
			b.shows("#no-problems code", "opine replay --model builtin --promote")
			b.shows(".tile:first-child strong", "5")
		}
	}

	expectNewerModelAdvice(t, demo, newer)
	opine("run", "--until-idle", "--model", "builtin").exits(t, 1).says(t, "opine replay --promote")
	expectModel(old.Name(), newer)

	opine("replay", "--model", "builtin", "--promote").exits(t, 0).says(t, "is now active")
	expectModel(builtin.Name(), "")
	demo.signal(t, os.Interrupt).exits(t, 0)
}
