package text

import (
	"os"
	"slices"
	"strings"
	"testing"

	"opine/internal/testenv"
)

func languages(t testing.TB, tags ...string) Languages {
	t.Helper()
	l, err := NewLanguages(tags)
	testenv.Check(t, err)
	return l
}

type written struct{ language, text string }

func readWritten(t *testing.T, path string) (reviews []written) {
	content, err := os.ReadFile(path)
	testenv.Check(t, err)
	for line := range strings.Lines(string(content)) {
		if language, text, _ := strings.Cut(strings.TrimSpace(line), " "); language != "#" {
			reviews = append(reviews, written{language, text})
		}
	}
	return reviews
}

func TestOnlyOtherLanguagesAreTurnedAway(t *testing.T) {
	english := languages(t, "en")
	for _, r := range readWritten(t, "testdata/languages.txt") {
		if got := Read("", r.text, english).Unsupported; got != (r.language != "en") {
			t.Errorf("%q is in %s, and turned away is %t", r.text, r.language, got)
		}
	}
}

// With -v it prints the figures of docs/background/benchmarks.md.
func TestErrorRatesOnHeldOutReviews(t *testing.T) {
	type rate struct{ wrong, of int }
	var english, short, long rate
	l := languages(t, "en")
	for _, r := range readWritten(t, "testdata/languages-held-out.txt") {
		group := &long
		if r.language == "en" {
			group = &english
		} else if len(strings.Fields(r.text)) <= 5 {
			group = &short
		}
		group.of++
		if Read("", r.text, l).Unsupported != (r.language != "en") {
			group.wrong++
		}
	}
	t.Logf("English turned away %v; others let through: up to five words %v, longer %v", english, short, long)
	if english.wrong > 0 || short.wrong*3 > short.of || long.wrong*10 > long.of {
		t.Error("too many errors")
	}
}

func TestRealEnglishReviewsAreNotTurnedAway(t *testing.T) {
	l, away := languages(t, "en"), 0
	reviews := testenv.RealReviews(t, 10000)
	for _, r := range reviews {
		if !Read("", r.Text, l).Unsupported {
			continue
		}
		away++
		if strings.Contains(r.Text, " the ") && strings.Contains(r.Text, " and ") {
			t.Errorf("turned away %q", r.Text)
		}
	}
	if away < 40 || away > 100 { // About one in 140 is not English.
		t.Errorf("turned away %d of %d", away, len(reviews))
	}
}

func TestTheDeclaredLanguagesAreTheOnesRead(t *testing.T) {
	reviews := map[string]string{
		"en": "The room was clean, but they never brought our towels.",
		"de": "Das Zimmer war sauber, aber die Handtücher kamen nie.",
		"pt": "O quarto estava limpo, mas as toalhas nunca chegaram.",
		"lv": "Viesnīca atrodas pilsētas centrā, bet istabas bija ļoti mazas un trokšņainas.",
		"ru": "Номер был чистый, но полотенца нам так и не принесли за три дня.",
		"zh": "房间很干净，但是毛巾一直没有送来。",
	}
	for tags, want := range map[string]string{
		"":         "de en lv pt ru zh",
		"de":       "de",
		"en pt-BR": "en pt",
		"EN-gb lv": "en lv",
		"ru":       "ru",
		"en zh":    "en zh",
	} {
		l := languages(t, strings.Fields(tags)...)
		var read []string
		for language, text := range reviews {
			if !Read("", text, l).Unsupported {
				read = append(read, language)
			}
		}
		if slices.Sort(read); strings.Join(read, " ") != want {
			t.Errorf("a model of %q reads %q, want %q", tags, read, want)
		}
	}
}

func BenchmarkLanguageOfRealReviews(b *testing.B) {
	l := languages(b, "en")
	var splits []Split
	for _, r := range testenv.RealReviews(b, 5000) {
		splits = append(splits, Read("", r.Text, Languages{}))
	}
	for i := 0; b.Loop(); i++ {
		r := splits[i%len(splits)]
		l.check(r.Text, r.Sentences)
	}
}
