package infer

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"opine/internal/testenv"
	"opine/schemas"
)

// meant lists each finding's sentiment, kind and category.
func meant(t *testing.T, s *Scorer, text string) (said []string) {
	t.Helper()
	for _, sentence := range score(t, s, schemas.Review{Text: text})[0].Sentences {
		for _, f := range sentence.Findings() {
			said = append(said, fmt.Sprint(f.Sentiment, " ", f.Kind, " ", f.Category))
		}
	}
	return said
}

func TestFactsAndRequestsAreFoundWithTheirCategory(t *testing.T) {
	s := scorerOn(t, cpuPlan)
	for text, want := range map[string]string{
		"My order never arrived.":               "negative fact delivery",
		"They charged my card twice.":           "negative fact billing",
		"There was hair in the shower.":         "negative fact cleanliness",
		"No hot water.":                         "negative fact facilities",
		"Please add a dark mode.":               "neutral request features",
		"The laptop is terrible.":               "negative opinion overall",
		"The bed was anything but comfortable.": "negative opinion comfort",
		"I have never had a worse experience.":  "negative opinion overall",
	} {
		if got := meant(t, s, text); !slices.Equal(got, []string{want}) {
			t.Errorf("%s gave %q, want %q", text, got, want)
		}
	}
	// Its category depends on the review: a hotel's restaurant is not the business as a whole.
	if got := meant(t, s, "The restaurant is great."); len(got) != 1 || !strings.HasPrefix(got[0], "positive opinion") {
		t.Errorf("praise of a restaurant gave %q", got)
	}
	if got := meant(t, s, "battery good nahi hai"); slices.Contains(got, "positive opinion battery") {
		t.Errorf("a complaint in romanised Hindi gave %q", got)
	}
}

func TestSemEvalsConventionGivesOnlyOpinionsOnAPart(t *testing.T) {
	s, _, err := newScorer(t, Config{Device: "cpu", Convention: SemEval})
	testenv.Check(t, err)
	got := meant(t, s, "The laptop is terrible. My order never arrived. The screen is beautiful.")
	if want := []string{"positive opinion picture"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if _, _, err := newScorer(t, Config{Convention: "paper"}); err == nil {
		t.Error("an unknown convention was taken")
	}
}

func TestTheBuiltinModelNamesTheCategoriesThatLabelsMayHave(t *testing.T) {
	bundle, err := Builtin()
	testenv.Check(t, err)
	if diff := cmp.Diff(schemas.Categories(), bundle.manifest.Categories); diff != "" {
		t.Error(diff)
	}
}

func releasedBundle(t *testing.T) *Bundle {
	t.Helper()
	bundle, err := OpenBundle(os.DirFS("../e2e/testdata/released/bundle-1"))
	testenv.Check(t, err)
	return bundle
}

func TestABundleOfFormat1GivesOpinionsWithoutACategoryUnderEitherConvention(t *testing.T) {
	for _, convention := range []Convention{Findings, SemEval} {
		s, err := New(Config{Device: "cpu", Convention: convention}, releasedBundle(t))
		testenv.Check(t, err)
		if got := meant(t, s, "The soup was awful."); !slices.Equal(got, []string{"negative opinion "}) {
			t.Errorf("%s: got %q", convention, got)
		}
		testenv.Check(t, s.Close())
	}
}
