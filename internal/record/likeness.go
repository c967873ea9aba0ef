package record

import "slices"

// Likeness is enough of a review's [History] to tell it from another that later has its id.
// It may outlast the review, so it has too little of each hash to confirm a guess at the words.
type Likeness struct {
	Source  string `json:"source,omitempty"`
	Product string `json:"product,omitempty"`
	Day     string `json:"day,omitempty"`
	File    uint32 `json:"file,omitempty"`
	Row     int    `json:"row,omitempty"`
	// Words has half of the [Words] of each state that the review has had.
	Words []uint16 `json:"words,omitempty"`
}

// Likeness is empty for a row of release 0.1.0 that was looked up without its text.
func (r Row) Likeness() Likeness {
	if r.History == nil && r.Result.Text == "" {
		return Likeness{}
	}
	return r.withHistory().History.likeness()
}

func (h History) likeness() Likeness {
	l := Likeness{Source: h.Source, Product: h.Product, Day: h.Day, File: h.File, Row: h.Row}
	for _, words := range append([]uint32{h.Words}, h.Replaced...) {
		if words != 0 {
			l.Words = append(l.Words, uint16(words))
		}
	}
	return l
}

// mayShareWords also holds where one's words are not known.
func (l Likeness) mayShareWords(other Likeness) bool {
	return len(l.Words) == 0 || len(other.Words) == 0 ||
		slices.ContainsFunc(l.Words, func(words uint16) bool { return slices.Contains(other.Words, words) })
}

// TookIDOf reports whether a stored row is another review than the one that had its id before, as when 1001@app has
// become 1001. Only the undo of an import frees an id. An undo can also take back a label or an edit of the same
// review, so it takes two of the labels, the day and the words to differ.
func (r Row) TookIDOf(was Likeness) bool {
	now := r.Likeness()
	labels := differ(was.Source, now.Source) || differ(was.Product, now.Product)
	day, words := differ(was.Day, now.Day), !was.mayShareWords(now)
	return r.Generation > 0 && (labels && (day || words) || day && words)
}
