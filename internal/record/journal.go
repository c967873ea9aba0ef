package record

import (
	"slices"
	"time"
)

// This file says what a worker writes down so that an import can be undone. recount.go reads it again.

// Import is one loading of a file. Each of its messages names it, so that publishing needs no database.
type Import struct {
	ID string `json:"id"`
	// File is the file's name, without its folder.
	File string    `json:"file"`
	At   time.Time `json:"at"`
}

// EntryKind says what an [Entry] holds.
type EntryKind string

const (
	// StateEntry has a stored row as a message found it, which owed nothing to any import.
	StateEntry EntryKind = "state"
	// MessageEntry has a message as it was before it was settled.
	MessageEntry EntryKind = "message"
	// LinkEntry says that a message which is filed under another id changed this one, or depended on it.
	LinkEntry EntryKind = "link"
)

// Entry is a line of the journal. The journal has every imported message, every later message about the same
// reviews, and the states that those found.
type Entry struct {
	// Review is where the entry is filed, which never changes.
	Review ReviewKey
	Kind   EntryKind
	Position
	// Import is the id of the message's import, or empty.
	Import string
	// Owner is the id of the review that the record belongs to now. A link has one only if it left a marker.
	Owner string
	// Linked are the other ids that must be recounted with this one.
	Linked []string
	// Row is nil in a link, and in a message of an import that was undone.
	Row *Row
	// FoundBy is the position of the message that found a state.
	FoundBy Position
	// Partial is set on a state that was looked up without its text. It is not stored so.
	Partial bool
}

// OwnerKey returns the key under which `opine erase` removes the entry.
func (e Entry) OwnerKey() ReviewKey { return ReviewKey{e.Review.Topic, e.Owner} }

// SettleAndJournal is [Known.Settle], and also returns what the journal needs. Store that before the rows.
// A message that neither comes from an import nor meets a review that did gives no entry.
func (k *Known) SettleAndJournal(r Row) (settled Row, implied []Row, entries []Entry) {
	met := k.metBy(r)
	if r.Origin.Import == nil && !slices.ContainsFunc(met, Row.journalled) {
		settled, implied = k.Settle(r)
		return settled, implied, nil
	}
	for _, row := range met {
		if !row.journalled() && !row.Erased {
			state := stateEntry(row, r.Position)
			state.Partial = k.lookedUp[row.ReviewKey()]
			entries = append(entries, state)
		}
	}
	settled, implied = k.Settle(r)
	if k.rows[settled.ReviewKey()].Erased {
		return settled, implied, nil
	}
	for _, row := range append(implied, settled) {
		row.History.Journalled = true
	}
	message := Entry{
		Review: settled.ReviewKey(), Kind: MessageEntry, Position: r.Position, Import: r.Origin.ImportID(),
		Owner: settled.Result.ID, Row: &r,
	}
	links := message.link(met, implied)
	return settled, implied, append(append(entries, message), links...)
}

func stateEntry(row Row, foundBy Position) Entry {
	row.History, row.Generation = new(*row.History), 0
	return Entry{
		Review: row.ReviewKey(), Kind: StateEntry, Position: row.Position, Owner: row.Result.ID, Row: &row,
		FoundBy: foundBy,
	}
}

// link adds to a message's entry the ids of the rows that it met and implied, and returns the links that lead back.
func (e *Entry) link(met, implied []Row) (links []Entry) {
	linked := map[string]bool{e.Review.ID: true}
	for i, row := range slices.Concat(implied, met) {
		id := row.Result.ID
		if linked[id] {
			continue
		}
		linked[id] = true
		link := Entry{
			Review: row.ReviewKey(), Kind: LinkEntry, Position: e.Position, Import: e.Import,
			Linked: []string{e.Review.ID},
		}
		if i < len(implied) && row.IsMarker() {
			link.Owner = id
		}
		links = append(links, link)
		if !slices.Contains(e.Linked, id) {
			e.Linked = append(slices.Clip(e.Linked), id)
		}
	}
	return links
}

// metBy returns the winning rows that decide what becomes of a message.
func (k *Known) metBy(r Row) (met []Row) {
	meet := func(key ReviewKey) (_ Row, isNew bool) {
		row, known := k.rows[key]
		if !known || slices.ContainsFunc(met, func(other Row) bool { return other.Result.ID == key.ID }) {
			return row, false
		}
		met = append(met, row)
		return row, true
	}
	for _, id := range r.PossibleIDs() {
		for row, isNew := meet(r.keyOf(id)); isNew && row.IsMarker(); {
			row, isNew = meet(r.keyOf(row.History.MovedTo))
		}
	}
	for _, key := range k.endedBy(r) {
		meet(key)
	}
	return met
}

func (r Row) journalled() bool { return r.History != nil && r.History.Journalled }

// IsVoid reports whether the row only says that its id is free again, since the import that used it was undone.
func (r Row) IsVoid() bool { return r.History != nil && r.History.Void }
