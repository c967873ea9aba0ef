package versions

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"opine/internal/store"
	"opine/schemas"
)

func TestAComparisonCountsKindsAndTheComplaintsOfEachCategory(t *testing.T) {
	const text = "Rude staff, parcel never came, add tracking."
	result := func(findings ...schemas.Finding) schemas.Result {
		return schemas.Result{
			Review:    schemas.Review{Text: text},
			Sentences: []schemas.Sentence{schemas.NewSentence(0, len(text), findings...)},
		}
	}
	rude := schemas.Finding{
		Aspect: schemas.Aspect{Span: schemas.Span{Text: "staff", Start: 5, End: 10}, Name: "staff"},
		Phrase: schemas.Span{Text: "Rude", End: 4}, Kind: schemas.Opinion, Sentiment: schemas.Negative,
	}
	before := result(rude)
	rude.Category = "staff"
	late := schemas.Finding{
		Aspect:    schemas.Aspect{Span: schemas.Span{Text: "parcel", Start: 12, End: 18}, Name: "parcel"},
		Phrase:    schemas.Span{Text: "never came", Start: 19, End: 29},
		Kind:      schemas.Fact,
		Sentiment: schemas.Negative,
		Category:  "delivery",
	}
	wish := schemas.Finding{
		Phrase:    schemas.Span{Text: "add tracking", Start: 31, End: 43},
		Kind:      schemas.Request,
		Sentiment: schemas.Neutral,
		Category:  "delivery",
	}
	c := newComparison(store.Version{}, store.Version{})
	c.add(before, result(rude, late, wish))
	c.Finish(10)

	got := []any{c.A, c.B, c.Kept, c.Gained, c.Categories, c.Examples[0].B[1].Kind}
	want := []any{
		Side{Opinions: 1, Complaints: 1, Triplets: 1, Sentences: 1},
		Side{Opinions: 1, Facts: 1, Requests: 1, Complaints: 2, Triplets: 2, OverallOpinions: 1, Sentences: 1},
		1, 1,
		[]CategoryChange{{Category: "delivery", ComplaintsB: 1}, {Category: "staff", ComplaintsB: 1}},
		schemas.Fact,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
