package record

import (
	"cmp"
	"slices"
)

// This file decides which of two states of one review wins. docs/background/identity.md gives the rule in words.

const (
	// clockError is how wrong a time can be through its zone alone, in milliseconds.
	clockError = 24 * 3600 * 1000
	// earliest is the time of a state that tells none. Only rows that must lose rank below it.
	earliest = 1
)

// basis says how the time of a state is known.
type basis int

const (
	// stated is an as_of, an --exported-at, or the sending of a delete.
	stated basis = iota
	// sent is the record's own time, for a topic's message without an as_of.
	sent
	// atLeast is a lower bound: the latest time of writing in the message or its file.
	atLeast
)

// stateTime is when a state was current. It is never past the watermark.
type stateTime struct {
	at    int64
	basis basis
}

// believesAsOf is false for an as_of in the future. That is a mistake, and would hold back every edit until then.
func (r Row) believesAsOf() bool {
	return !r.Result.AsOf.IsZero() && r.Result.AsOf.UnixMilli() <= r.Watermark+clockError
}

func (r Row) stateTime() stateTime {
	within := func(at int64, b basis) stateTime { return stateTime{min(max(at, earliest), r.Watermark), b} }
	asOf := r.Result.AsOf
	switch {
	case r.believesAsOf():
		return within(max(asOf.UnixMilli(), r.Origin.ExportedAt), stated)
	case r.Origin.ExportedAt != 0:
		return within(r.Origin.ExportedAt, stated)
	case r.Result.Deleted:
		return within(r.Watermark, stated)
	case r.Origin.fromFile():
		return within(r.Origin.Newest, atLeast)
	case asOf.IsZero():
		return within(r.Watermark, sent)
	}
	written, _ := r.writtenAt()
	if written > r.Watermark {
		written = 0
	}
	return within(written, atLeast)
}

// beats reports whether the row replaces the state that its review is in.
func (r Row) beats(current Row) bool {
	h, t := *current.History, r.stateTime()
	sameFile := r.Origin.fromFile() && r.Origin.File == h.File
	switch {
	case current.Erased:
		return false
	case (r.BackfillOf == "") != (current.BackfillOf == ""):
		return r.BackfillOf == ""
	case sameFile && r.Origin.Row != h.Row && r.believesAsOf() && current.believesAsOf():
		return cmp.Or(r.Result.AsOf.Compare(current.Result.AsOf), cmp.Compare(r.Origin.Row, h.Row)) > 0
	case sameFile:
		return r.Origin.Row >= h.Row
	case !r.after(current.Position):
		// It is delivered again, or comes late from another partition. Times decide, as they do in ClickHouse.
		r.History = &History{Rank: t.at}
		return r.Order().Cmp(current.Order()) >= 0
	case !r.Origin.fromFile():
		return t.basis != stated || t.at >= h.HeldAt
	case t.at > h.HeldAt || r.rereads(h) || r.corrects(h) || r.addsReply(h):
		return true
	case t.at < h.HeldAt && t.basis == stated, t.at < h.StatedAt && t.at > earliest:
		return false
	}
	// The times cannot tell. What is new wins, and what the review has left behind does not come back.
	return !r.repeats(current)
}

// rereads reports whether a file's row is the one that gave the current state, perhaps read with other flags.
func (r Row) rereads(h History) bool {
	if !r.Origin.fromFile() || h.File != 0 {
		return r.Origin.fromFile() && r.Origin.File == h.File && r.Origin.Row == h.Row
	}
	// Release 0.1.0 noted no file, and took the times of some in the wrong zone.
	t := r.stateTime()
	return t.basis == stated && t.at < h.StatedAt && h.HeldAt-t.at <= clockError && r.describe().Words == h.Words
}

// repeats reports whether a file's row gives a state that the review has left.
func (r Row) repeats(current Row) bool {
	h, row := current.History, r.describe()
	if row.Words == h.Words {
		return slices.Contains(h.Replaced, row.File)
	}
	// A delete or a message without a date is no earlier export, so it came after whatever state is not known.
	forgotten := len(h.Replaced) == 0 && (current.Result.Deleted || h.File == 0 && h.Day == "" && row.Day != "")
	return forgotten || h.had(row.Words) || r.wasMisreadAs(h) || slices.Contains(h.Replaced, row.File)
}

// replace returns the row with a history and an order that put it in place of the current one.
func (r Row) replace(current Row) Row {
	h := r.historyAfter(*current.History)
	if r.Position == current.Position && !current.failed() { // It is the same record, delivered again.
		h = *current.History
	}
	if r.BackfillOf == "" && current.BackfillOf != "" {
		// A backfill is sent later than it was current, so its times would hold back the live topic's next delete.
		first := r.firstHistory()
		h.Rank, h.HeldAt, h.StatedAt, h.Inherited = first.Rank, first.HeldAt, first.StatedAt, false
	}
	if !r.Result.Deleted {
		r.Result.Source, r.Result.Product = h.Source, h.Product
	}
	r.History = &h
	r.keepReply(*current.History)
	return r
}

// loseTo returns the row with an order below the current one's. It is stored all the same, since a
// checkpoint moves only over rows that are there, and ClickHouse drops it at a merge.
func (r Row) loseTo(current Row) Row {
	h := r.firstHistory()
	h.Rank = max(0, min(h.Rank, current.rank()-1))
	r.History = &h
	return r
}

// failAfter returns what to store for a record that could not be read or scored. It leaves a good state as it is.
func (r Row) failAfter(current Row, known bool) Row {
	r.History = &History{}
	switch {
	case !known || current.Erased:
	case current.failed():
		r.History.Rank = current.rank()
	case r.Columns != "" && r.after(current.Position):
		// The next change event may leave out what this one brought.
		h := *current.History
		h.Rank = r.Watermark
		current.Position, current.BackfillOf, current.Columns, current.History = r.Position, r.BackfillOf, r.Columns, &h
		return current
	case r.Order().Cmp(current.Order()) > 0: // As any live row is above a backfill's.
		return current
	}
	return r
}
