package record

import "slices"

// Reading is what release 0.1.0 made of a file's row that is now read better, as with another column for its text.
type Reading struct {
	// ID is empty if it is the message's own. A derived one is among the aliases too, so the review moves from it.
	// Any other is that of the object around the review, such as a product's. Another review may have that too,
	// so the review stays under it.
	ID    string `json:"id,omitempty"`
	Words uint32 `json:"words"`
}

// wasMisreadAs reports whether a review has had the words of an earlier reading of the message's row.
func (r Row) wasMisreadAs(h *History) bool {
	return slices.ContainsFunc(r.Origin.Misread, func(earlier Reading) bool { return h.had(earlier.Words) })
}

// corrects reports whether a review is still as the release loaded it from the message's row.
func (r Row) corrects(h History) bool {
	return h.File == 0 && len(h.Replaced) == 0 &&
		slices.ContainsFunc(r.Origin.Misread, func(earlier Reading) bool { return h.Words == earlier.Words })
}

func (r Row) misreadIDs() (ids []string) {
	for _, earlier := range r.Origin.Misread {
		if earlier.ID != "" {
			ids = append(ids, earlier.ID)
		}
	}
	return ids
}

// parentID returns the id of another object that the message's review is stored under, or "".
func (k *Known) parentID(r Row) string {
	for _, id := range r.misreadIDs() {
		current, known := k.good(r, id)
		if known && !slices.Contains(r.Origin.Aliases, id) && r.wasMisreadAs(current.History) {
			return id
		}
	}
	return ""
}
