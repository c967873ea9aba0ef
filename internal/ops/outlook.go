package ops

import (
	"slices"

	"opine/internal/record"
)

// Outlook says what will become of the records that wait, and of new ones.
type Outlook string

// The outlooks. Of several that hold, the first is given.
const (
	// NoWorker means that none is alive, whether or not records wait.
	NoWorker Outlook = "no_worker"
	// Unread means that workers are alive, but all are blocked, or records wait in a topic that none reads.
	Unread   Outlook = "unread"
	CaughtUp Outlook = "caught_up"
	// Paused means that all the records that wait are in paused partitions.
	Paused     Outlook = "paused"
	CatchingUp Outlook = "catching_up"
	// FallingBehind means that records arrive at least as fast as they are stored.
	FallingBehind Outlook = "falling_behind"
	// NothingStoredYet means that a worker reads the topic, and has stored nothing in the last minute.
	NothingStoredYet Outlook = "nothing_stored_yet"
)

func (s Status) outlook() Outlook {
	var waiting, unread, paused int
	for _, p := range s.Partitions {
		if p.LagRecords == 0 {
			continue
		}
		waiting++
		if !s.Workers.Score(p.Topic) {
			unread++
		}
		if slices.ContainsFunc(s.Incidents, p.isPausedBy) {
			paused++
		}
	}
	allBlocked := true
	for _, w := range s.Workers {
		allBlocked = allBlocked && w.Blocked != ""
	}
	switch {
	case len(s.Workers) == 0:
		return NoWorker
	case allBlocked || unread > 0:
		return Unread
	case waiting == 0:
		return CaughtUp
	case paused == waiting:
		return Paused
	case s.CatchUpSeconds != nil:
		return CatchingUp
	case s.StoredRate > 0:
		return FallingBehind
	}
	return NothingStoredYet
}

func (p PartitionStatus) isPausedBy(i IncidentStatus) bool {
	return i.Topic == p.Topic && i.Partition == p.Partition && record.IncidentType(i.Type) == record.Paused
}
