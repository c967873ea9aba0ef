package store_test

import (
	"testing"

	"github.com/google/uuid"

	"opine/internal/store"
	"opine/internal/testenv"
)

func TestOnlyALiveWorkerThatIsNotBlockedScoresItsTopics(t *testing.T) {
	db, _ := servers.Database(t)
	if workers, err := db.Workers(t.Context()); err != nil || len(workers) != 0 {
		t.Fatalf("before there is a database: %v, %v", workers, err)
	}
	_, err := db.Migrate(t.Context())
	testenv.Check(t, err)
	beat := func(topic, blocked string) store.Worker {
		w := store.Worker{ID: uuid.New(), Topics: []string{topic}, Blocked: blocked}
		testenv.Check(t, db.SaveHeartbeat(t.Context(), w, false))
		return w
	}
	beat("live", "")
	beat("blocked", "it has other settings")
	testenv.Check(t, db.SaveHeartbeat(t.Context(), beat("stopped", ""), true))
	testenv.Check(t, db.Exec(t.Context(),
		"INSERT INTO heartbeats (worker, at, topics) SELECT generateUUIDv4(), now() - 21, ['killed']"))

	workers, err := db.Workers(t.Context())
	if err != nil || len(workers) != 2 {
		t.Fatalf("%v, %v", workers, err)
	}
	for _, topic := range []string{"live", "blocked", "stopped", "killed", "unread"} {
		if workers.Score(topic) != (topic == "live") {
			t.Errorf("topic %s is scored: %v", topic, workers.Score(topic))
		}
	}
}
