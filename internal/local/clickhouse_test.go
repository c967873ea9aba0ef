package local

import (
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"opine/internal/store"
)

func TestMain(m *testing.M) {
	ServeIfChild()
	os.Exit(m.Run())
}

// check ends the test at an error. Package testenv has the same, but imports this one.
func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newClickHouse returns one that is not started yet, and is ended with the test.
func newClickHouse(t *testing.T, dir string) *ClickHouse {
	t.Helper()
	ports, err := reserve(make([]int, 2), true)
	check(t, err)
	c := &ClickHouse{Dir: dir, Port: ports[0], HTTPPort: ports[1]}
	t.Cleanup(func() { c.Kill() })
	return c
}

func open(t *testing.T, dsn string) *store.DB {
	t.Helper()
	db, err := store.Open(store.Config{DSN: dsn})
	check(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

func TestOnlyItsOwnerCanUseOrStopTheLocalClickHouse(t *testing.T) {
	c := newClickHouse(t, t.TempDir())
	check(t, c.Start(t.Context()))
	for _, statement := range []string{
		"SELECT 1", "SYSTEM STOP LISTEN TCP", "SYSTEM STOP LISTEN HTTP", "KILL QUERY WHERE 1",
	} {
		for _, user := range []string{"", "default@", "opine@"} {
			db := open(t, "clickhouse://"+user+loopback(c.Port)+"/system")
			if err := db.Exec(t.Context(), statement); !store.Refused(err) {
				t.Errorf("%s as %q: %v", statement, user, err)
			}
			for _, query := range []string{"", "session_id=1", "max_sessions_for_user=0", "profile=default"} {
				response, err := http.Post("http://"+user+loopback(c.HTTPPort)+"/?"+query, "",
					strings.NewReader(statement))
				check(t, err)
				body, err := io.ReadAll(response.Body)
				check(t, err)
				check(t, response.Body.Close())
				if response.StatusCode == http.StatusOK {
					t.Errorf("%s as %q by HTTP with %q: %s", statement, user, query, body)
				}
			}
		}
	}
	for _, owner := range []string{c.DSN, c.URL} {
		check(t, open(t, owner+"/system").Exec(t.Context(), "SELECT 1"))
	}
}
