package testenv

import (
	"strings"
	"sync"
	"testing"

	"opine/internal/store"
)

// A view's definition has its columns, so it can be made before what it reads. A materialised view cannot.
const selectDefinitions = `SELECT groupArray(create_table_query) FROM (SELECT create_table_query FROM system.tables
	WHERE database = currentDatabase() ORDER BY engine = 'MaterializedView', engine = 'View', name)`

// schema is what the migrations made of one database.
type schema struct {
	mutex       sync.Mutex
	database    string
	definitions []string
	migrations  [][]any
}

// SetUp gives a fresh database all tables and views. It migrates the first, and copies the outcome to the others,
// which takes a third of the time.
func (s *Servers) SetUp(t testing.TB, db *store.DB) {
	t.Helper()
	if s.schema.learn(t, db) {
		return
	}
	server, err := db.Server()
	Check(t, err)
	defer server.Close()
	Check(t, server.Exec(t.Context(), "CREATE DATABASE "+db.Name()))
	for _, definition := range s.schema.definitions {
		Check(t, db.Exec(t.Context(), strings.ReplaceAll(definition, s.schema.database, db.Name())))
	}
	Check(t, db.Insert(t.Context(), "INSERT INTO migrations (name)", s.schema.migrations))
}

// learn migrates a database and notes the outcome, unless that is known. It reports whether it did.
func (s *schema) learn(t testing.TB, db *store.DB) bool {
	t.Helper()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.database != "" {
		return false
	}
	names, err := db.Migrate(t.Context())
	Check(t, err)
	Check(t, db.QueryRow(t.Context(), selectDefinitions).Scan(&s.definitions))
	for _, name := range names {
		s.migrations = append(s.migrations, []any{name})
	}
	s.database = db.Name()
	return true
}
