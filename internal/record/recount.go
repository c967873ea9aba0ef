package record

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"time"

	"opine/schemas"
)

// This file undoes imports, by settling again the messages of the journal that are left.
// docs/background/identity.md gives the design in words.

const (
	// generationsPerUndo leaves room between two undos of one review, for a row that must be corrected again.
	generationsPerUndo = 16
	lastGeneration     = 1<<generationBits - 1
)

// Journal has the entries and the stored rows of some reviews.
type Journal struct {
	entries map[ReviewKey][]Entry
	stored  map[ReviewKey]Row
	asked   map[ReviewKey]bool
	wanted  []ReviewKey
}

// NewJournal returns one that wants some reviews.
func NewJournal(reviews []ReviewKey) *Journal {
	j := &Journal{entries: map[ReviewKey][]Entry{}, stored: map[ReviewKey]Row{}, asked: map[ReviewKey]bool{}}
	for _, review := range reviews {
		j.want(review)
	}
	return j
}

func (j *Journal) want(review ReviewKey) {
	if !j.asked[review] {
		j.asked[review], j.wanted = true, append(j.wanted, review)
	}
}

// Wanted returns the reviews to look up next. Add what is stored of them, and call it again until it returns none.
func (j *Journal) Wanted() (wanted []ReviewKey) {
	wanted, j.wanted = j.wanted, nil
	return wanted
}

// Add takes whole winning rows, with a [Row.Erasure] for each erased review, and entries. Read the rows first:
// a worker stores entries before rows, so then no row is newer than the entries.
func (j *Journal) Add(rows []Row, entries []Entry) {
	for _, row := range rows {
		if !j.stored[row.ReviewKey()].Erased {
			j.stored[row.ReviewKey()] = row.withHistory()
		}
	}
	for _, e := range entries {
		j.entries[e.Review] = append(j.entries[e.Review], e)
	}
	for _, row := range rows {
		if row.IsMarker() {
			j.want(row.keyOf(row.History.MovedTo))
		}
	}
	for _, e := range entries {
		for _, id := range e.leadsTo() {
			j.want(ReviewKey{e.Review.Topic, id})
		}
	}
}

// leadsTo returns the ids that an entry's record has touched, or could touch.
func (e Entry) leadsTo() []string {
	if e.Kind == MessageEntry && e.Row != nil {
		return append(e.Row.PossibleIDs(), e.Linked...)
	}
	return e.Linked
}

// Recounted is what undoing makes of the reviews of a [Journal].
type Recounted struct {
	// Entries are new or changed. Store them before the rows.
	Entries []Entry
	// Rows beat the stored ones. One without a status must be scored first.
	Rows []Row
	// Standing are the other reviews that an undo concerns: their stored rows, or void ones where there are none.
	Standing []Row
}

// Recount returns what must be stored for the reviews to be as if some imports had never been sent.
// Once that is stored, another recount gives nothing to store.
func (j *Journal) Recount(undone func(importID string) bool) (done Recounted) {
	for _, reviews := range j.families() {
		f := family{Journal: j, reviews: reviews, undone: undone, known: NewKnown(), fixed: map[ReviewKey]bool{}}
		if undos := f.undos(); undos > 0 {
			f.settleAgain(&done)
			f.compare(uint32(undos*generationsPerUndo), &done)
		}
	}
	return done
}

// families parts the reviews into those that depend on each other.
func (j *Journal) families() (families [][]ReviewKey) {
	neighbours := map[ReviewKey][]ReviewKey{}
	for review, entries := range j.entries {
		for _, e := range entries {
			for _, id := range e.leadsTo() {
				other := ReviewKey{review.Topic, id}
				neighbours[review], neighbours[other] = append(
					neighbours[review],
					other,
				), append(
					neighbours[other],
					review,
				)
			}
		}
	}
	seen := map[ReviewKey]bool{}
	for _, first := range slices.SortedFunc(maps.Keys(j.entries), ReviewKey.Compare) {
		var family []ReviewKey
		for next := []ReviewKey{first}; len(next) > 0; next = next[1:] {
			if review := next[0]; !seen[review] {
				seen[review], family, next = true, append(family, review), append(next, neighbours[review]...)
			}
		}
		if family != nil {
			families = append(families, slices.SortedFunc(slices.Values(family), ReviewKey.Compare))
		}
	}
	return families
}

// family is some reviews that must be recounted together, such as 1001 and 1001@app.
type family struct {
	*Journal
	reviews []ReviewKey
	undone  func(importID string) bool
	// known has the rows as the recount leaves them.
	known *Known
	// fixed has the ids that stay as they are: those of erased reviews, and those that lead to one.
	fixed map[ReviewKey]bool
}

// undos counts the undone imports that touched the family.
func (f family) undos() int {
	imports := map[string]bool{}
	for _, review := range f.reviews {
		for _, e := range f.entries[review] {
			if f.undone(e.Import) {
				imports[e.Import] = true
			}
		}
	}
	return len(imports)
}

func (f family) settleAgain(done *Recounted) {
	for _, review := range f.reviews {
		f.fixIfErased(review)
	}
	for _, e := range f.steps() {
		row := *e.Row
		if e.Kind == StateEntry {
			f.known.set(row.withHistory())
			continue
		}
		if f.known.leadsToErased(row) {
			// Erasing would have removed the entry if it were that review's. Only the erased row told them apart.
			row.Result.ID = f.known.follow(row, e.Owner)
			f.known.settleUnderItsID(row)
			continue
		}
		settled, implied := f.known.Settle(row)
		done.Entries = append(done.Entries, f.refile(e, settled, implied)...)
	}
}

func (f family) fixIfErased(review ReviewKey) {
	var chain []Row
	for row, stored := f.stored[review]; stored && len(chain) <= MostMoves; {
		row.Generation = 0
		if chain = append(chain, row); row.Erased {
			for _, row := range chain {
				f.fixed[row.ReviewKey()] = true
				f.known.set(row)
			}
		}
		if !row.IsMarker() {
			return
		}
		row, stored = f.stored[row.keyOf(row.History.MovedTo)]
	}
}

// steps returns the states and the messages that are left, in the order in which a replay would meet them.
func (f family) steps() (steps []Entry) {
	journalled, taken := map[Position]bool{}, map[Position]bool{}
	for _, review := range f.reviews {
		for _, e := range f.entries[review] {
			journalled[e.place()] = true
			switch {
			case e.Row == nil || f.undone(e.Import) || f.stored[e.OwnerKey()].Erased:
			case e.Kind == StateEntry:
				steps = append(steps, e)
			case !taken[e.place()]: // A message that was delivered again may be filed under two ids.
				taken[e.place()], steps = true, append(steps, e)
			}
		}
	}
	for _, review := range f.reviews {
		// A row that the journal cannot account for owes nothing to the undone imports.
		row, stored := f.stored[review]
		if stored && !f.fixed[review] && !row.IsVoid() && (!row.journalled() || !journalled[row.place()]) {
			steps = append(steps, stateEntry(row, row.Position))
		}
	}
	slices.SortStableFunc(steps, func(a, b Entry) int {
		return cmp.Or(a.due().Compare(b.due()), cmp.Compare(b.Kind, a.Kind)) // A state goes before a message.
	})
	return steps
}

// place leaves out the watermark, which can differ between two readings of one record.
func (p Position) place() Position { return Position{Partition: p.Partition, Offset: p.Offset} }

// due is when the entry counts. A state from another partition may have been stored before an earlier message.
func (e Entry) due() Position {
	if e.Kind == StateEntry && e.FoundBy.Partition != e.Partition && e.after(e.FoundBy) {
		return e.FoundBy
	}
	return e.Position
}

func (k *Known) leadsToErased(r Row) bool {
	r.Result.ID = k.idFor(r)
	if alias, stays := k.staysUnderAlias(r); stays {
		r.Result.ID = alias
	}
	return k.rows[r.ReviewKey()].Erased
}

// refile returns the entries to store for a message that now belongs to another id, or leaves other markers.
func (f family) refile(e Entry, settled Row, implied []Row) (changed []Entry) {
	linkedBefore := len(e.Linked)
	for _, link := range e.link([]Row{settled}, implied) {
		if !slices.ContainsFunc(f.entries[link.Review], func(old Entry) bool {
			return old.Kind == LinkEntry && old.place() == link.place() && (link.Owner == "" || old.Owner != "")
		}) {
			changed = append(changed, link)
		}
	}
	if e.Owner != settled.Result.ID || len(e.Linked) > linkedBefore {
		e.Owner = settled.Result.ID
		changed = append(changed, e)
	}
	return changed
}

// compare adds the rows that differ from the stored ones. So that no worker which has yet to learn of the undo can
// overwrite it, a row that stays the same is also stored again, once, in the new generation.
func (f family) compare(generation uint32, done *Recounted) {
	for _, review := range f.reviews {
		stored, isStored := f.stored[review]
		row, counted := f.known.rows[review]
		if !counted {
			row = review.voidRow()
		}
		row.History = new(*row.History)
		row.History.Journalled = stored.journalled()
		same := isStored && row.Position == stored.Position && reflect.DeepEqual(row.History, stored.History)
		switch {
		case f.fixed[review]:
			continue
		case !isStored && !counted:
			if slices.ContainsFunc(f.entries[review], func(e Entry) bool { return e.Kind == MessageEntry }) {
				done.Standing = append(done.Standing, row)
			}
			continue
		case same && (stored.Generation >= generation || !stored.journalled()):
			// Workers write no entries for a row that is not journalled, so a new generation could hide their edits.
			done.Standing = append(done.Standing, stored)
			continue
		case isStored && !stored.journalled():
			done.Entries = append(done.Entries, stateEntry(stored, stored.Position))
		}
		if row.Result.Status == "" && stored.Position == row.Position && !stored.Result.Deleted && !stored.failed() {
			review := row.Result.Review
			row.Result = stored.Result // The findings are there already.
			row.Result.Source, row.Result.Product = review.Source, review.Product
		}
		row.History.Journalled = true
		row.Generation = min(max(generation, stored.Generation+1), lastGeneration)
		done.Rows = append(done.Rows, row)
	}
}

// voidRow stands for no record, so within its generation every row beats it.
func (k ReviewKey) voidRow() Row {
	row := Row{BackfillOf: k.Topic, ReceivedAt: time.Unix(0, 0).UTC(), History: &History{Void: true}}
	row.Result = schemas.Result{
		Review: schemas.Review{ID: k.ID, Deleted: true, Time: schemas.Time{Precision: schemas.Undated}},
		Status: schemas.Empty,
	}
	return row
}
