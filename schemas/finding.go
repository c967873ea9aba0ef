package schemas

import "strings"

// Kind says how a customer makes a point.
type Kind string

// The kinds of Finding.
const (
	// Opinion uses a word of judgement or feeling: "rude staff".
	Opinion Kind = "opinion"
	// Fact tells what happened or is so, for or against: "never arrived".
	Fact Kind = "fact"
	// Request is a wish or a suggestion: "please add a dark mode".
	Request Kind = "request"
)

// Finding is one thing that a customer praises, complains about or asks for.
type Finding struct {
	// Aspect is the thing spoken of. It is the zero value if the sentence names none.
	Aspect Aspect
	// Phrase is the words that carry the point. It may overlap the aspect.
	Phrase    Span
	Kind      Kind
	Sentiment Sentiment
	// Category is one of the model's list, such as "delivery", or empty if the model has no list.
	Category   string
	Confidence float64
}

// HasAspect tells a triplet from an overall opinion.
func (f Finding) HasAspect() bool { return f.Aspect.End > 0 }

// Wording returns the aspect and the phrase in the order written, such as "parcel never came".
func (f Finding) Wording() string {
	if !f.HasAspect() {
		return f.Phrase.Text
	}
	first, second := f.Aspect.Span, f.Phrase
	if second.Start < first.Start {
		first, second = second, first
	}
	switch {
	case first.End < second.Start:
		return first.Text + " " + second.Text
	case first.End >= second.End:
		return first.Text
	}
	rest := []rune(second.Text)
	return first.Text + string(rest[min(first.End-second.Start, len(rest)):])
}

// NewSentence returns the sentence between two offsets, with its findings in the order given.
func NewSentence(start, end int, findings ...Finding) Sentence {
	s := Sentence{Start: start, End: end, Overall: []OverallOpinion{}, Triplets: []Triplet{}}
	for _, f := range findings {
		s.Add(f)
	}
	return s
}

// Add appends a finding to the triplets, or to the overall opinions if it names no aspect.
func (s *Sentence) Add(f Finding) {
	if f.HasAspect() {
		s.Triplets = append(s.Triplets, Triplet{f.Aspect, f.Phrase, f.Sentiment, f.Kind, f.Category, f.Confidence})
		return
	}
	s.Overall = append(s.Overall, OverallOpinion{f.Phrase, f.Sentiment, f.Kind, f.Category, f.Confidence})
}

// Findings returns the sentence's triplets and then its overall opinions, as one list.
func (s Sentence) Findings() []Finding {
	findings := make([]Finding, 0, len(s.Triplets)+len(s.Overall))
	for _, t := range s.Triplets {
		findings = append(findings, Finding{t.Aspect, t.Opinion, t.Kind, t.Sentiment, t.Category, t.Confidence})
	}
	for _, o := range s.Overall {
		findings = append(findings, Finding{Aspect{}, o.Opinion, o.Kind, o.Sentiment, o.Category, o.Confidence})
	}
	return findings
}

// Categories returns the categories that opine's models name. docs/reference/findings.md says what each covers.
func Categories() []string {
	return strings.Fields(`staff support waiting communication delivery wrong-order packaging choice booking refunds
		price billing honesty privacy policies quality faults speed effectiveness ease-of-use features
		looks size comfort battery connectivity sound picture account ads updates content food
		cleanliness noise location atmosphere facilities safety loyalty overall other`)
}
