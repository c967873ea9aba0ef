package eval

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	withKinds    = "review,sentence,aspect,opinion,sentiment,kind,category\n"
	goldFindings = withKinds + `a,My parcel never came and nobody replies to me,parcel,never came,neg,fact,delivery
,,,nobody replies to me,neg,fact,support
a,Never again,,Never again,neg,fact,loyalty
a,Add tracking please,tracking,Add tracking,,request,delivery
b,Lovely soup but a rude waiter,soup,Lovely,pos,opinion,food
,,waiter,rude,neg,opinion,staff
`
	foundFindings = withKinds + `a,My parcel never came and nobody replies to me,,parcel never came,neg,opinion,delivery
,,parcel,came,neg,fact,delivery
,,,replies,neg,fact,communication
a,Never again,,Never again,neg,fact,overall
a,Add tracking please,tracking,Add tracking,neu,opinion,delivery
b,Lovely soup but a rude waiter,soup,Lovely,pos,opinion,food
,,waiter,rude,pos,opinion,staff
`
)

func TestFindingsArePairedByTheirPhrasesOneToOne(t *testing.T) {
	s := Compare(read(t, goldFindings), read(t, foundFindings))
	counts := func(m Match) [3]int { return [3]int{m.Labelled, m.Found, m.Right} }
	for name, c := range map[string][2][3]int{
		"complaints":                           {counts(s.Findings.Complaints), {4, 4, 3}},
		"close complaints":                     {counts(s.Findings.CloseComplaints), {4, 4, 2}},
		"categories, by review, less outcomes": {counts(s.Findings.Categories), {3, 2, 1}},
		"praise":                               {counts(s.Findings.Praise), {1, 2, 1}},
		"requests":                             {counts(s.Findings.Requests), {1, 0, 0}},
		"triplets, which are only opinions":    {counts(s.Match), {2, 3, 1}},
	} {
		if c[0] != c[1] {
			t.Errorf("%s: labelled, found and right are %v, want %v", name, c[0], c[1])
		}
	}
	if diff := cmp.Diff([]Bin{{7, 1, 400. / 7}}, s.Findings.Calibration.Bins); diff != "" {
		t.Error(diff)
	}
}

func TestLabelsWithoutKindsSayNothingOfFindings(t *testing.T) {
	if s := Compare(read(t, gold), read(t, found)); s.Findings != nil {
		t.Errorf("got %+v", s.Findings)
	}
}

func TestAComplaintWithoutACategoryKeepsItsReviewOutOfThatMeasure(t *testing.T) {
	const row = withKinds + "a,Cold soup,soup,Cold,neg,opinion,"
	if s := Compare(read(t, row), read(t, row+"food")).Findings; s.Categories.Found != 0 || s.Complaints.Right != 1 {
		t.Errorf("got %+v", s)
	}
}

func TestMistakesInFindingsAreWhatIsUnpairedOrInAnotherCategory(t *testing.T) {
	var got [][]string
	for _, m := range mistakes(read(t, goldFindings), read(t, foundFindings)) {
		var phrases []string
		for _, f := range m.Missed {
			phrases = append(phrases, "missed "+f.Opinion.Text)
		}
		for _, f := range m.Extra {
			phrases = append(phrases, "extra "+f.Opinion.Text)
		}
		got = append(got, phrases)
	}
	want := [][]string{
		{"missed nobody replies to me", "extra came", "extra replies"},
		{"missed Never again", "extra Never again"},
		{"missed Add tracking", "extra Add tracking"},
		{"missed rude", "extra rude"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
