package schemas

// Label says in a few words what a finding is: "negative", "negative fact, delivery" or "request, features".
// A request's sentiment is left out, since "neutral" would read as a lukewarm opinion.
func (f Finding) Label() string {
	label := string(f.Sentiment)
	switch f.Kind {
	case Fact:
		label += " fact"
	case Request:
		label = "request"
	}
	if f.Category != "" {
		label += ", " + f.Category
	}
	return label
}
