package record

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"time"
)

// This file decides which review a message is about. docs/background/identity.md gives the rule in words.

const (
	// namesakes is how many reviews by one name, of one product at one time, are searched for a source's.
	namesakes = 4
	// labelBytes is the most that a source or a product adds to an id.
	labelBytes = 64
)

// idFor returns the id that a message's review is stored under. That is the message's own, unless the review has
// moved or another one has that id.
func (k *Known) idFor(r Row) string {
	own := k.follow(r, r.Result.ID)
	if _, known := k.good(r, own); !known && k.parentID(r) != "" {
		return k.parentID(r)
	}
	spare := r.SpareIDs()
	if len(spare) == 0 {
		return own
	}
	h := r.describe()
	isSame := func(id string) bool {
		current, known := k.good(r, id)
		return known && !r.isAnother(h, current)
	}
	hasWords := func(id string) bool {
		current, _ := k.good(r, id)
		return isSame(id) && current.History.had(h.Words)
	}
	hasSource := func(id string) bool {
		current, _ := k.good(r, id)
		return isSame(id) && strings.EqualFold(current.History.Source, h.Source)
	}
	var candidates []string
	for _, id := range spare {
		candidates = append(candidates, k.follow(r, id))
	}
	holder, taken := k.good(r, own)
	if !holder.Erased { // An erased review matches nearly anything, so it comes last.
		candidates = append(candidates, own)
	}
	for _, matches := range []func(string) bool{hasWords, hasSource, isSame} {
		if at := slices.IndexFunc(candidates, matches); at >= 0 {
			return candidates[at]
		}
	}

	// A file of several sources numbers namesakes through all of them, so the review may have another number.
	_, number := splitNumber(r.Result.ID)
	for i, id := range r.namesakeIDs() {
		current, known := k.good(r, id)
		if !known || !strings.EqualFold(current.History.Source, h.Source) || !taken && i+1 >= number {
			continue
		}
		// An erased review must not come back as an edit of its namesake, so that takes more.
		surely := h.Nth == current.History.Nth || taken && h.Words == current.History.Words
		if surely || !holder.Erased && (h.Nth == 1 || taken && hasWords(id)) {
			return id
		}
	}
	if !taken || holder.Erased && isSame(own) {
		return own
	}
	for _, id := range r.namesakeIDs() {
		if current, _ := k.good(r, id); current.Erased {
			return id
		}
	}
	// The shortest that is free. Together they have all that tells reviews apart, so one is not another's.
	for _, id := range slices.Backward(spare) {
		if _, taken := k.good(r, id); !taken && (h.Source == "" || !strings.HasSuffix(id, r.productOnly())) {
			return id
		}
	}
	return candidates[0]
}

// follow returns the id that a review has moved to, or the same id.
func (k *Known) follow(r Row, id string) string {
	for range MostMoves {
		current, known := k.good(r, id)
		if !known || !current.IsMarker() {
			break
		}
		id = current.History.MovedTo
	}
	return id
}

// isAnother reports whether a message, which h describes, is about another review than the current row.
func (r Row) isAnother(h History, current Row) bool {
	was := current.History
	switch {
	case current.Erased:
		return r.isAnotherThanErased(h, was.Erased)
	case h.File != 0 && h.File == was.File && h.Row == was.Row: // Only the flags have changed.
		return false
	case r.Origin.IDKind == AuthorID || r.Result.Deleted:
		return differ(h.Source, was.Source)
	case differ(h.Source, was.Source) && was.had(h.Words): // The source may have been corrected since.
		deliveredAgain := !r.after(current.Position)
		return !deliveredAgain && (differ(h.Day, was.Day) || h.Day == "" && h.Words != was.Words)
	case differ(h.Source, was.Source):
		return true
	case r.wasMisreadAs(was): // Its product or its day may have been misread too.
		return false
	case differ(h.Product, was.Product): // Products are renamed, so it takes more.
		return differ(h.Day, was.Day) || (h.Day == "" || was.Day == "") && !was.had(h.Words)
	case r.Origin.IDKind == ShortID && (h.Source == "" || was.Source == ""):
		return differ(h.Day, was.Day) && !was.had(h.Words) && !r.mayMoveDay(h, *was)
	}
	return false
}

// isAnotherThanErased asks for more than tells stored reviews apart, since an erased one must not come back: also a
// short id, another source or product, and words that the erased review never had.
func (r Row) isAnotherThanErased(h History, was Likeness) bool {
	for _, earlier := range r.Origin.Misread {
		h.Replaced = append(h.Replaced, earlier.Words)
	}
	sameLabels := strings.EqualFold(h.Source, was.Source) && strings.EqualFold(h.Product, was.Product)
	if !IsShortID(r.Result.ID) || sameLabels || was.mayShareWords(h.likeness()) {
		return false
	}
	return r.isAnother(h, Row{
		History: &History{Source: was.Source, Product: was.Product, Day: was.Day, File: was.File, Row: was.Row},
	})
}

// mayMoveDay reports whether anything says that a message and a stored state of another day are one review's.
func (r Row) mayMoveDay(h, was History) bool {
	asOf := r.Result.AsOf
	updated := asOf.After(r.Result.Time.At) && asOf.UTC().Format(time.DateOnly) >= was.Day
	// What a topic sent or release 0.1.0 stored may be an edit, of a state that only an old export has.
	forgotten := was.File == 0 && len(was.Replaced) == 0 && h.Day < was.Day
	return updated || forgotten || h.File == was.File
}

// differ reports whether two labels are both given, and are not the same.
func differ(a, b string) bool { return a != "" && b != "" && !strings.EqualFold(a, b) }

// SpareIDs returns the ids that a review may get if another has its own, the last choice first: for 1001 from the
// source "App" and on a kettle, 1001@2026-02-05, 1001@app/kettle, 1001@/kettle and 1001@app.
func (r Row) SpareIDs() (ids []string) {
	source, product := label(r.Result.Source), label(r.Result.Product)
	add := func(id string, wanted bool) {
		if wanted {
			ids = append(ids, id)
		}
	}
	switch id := r.Result.ID; r.Origin.IDKind {
	case FileID, ShortID:
		add(r.datedID(), r.datedID() != "")
		add(id+"@"+source+"/"+product, source != "" && product != "")
		add(id+"@/"+product, product != "")
		add(id+"@"+source, source != "")
	case AuthorID:
		hash, _ := splitNumber(id)
		add(fmt.Sprintf("%s-%d@%s", hash, max(1, r.Origin.Nth), source), source != "")
	}
	return ids
}

// datedID returns the spare id that needs no label, or "".
func (r Row) datedID() string {
	written, dated := r.writtenAt()
	if r.Origin.IDKind != ShortID || !dated {
		return ""
	}
	return r.Result.ID + "@" + time.UnixMilli(written).UTC().Format(time.DateOnly)
}

// PossibleIDs returns every id that a message's review may be stored under, unless it has moved on from there.
func (r Row) PossibleIDs() []string {
	return slices.Concat([]string{r.Result.ID}, r.Origin.Aliases, r.misreadIDs(), r.SpareIDs(), r.namesakeIDs())
}

// productOnly is how the spare id ends that the review would have had without a source.
func (r Row) productOnly() string { return "@/" + label(r.Result.Product) }

// namesakeIDs returns the first ids that differ from an AuthorID only in their number.
func (r Row) namesakeIDs() (ids []string) {
	if r.Origin.IDKind != AuthorID {
		return nil
	}
	hash, _ := splitNumber(r.Result.ID)
	for n := range namesakes {
		ids = append(ids, fmt.Sprint(hash, "-", n+1))
	}
	return ids
}

func splitNumber(id string) (hash string, number int) {
	hash, spelt, _ := strings.Cut(id, "-")
	number, _ = strconv.Atoi(spelt) // An id without a number is the first.
	return hash, cmp.Or(number, 1)
}

func label(name string) string {
	name = strings.ToLower(name)
	if len(name) > labelBytes {
		return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(name)))
	}
	return name
}
