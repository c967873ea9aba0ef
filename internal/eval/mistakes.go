package eval

import (
	"slices"

	"opine/schemas"
)

// Mistake is a labelled sentence on which the model and the labels disagree.
// A finding that names no aspect stands in its lists with an empty one.
type Mistake struct {
	ID       string            `json:"id"`
	Sentence string            `json:"sentence"`
	Missed   []schemas.Triplet `json:"missed"`
	Extra    []schemas.Triplet `json:"extra"`
}

// mistakes lists the sentences where results differ from the labels.
func mistakes(labelled, results []schemas.Result) []Mistake {
	disagreements := unequalTriplets
	if haveKinds(labelled) {
		disagreements = unpairedFindings
	}
	var all []Mistake
	for i, gold := range labelled {
		text := []rune(gold.Text)
		missed, extra := disagreements(findings(gold), findings(results[i]))
		for _, s := range gold.Sentences {
			m := Mistake{gold.ID, string(text[s.Start:s.End]), listed(s, missed), listed(s, extra)}
			if len(m.Missed)+len(m.Extra) > 0 {
				all = append(all, m)
			}
		}
	}
	return all
}

// unequalTriplets returns the triplets that stand on only one side, compared exactly.
func unequalTriplets(want, got []schemas.Finding) (missed, extra []schemas.Finding) {
	only := func(in, other []schemas.Finding) []schemas.Finding {
		others := triplets(other)
		return slices.DeleteFunc(slices.Clone(in), func(f schemas.Finding) bool {
			return !isTriplet(f) || slices.Contains(others, key(f))
		})
	}
	return only(want, got), only(got, want)
}

// unpairedFindings returns the findings that overlap none on the other side, or one of another category.
func unpairedFindings(want, got []schemas.Finding) (missed, extra []schemas.Finding) {
	return leftOver(want, got, func(label, found schemas.Finding) bool {
		return label.Category == "" || label.Category == found.Category
	})
}

func listed(sentence schemas.Sentence, all []schemas.Finding) []schemas.Triplet {
	list := []schemas.Triplet{}
	for _, f := range all {
		if key(f).in(sentence) {
			list = append(list, schemas.Triplet{
				Aspect: f.Aspect, Opinion: f.Phrase, Sentiment: f.Sentiment,
				Kind: f.Kind, Category: f.Category, Confidence: f.Confidence,
			})
		}
	}
	return list
}
