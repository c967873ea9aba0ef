package record

import "opine/schemas"

// A reply is the business's doing, so it moves no time that a customer's edit would. These rules make up for that.

func (r Row) replied() bool { return r.Result.Replied != nil && *r.Result.Replied }

// addsReply reports whether a row has the stored words, and a reply that is not stored. It is then the later state.
func (r Row) addsReply(stored History) bool {
	return r.replied() && !stored.Replied && r.describe().Words == stored.Words
}

// keepReply gives a winning row the stored reply, unless the row is known to be later and says that there is none.
// So neither an old export nor one without a column for replies makes a review unanswered again.
func (r *Row) keepReply(stored History) {
	if !stored.Replied || r.Result.Deleted {
		return
	}
	denies := r.Result.Replied != nil && !r.replied()
	later := r.stateTime().at > max(stored.HeldAt, stored.RepliedAt.At.UnixMilli())
	if denies && (later || !r.Origin.fromFile()) {
		return
	}
	r.Result.Replied = new(true)
	if r.Result.RepliedAt == (schemas.Time{}) {
		r.Result.RepliedAt = stored.RepliedAt
	}
	r.History.Replied, r.History.RepliedAt = true, r.Result.RepliedAt
}
