package infer

import (
	"slices"
	"strings"
	"testing"

	"opine/internal/testenv"
	"opine/schemas"
)

const spanish = "El hotel es terrible y el personal muy lento."

func TestAnotherLanguageIsKeptWithoutTriplets(t *testing.T) {
	s, _, err := newScorer(t, Config{Device: "cpu"})
	testenv.Check(t, err)
	results := score(t, s,
		schemas.Review{Text: spanish},
		schemas.Review{Text: "The soup was cold, and we will not be back. " + spanish},
	)
	if r := results[0]; r.Status != schemas.UnsupportedLanguage || r.Text != spanish || r.Sentences == nil ||
		len(r.Sentences) > 0 {
		t.Errorf("Spanish gave %+v", r)
	}
	if r := results[1]; r.Status != schemas.Scored || len(r.Sentences) != 2 || len(r.Sentences[0].Triplets) == 0 ||
		len(r.Sentences[1].Triplets)+len(r.Sentences[1].Overall) > 0 {
		t.Errorf("English and Spanish gave %+v", r)
	}
}

func TestTheManifestOrASettingLetsAnotherLanguageIn(t *testing.T) {
	for declared, anyLanguage := range map[string]bool{`"en", "es"`: false, ``: false, `"en"`: true} {
		files := builtinFiles(t)
		replaceIn(files, manifestFile, `"en"`, declared)
		bundle, err := OpenBundle(files)
		testenv.Check(t, err)
		s, err := New(Config{Device: "cpu", AnyLanguage: anyLanguage}, bundle)
		testenv.Check(t, err)
		if r := score(t, s, schemas.Review{Text: spanish})[0]; r.Status != schemas.Scored || len(r.Sentences) != 1 {
			t.Errorf("languages [%s] gave %+v", declared, r)
		}
		testenv.Check(t, s.Close())
	}
}

func TestABundleWithAnUnknownLanguageIsRefused(t *testing.T) {
	files := builtinFiles(t)
	replaceIn(files, manifestFile, `"en"`, `"English"`)
	if _, err := OpenBundle(files); err == nil || !strings.Contains(err.Error(), `"English" is no language tag`) {
		t.Errorf("got %v", err)
	}
}

func TestMessyTextSaysWhatThePlainTextSays(t *testing.T) {
	s, _, err := newScorer(t, Config{Device: "cpu"})
	testenv.Check(t, err)
	for _, text := range []string{
		"(Translated by Google) The soup was cold.\n\n(Original)\nLa sopa estaba fría.",
		"La sopa estaba fría.\n\n(Translated by Google)\nThe soup was cold.",
		"The\u200bsoup\x01was\u00a0cold.",
		"\ufeffThe\tsoup\x1b was\u2009cold\n.\n.",
		"<p>The&nbsp;<b>soup</b> was cold</p>",
		"THE SOUP WAS COLD",
	} {
		result := score(t, s, schemas.Review{Text: text})[0]
		checkOffsets(t, result)
		got := answers(result)
		if len(result.Sentences) != 1 || !slices.EqualFunc(got, []string{"soup: cold (negative)"}, strings.EqualFold) {
			t.Errorf("%q gave %q in %d sentences", text, got, len(result.Sentences))
		}
	}
}
