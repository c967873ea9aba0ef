package eval

import (
	"strings"
	"testing"
)

func TestAResultIsOneReviewWhateverListsItHolds(t *testing.T) {
	const result = `{"id":"a1","text":"Good tea","time":"2025-03-04","sentences":[{"start":0,"end":8,"triplets":[` +
		`{"aspect":{"text":"tea","start":5,"end":8},"opinion":{"text":"Good","start":0,"end":4},` +
		`"sentiment":"positive","kind":"opinion","category":"quality","confidence":0.9}]}]}`
	for content, want := range map[string]int{
		result: 1, result + "\n" + result: 2, "[" + result + "]": 1, "[" + result + ",\n" + result + "]": 2,
		strings.ReplaceAll(result, `,"`, ",\n \""): 1,
	} {
		labelled, err := ReadLabels(t.Context(), "a.json", strings.NewReader(content), "")
		if err != nil || len(labelled) != want || len(labelled[0].Sentences[0].Triplets) != 1 {
			t.Errorf("%.40q gave %v, %v", content, labelled, err)
		}
	}
}
