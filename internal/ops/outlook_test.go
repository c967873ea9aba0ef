package ops

import (
	"testing"

	"opine/internal/record"
	"opine/internal/store"
)

func TestTheOutlookGoesByTheWorkersThatAreAlive(t *testing.T) {
	reading := store.Workers{{Topics: []string{"reviews"}}}
	idle, backlog := []PartitionStatus{{Topic: "reviews"}}, []PartitionStatus{{Topic: "reviews", LagRecords: 9}}
	pause := []IncidentStatus{{Topic: "reviews", Type: string(record.Paused)}}
	for _, c := range []struct {
		status Status
		want   Outlook
	}{
		{Status{Partitions: idle}, NoWorker},
		{Status{Partitions: backlog}, NoWorker},
		{Status{Partitions: idle, Workers: reading}, CaughtUp},
		{Status{Partitions: idle, Workers: store.Workers{{Topics: []string{"reviews"}, Blocked: "why"}}}, Unread},
		{Status{Partitions: backlog, Workers: store.Workers{{Topics: []string{"other"}}}}, Unread},
		{Status{Partitions: backlog, Workers: reading, Incidents: pause}, Paused},
		{Status{Partitions: backlog, Workers: reading, StoredRate: 3, CatchUpSeconds: new(3.0)}, CatchingUp},
		{Status{Partitions: backlog, Workers: reading, StoredRate: 3, ArrivalRate: 4}, FallingBehind},
		{Status{Partitions: backlog, Workers: reading}, NothingStoredYet},
	} {
		if got := c.status.outlook(); got != c.want {
			t.Errorf("%s, want %s for %+v", got, c.want, c.status)
		}
	}
}
