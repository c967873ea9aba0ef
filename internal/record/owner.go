package record

import "slices"

// Owner is the review that a record in Kafka belongs to.
type Owner struct {
	ID string
	// Current is set if the record gave the review's stored state, and Unstored if no worker has stored the review.
	Current, Unstored bool
}

// Owners returns the review of each of a topic's messages, as a worker would settle it. Give it the messages in
// their order, once all that they want is looked up.
func (k *Known) Owners(rows []Row) []Owner {
	owners := make([]Owner, len(rows))
	for i, r := range rows {
		owners[i] = k.storedOwner(r)
	}
	for i, r := range rows {
		if owners[i].ID == "" {
			current, stored := k.rows[r.keyOf(k.idFor(r))]
			stored = stored && !current.IsVoid()
			settled, _ := k.Settle(r)
			owners[i] = Owner{
				ID:       settled.Result.ID,
				Unstored: !stored && k.rows[settled.ReviewKey()].Position == r.Position,
			}
		}
	}
	for i, r := range rows {
		owners[i].ID = k.follow(r, owners[i].ID)
	}
	return owners
}

// Follow returns the id that a review has moved to, or its own.
func (k *Known) Follow(review ReviewKey) string { return k.follow(review.EmptyRow(), review.ID) }

// storedOwner returns the review whose stored state came from a message or, among namesakes, has its words.
// Namesakes of one source trade ids when a file has them in another order.
func (k *Known) storedOwner(r Row) Owner {
	for _, id := range r.PossibleIDs() {
		current, known := k.good(r, k.follow(r, id))
		if known && !current.Result.Deleted && current.Partition == r.Partition && current.Offset == r.Offset {
			return Owner{ID: current.Result.ID, Current: true}
		}
	}
	if _, taken := k.good(r, k.idFor(r)); !taken || r.Result.Deleted {
		return Owner{}
	}
	h := r.describe()
	for _, id := range slices.Insert(r.namesakeIDs(), 0, k.idFor(r)) {
		current, known := k.good(r, id)
		if known && current.History.Words == h.Words && !differ(current.History.Source, h.Source) {
			return Owner{ID: id}
		}
	}
	return Owner{}
}
