package infer

import (
	"os"
	"slices"
	"strings"
	"testing"

	"opine/internal/testenv"
	"opine/internal/text"
	"opine/schemas"
)

// It is read from its folder, so that this package's tests do not carry its weights.
func multilingualBundle(t *testing.T) *Bundle {
	t.Helper()
	bundle, err := OpenBundle(os.DirFS("multilingual"))
	testenv.Check(t, err)
	return bundle
}

// `make model-multilingual` writes it with Python's answers.
const multilingualParity = "testdata/parity-multilingual.jsonl"

func TestTheMultilingualBundleIsUnder60MBAndHasTheSameCategories(t *testing.T) {
	bundle := multilingualBundle(t)
	size := int64(len(bundle.content))
	for _, file := range bundle.manifest.Files {
		size += file.Bytes
	}
	builtin, err := Builtin()
	testenv.Check(t, err)
	unknown := slices.ContainsFunc(bundle.Languages(), func(tag string) bool { return !text.ReadByMultilingual(tag) })
	if size >= 60e6 || len(bundle.Languages()) != 7 || unknown ||
		!slices.Equal(bundle.manifest.Categories, builtin.manifest.Categories) {
		t.Errorf("it has %d bytes, for %q and %q", size, bundle.Languages(), bundle.manifest.Categories)
	}
}

func TestTheMultilingualModelReadsAsInPythonAndQuotesAsWritten(t *testing.T) {
	s, err := New(Config{Device: "cpu"}, multilingualBundle(t))
	testenv.Check(t, err)
	defer s.Close()
	checkParity(t, s, multilingualParity)
	// A wide blank becomes several spaces, which this tokenizer must not take for words.
	odd, plain := s.encoder.prepare(schemas.Review{Text: "Très\u00a0bon\u200b prix\u202f!"}),
		s.encoder.prepare(schemas.Review{Text: "Très bon prix !"})
	if got, want := odd.windows[0][0], plain.windows[0][0]; !slices.Equal(got.tokens, want.tokens) ||
		!slices.Equal(got.wordTokens, want.wordTokens) {
		t.Errorf("odd blanks give %+v, want %+v", got, want)
	}

	for review, want := range map[string]string{
		"The rooms were dirty.":                  "en rooms room",
		"Die Handtücher waren schmutzig.":        "de Handtücher handtuch",
		"¡Las habitaciones estaban sucias!":      "es habitaciones habitación",
		"L’hôtel était sale\u00a0!":              "fr hôtel hôtel",
		"Les\u200bchambres\u00a0étaient\tsales.": "fr chambres chambre",
		"Le camere erano sporche.":               "it camere camera",
		"De bedden waren vies.":                  "nl bedden bed",
		"Os lençóis estavam sujos.":              "pt lençóis lençol",
	} {
		results, err := s.Score(t.Context(), schemas.Review{Text: review})
		testenv.Check(t, err)
		r := results[0]
		found := r.Sentences[0].Findings()
		if len(found) != 1 || found[0].Sentiment != schemas.Negative || found[0].Category != "cleanliness" {
			t.Errorf("%q gave %+v", review, found)
			continue
		}
		aspect := found[0].Aspect
		if got := r.Language + " " + string([]rune(review)[aspect.Start:aspect.End]) + " " + aspect.Name; got != want {
			t.Errorf("%q gave %q, want %q", review, got, want)
		}
	}
}

// With -v it prints the figures of docs/background/model.md.
func TestAProblemHasNearVectorsInEveryLanguage(t *testing.T) {
	e, err := NewEmbedder(multilingualBundle(t))
	testenv.Check(t, err)
	defer e.Close()
	checkParityOfVectors(t, e, multilingualParity)

	content, err := os.ReadFile("testdata/same-problems.txt")
	testenv.Check(t, err)
	var categories []string
	var problems [][][]float32
	for _, line := range strings.Split(strings.TrimSpace(string(content)), "\n")[1:] {
		cells := strings.Split(line, "|")
		vectors, err := e.Vectors(t.Context(), cells[1:]...)
		testenv.Check(t, err)
		categories, problems = append(categories, cells[0]), append(problems, vectors)
	}
	if c := cosine(problems[0][0], problems[0][3]); c < e.SameProblem() {
		t.Errorf(`"parcel never arrived" and "colis jamais reçu" have a cosine of %.2f`, c)
	}
	pairs, near := map[bool]int{}, map[bool]int{} // By whether the two have one problem.
	for i, one := range problems {
		for j, other := range problems {
			for k, a := range one {
				for _, b := range other[:k] {
					if categories[i] == categories[j] {
						pairs[i == j]++
					}
					if categories[i] == categories[j] && cosine(a, b) >= e.SameProblem() {
						near[i == j]++
					}
				}
			}
		}
	}
	t.Logf("near are %d of %d pairs with one problem, and %d of %d with two",
		near[true], pairs[true], near[false], pairs[false])
	if 100*near[true] < 80*pairs[true] || 100*near[false] > 10*pairs[false] {
		t.Error("too many errors")
	}
}
