package record

// IncidentKind names what befell a partition.
type IncidentKind string

// The kinds of incident. The first two mean that ClickHouse may lack something for good.
const (
	RemovedUnread IncidentKind = "removed_unread"
	DeletesMissed IncidentKind = "deletes_missed"
	Paused        IncidentKind = "paused"
	Rewound       IncidentKind = "rewound"
)

// IncidentKinds lists them all.
func IncidentKinds() []IncidentKind {
	return []IncidentKind{RemovedUnread, DeletesMissed, Paused, Rewound}
}

// Summary says what happened, in a log or to an operator.
func (k IncidentKind) Summary() string {
	return map[IncidentKind]string{
		RemovedUnread: "Kafka removed records before they were read",
		DeletesMissed: "records were read later than Kafka keeps tombstones, so deletes may have been missed",
		Paused:        "paused the partition, because nearly all of its recent records fail",
		Rewound:       "ClickHouse lacks what was stored, as after a restore, so it is read again",
	}[k]
}

// Remedy says what an operator can do.
func (k IncidentKind) Remedy() string {
	return map[IncidentKind]string{
		RemovedUnread: "publish those reviews again from their source, and lengthen the topic's retention",
		DeletesMissed: "publish the deletes of that time again, and lengthen the topic's delete.retention.ms",
		Paused:        "mend --map and restart, then opine dlq retry; or let them become dead letters with --pause-after 0",
		Rewound:       "repeat any opine erase since the backup",
	}[k]
}

// Incident is something that an operator must hear of. It is stored, so that it outlasts the log.
type Incident struct {
	Kind IncidentKind
	// From and To are the offsets concerned. To is exclusive.
	From, To int64
	Detail   string
}
