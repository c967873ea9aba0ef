package record

import (
	"slices"

	"opine/schemas"
)

// MostMoves bounds how far a review is followed from id to id: it can gain a source, and then a product.
const MostMoves = 3

// Known has the winning rows of some reviews, and settles what new messages make of them.
type Known struct {
	rows map[ReviewKey]Row
	// asked has the reviews that were looked up, whether or not they have a row.
	asked map[ReviewKey]bool
	// lookedUp has those whose row was given to Add, and so may lack its text.
	lookedUp map[ReviewKey]bool
	// keyed has the reviews that have had each [KeyHash].
	keyed map[uint64]map[ReviewKey]bool
}

// NewKnown returns a Known that has no rows.
func NewKnown() *Known {
	return &Known{
		rows: map[ReviewKey]Row{}, asked: map[ReviewKey]bool{}, lookedUp: map[ReviewKey]bool{},
		keyed: map[uint64]map[ReviewKey]bool{},
	}
}

// Wanted returns the reviews that must be looked up before rows can be settled. Add their winning rows,
// and call it again until it returns none.
func (k *Known) Wanted(rows []Row) (wanted []ReviewKey) {
	want := func(key ReviewKey) {
		if !k.asked[key] {
			k.asked[key], wanted = true, append(wanted, key)
		}
	}
	for _, r := range rows {
		for _, id := range r.PossibleIDs() {
			want(r.keyOf(id))
			want(r.keyOf(k.follow(r, id)))
		}
	}
	return wanted
}

// NeedsWhole returns a test of whether a stored row must be added whole before rows can be settled.
// Of the others, the position, the flags and the history are enough.
func NeedsWhole(rows []Row) func(stored Row) bool {
	failure := slices.ContainsFunc(rows, Row.failed)
	failedChange := slices.ContainsFunc(rows, func(r Row) bool { return r.failed() && r.Columns != "" })
	return func(stored Row) bool { // In the last two cases, failAfter stores it again.
		return stored.History == nil || failedChange || failure && stored.BackfillOf != ""
	}
}

// EmptyRow returns a row that takes the review's id, and that any message beats.
func (k ReviewKey) EmptyRow() Row {
	row := Row{Position: Position{Partition: Partition{Topic: k.Topic}}, History: &History{}}
	row.Result.ID = k.ID
	return row
}

// Placeholder returns an empty row that keeps a stored review's id for it, and tells it from others.
func (r Row) Placeholder() Row {
	row, h := r.ReviewKey().EmptyRow(), r.withHistory().History
	row.History = &History{Source: h.Source, Product: h.Product, Day: h.Day, Nth: h.Nth}
	return row
}

// Add takes a row as its review's winning one, unless a higher one is known.
func (k *Known) Add(row Row) {
	if k.setIfHighest(row.withHistory()) {
		k.lookedUp[row.ReviewKey()] = true
	}
}

func (k *Known) setIfHighest(row Row) (highest bool) {
	if current, known := k.rows[row.ReviewKey()]; known && current.Order().Cmp(row.Order()) > 0 {
		return false
	}
	k.set(row)
	return true
}

func (k *Known) set(row Row) {
	key := row.ReviewKey()
	k.rows[key], k.asked[key] = row, true
	delete(k.lookedUp, key)
	if hash := row.History.Key; hash != 0 {
		if k.keyed[hash] == nil {
			k.keyed[hash] = map[ReviewKey]bool{}
		}
		k.keyed[hash][key] = true
	}
}

// Settle returns a message's row as it is to be stored: under its review's id, and with an order above the current
// row's only if it wins. implied are the rows for what it does to other ids. Give it messages in their order.
//
// Settling a message again, at any later point, changes nothing.
func (k *Known) Settle(r Row) (settled Row, implied []Row) {
	ended := k.endedBy(r)
	id := k.idFor(r)
	if holder, taken := k.good(r, r.Result.ID); taken && id != r.Result.ID && r.datedID() != "" &&
		holder.History.Day != r.describe().Day {
		// The file may come again without the label that its spare id has.
		r.Origin.Aliases = append(slices.Clip(r.Origin.Aliases), r.datedID())
	}
	r.Result.ID = id
	if alias, stays := k.staysUnderAlias(r); stays {
		r.Result.ID = alias
	} else if !r.failed() {
		implied = k.takeOverAliases(r)
	}
	settled = k.settleUnderItsID(r)
	for _, key := range ended {
		if key.ID != r.Result.ID {
			implied = append(implied, k.settleUnderItsID(r.DeleteOf(key.ID)))
		}
	}
	return settled, implied
}

// Ignored reports whether a settled row lost to a state with other words, or to a delete.
func (k *Known) Ignored(settled Row) bool {
	return k.rows[settled.ReviewKey()].History.Words != settled.History.Words
}

func (k *Known) settleUnderItsID(r Row) Row {
	current, known := k.rows[r.ReviewKey()]
	r.Generation, known = current.Generation, known && !current.IsVoid()
	switch {
	case r.failed():
		r = r.failAfter(current, known)
	case !known || current.failed():
		h := r.firstHistory()
		if known {
			h.Rank = max(h.Rank, current.rank()) // Release 0.1.0 ranked a failure like any other row.
		}
		r.History = &h
	case r.beats(current):
		r = r.replace(current)
	default:
		r = r.loseTo(current)
	}
	k.setIfHighest(r)
	return r
}

// underAlias returns the review's row under one of its aliases, if it has one there.
func (k *Known) underAlias(r Row, alias string) (_ Row, found bool) {
	current, known := k.good(r, alias)
	if !known || current.IsMarker() {
		return Row{}, false
	}
	if alias == r.Origin.FormerID {
		return current, !r.Origin.fromFile() || !r.isAnother(r.describe(), current)
	}
	h := current.History
	if slices.Contains(r.misreadIDs(), alias) {
		return current, !differ(r.Result.Source, h.Source)
	}
	mayBeEdited := r.Origin.IDKind == AuthorID || current.Result.Deleted
	return current, !differ(r.Result.Source, h.Source) && !differ(r.Result.Product, h.Product) &&
		(mayBeEdited || h.had(r.describe().Words) || r.wasMisreadAs(h))
}

// staysUnderAlias returns the alias under which the review is in a state that beats the message, such as erased.
func (k *Known) staysUnderAlias(r Row) (alias string, stays bool) {
	if _, known := k.good(r, r.Result.ID); known {
		return "", false
	}
	for _, alias := range r.Origin.Aliases {
		current, found := k.underAlias(r, alias)
		if found && (r.failed() || current.History.Words != r.describe().Words && !r.beats(current)) {
			return alias, true
		}
	}
	return "", false
}

// takeOverAliases returns a marker for each alias that is free or holds this review. It removes the review there,
// and leads later messages to its id.
func (k *Known) takeOverAliases(r Row) (markers []Row) {
	for _, alias := range r.Origin.Aliases {
		_, taken := k.good(r, alias)
		current, same := k.underAlias(r, alias)
		// A topic's former id needs no marker if it is free, since no record is read as that any more.
		unused := !taken && alias == r.Origin.FormerID && !r.Origin.fromFile()
		if alias == r.Result.ID || unused || taken && (!same || current.Erased) {
			continue
		}
		marker := r.DeleteOf(alias)
		marker.History = &History{Rank: r.Watermark, MovedTo: r.Result.ID}
		marker.Generation = k.rows[marker.ReviewKey()].Generation
		k.setIfHighest(marker)
		markers = append(markers, marker)
	}
	return markers
}

// endedBy returns the reviews without an id that came before a message under its key, if it ends them.
func (k *Known) endedBy(r Row) (ended []ReviewKey) {
	if !r.Origin.EndsKey || r.failed() {
		return nil
	}
	hash := KeyHash(r.ReviewKey().Topic, r.Origin.Key)
	for key := range k.keyed[hash] {
		current, only := k.rows[key], r.Origin.OnlyWords
		earlier := r.after(current.Position) || r.BackfillOf == "" && current.BackfillOf != ""
		if current.History.Key == hash && earlier && (only == 0 || only == current.History.Words) {
			ended = append(ended, key)
		}
	}
	slices.SortFunc(ended, ReviewKey.Compare)
	return ended
}

// good returns the winning row under an id of a message's topic, unless that is void, or stands for a failure.
func (k *Known) good(r Row, id string) (_ Row, known bool) {
	current, known := k.rows[r.keyOf(id)]
	return current, known && !current.failed() && !current.IsVoid()
}

func (r Row) keyOf(id string) ReviewKey { return ReviewKey{Topic: r.ReviewKey().Topic, ID: id} }

// DeleteOf returns the delete of an id, at the row's position.
func (r Row) DeleteOf(id string) Row {
	return Row{
		Position: r.Position, BackfillOf: r.BackfillOf, ReceivedAt: r.ReceivedAt,
		Result: schemas.Result{
			Review: schemas.Review{ID: id, Deleted: true, Time: schemas.Time{Precision: schemas.Undated}},
			Status: schemas.Empty,
		},
	}
}
