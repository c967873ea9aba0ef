package record

import "opine/internal/manual"

// IncidentType names what went wrong in a partition.
type IncidentType string

// The types of incident. The first two mean that ClickHouse may lack something for good.
const (
	RemovedUnread IncidentType = "removed_unread"
	DeletesMissed IncidentType = "deletes_missed"
	Paused        IncidentType = "paused"
	Rewound       IncidentType = "rewound"
)

// IncidentTypes lists them all.
func IncidentTypes() []IncidentType {
	return []IncidentType{RemovedUnread, DeletesMissed, Paused, Rewound}
}

// Summary says what happened, in a log or to an operator.
func (t IncidentType) Summary() string {
	return map[IncidentType]string{
		RemovedUnread: "Kafka removed records before they were read",
		DeletesMissed: "records were read later than Kafka keeps tombstones, so deletes may have been missed",
		Paused:        "paused the partition, because its records fail or would be misread",
		Rewound:       "ClickHouse lacks what was stored, as after a restore, so it is read again",
	}[t]
}

// Remedy says what an operator can do.
func (t IncidentType) Remedy() string {
	return map[IncidentType]string{
		RemovedUnread: "send those reviews again from their source, and lengthen the topic's retention",
		DeletesMissed: "send the deletes of that time again, and lengthen the topic's delete.retention.ms",
		Paused: "mend --map and restart, then opine dlq retry; " +
			"or take the records as they are with --pause-after 0",
		Rewound: "opine erase --again, for what was erased since the backup",
	}[t]
}

// Place is where the manual says more.
func (t IncidentType) Place() manual.Place {
	return map[IncidentType]manual.Place{
		RemovedUnread: manual.RecordsLost,
		DeletesMissed: manual.RecordsLost,
		Paused:        manual.Paused,
		Rewound:       manual.RowsLost,
	}[t]
}

// Incident is something that an operator must hear of. It is stored, so that it outlasts the log.
type Incident struct {
	Type IncidentType
	// From and To are the offsets concerned. To is exclusive.
	From, To int64
	Detail   string
}
