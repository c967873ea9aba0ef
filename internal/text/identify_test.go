package text

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/RadhiFadlillah/whatlanggo"

	"opine/internal/testenv"
)

func allSeven(t testing.TB) Languages { return languages(t, lexiconLanguages[:]...) }

// realAbroad returns real reviews in five languages, each with the language of its source. Portuguese has none, so it
// gets M-ABSA's dev sentences, which are translations.
func realAbroad(t *testing.T) (reviews []written) {
	type review struct{ Language, Text string }
	for _, r := range testenv.JSONLines[review](t, filepath.Join(testenv.Data(t), "reviews", "languages.jsonl.gz")) {
		reviews = append(reviews, written{r.Language, r.Text})
	}
	type parallel struct{ Split, Pt string }
	for _, r := range testenv.JSONLines[parallel](t, filepath.Join(testenv.Data(t), "m-absa", "parallel.jsonl.gz")) {
		if sentence, _, _ := strings.Cut(r.Pt, "####"); r.Split == "dev" {
			reviews = append(reviews, written{"pt", sentence})
		}
	}
	return reviews
}

// With -v it prints the figures of docs/background/benchmarks.md.
func TestTheLanguageOfRealReviewsIsToldEvenOfShortOnes(t *testing.T) {
	t.Parallel()
	reviews, seven, englishAlone := realAbroad(t), allSeven(t), languages(t, "en")
	for _, r := range testenv.RealReviews(t, 5000) {
		// Some of these are not English, and some have no words.
		if split := Read("", r.Text, englishAlone); !split.Unsupported && strings.ContainsAny(r.Text, "aeiouAEIOU") {
			reviews = append(reviews, written{"en", r.Text})
		}
	}
	type counts struct{ Reviews, Right, Untold, TurnedAway, ScoredAsEnglish int }
	groups := map[string]counts{}
	for i, r := range reviews {
		isShort := func(s string) bool { return len(strings.Fields(s)) < 8 }
		if title, _, _ := strings.Cut(r.text, ". "); r.language == "es" && isShort(title) && i%4 == 1 {
			r.text = title // No Spanish review is short, but each begins with its title.
		}
		names := []string{"long"}
		if isShort(r.text) {
			names = []string{"short", "short " + r.language}
		} else if i%4 > 0 {
			continue
		}
		split, asEnglish := Read("", r.text, seven), !Read("", r.text, englishAlone).Unsupported
		for _, name := range names {
			c := groups[name]
			c.Reviews++
			switch {
			case split.Unsupported:
				c.TurnedAway++
			case split.Language == r.language:
				c.Right++
			case split.Language == "":
				c.Untold++
			}
			if asEnglish && r.language != "en" {
				c.ScoredAsEnglish++
			}
			groups[name] = c
		}
	}
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		c, least := groups[name], cmp.Or(map[string]int{"long": 99, "short": 93}[name], 75)
		t.Logf("%s: %+v", name, c)
		if 100*c.Right < least*c.Reviews || 100*(c.Right+c.Untold) < 95*c.Reviews || 200*c.TurnedAway > c.Reviews {
			t.Errorf("%s: under %d%% are right, over 5%% wrong, or over 0.5%% turned away", name, least)
		}
	}
}

func TestAReviewHasItsLanguageWhetherOrNotTheModelReadsIt(t *testing.T) {
	for text, want := range map[string]string{
		"Great!": "en", "Perfect": "en", "Super": "", "👍": "", "5/5": "",
		"Colis jamais reçu": "fr", "tres decu": "fr", "Lieferzeiten inakzeptabel": "de", "SEHR SCHLECHT": "de",
		"Nunca llegó": "es", "Nunca chegou": "pt", "Mai arrivato": "it", "Nooit ontvangen": "nl",
		"La cena era ottima": "it", "Nem sempre funciona": "pt",
		"Maten var väldigt dålig och personalen otrevlig": "sv",
		"Bardzo dobry produkt, szybka dostawa, polecam":   "pl",
		"Yeh app bahut bekar hai, bilkul kaam nahi karta": "hi",
		"Το δωμάτιο ήταν καθαρό":                          "el",
	} {
		split := Read("", text, allSeven(t))
		if split.Language != want || split.Unsupported != (want != "" && !ReadByMultilingual(want)) {
			t.Errorf("%q gave %+v, want %q", text, split, want)
		}
		if got := Read("", text, Languages{}).Language; got != want {
			t.Errorf("a model of any language takes %q for %q, want %q", text, got, want)
		}
		if split := Read("", text, languages(t, "en")); split.Unsupported && split.Language != want {
			t.Errorf("the English model turns %q away as %q, want %q", text, split.Language, want)
		}
	}
}

func TestALanguageHasItsTagOfToday(t *testing.T) {
	for language, want := range map[whatlanggo.Lang]string{whatlanggo.Heb: "he", whatlanggo.Cmn: "zh"} {
		if got := code(language); got != want {
			t.Errorf("%s is %q, want %q", language, got, want)
		}
	}
}

func TestEachSentenceOfAMixedReviewHasItsOwnLanguage(t *testing.T) {
	r := Read("", "Die Lieferung kam leider viel zu spät und war beschädigt. Top Service. The shoes are really "+
		"nice though. Maten var väldigt dålig och personalen otrevlig. Ich werde dort nicht mehr bestellen.", allSeven(t))
	if r.Language != "de" || !slices.Equal(r.Languages[:3], []string{"de", "de", "en"}) ||
		!slices.Equal(r.Foreign, []bool{false, false, false, true, false}) {
		t.Errorf("got %+v", r)
	}
}

func TestTheMultilingualModelReadsAnOriginalAndNotItsTranslation(t *testing.T) {
	const translation = "The soup was cold."
	for original, read := range map[string]bool{
		"La sopa estaba muy fría.": true, "Soppan var väldigt kall och inte god.": false, "Kall soppa": false,
	} {
		want := map[bool]string{true: original, false: translation}[read]
		for _, body := range []string{
			"(Translated by Google) " + translation + "\n\n(Original)\n" + original,
			original + "\n\n(Translated by Google)\n" + translation,
		} {
			if r := Read("", body, allSeven(t)); !slices.Equal(slice(r.Text, r.Sentences), []string{want}) {
				t.Errorf("%q gave %+v, want %q", body, r, want)
			}
		}
	}
}

func TestOnlyManyUnreadReviewsAreWorthAChangeOfModel(t *testing.T) {
	var u Unread
	expect := func(u Unread, want string) {
		t.Helper()
		if got, _, _ := strings.Cut(u.Sentence(), ", which"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	u.Add("sv", 8, 8)
	u.Add("fr", 2, 2)
	expect(u, "")
	u.Add("nl", 10, 10)
	expect(u, "60% of the reviews are in Dutch or French")
	expect(u.Without([]string{"en", "nl-BE"}), "")
	u.Add("en", 300, 0)
	expect(u, "")
}

// With -v it prints the figures of docs/background/benchmarks.md.
func TestTheMultilingualModelTurnsOtherLanguagesAway(t *testing.T) {
	type rate struct{ wrong, of int }
	var own, short, long rate
	l := allSeven(t)
	for _, r := range readWritten(t, "testdata/languages-held-out.txt") {
		group := &long
		if ReadByMultilingual(r.language) {
			group = &own
		} else if len(strings.Fields(r.text)) <= 5 {
			group = &short
		}
		group.of++
		if Read("", r.text, l).Unsupported == ReadByMultilingual(r.language) {
			group.wrong++
		}
	}
	t.Logf("its own turned away %v; others let through: up to five words %v, longer %v", own, short, long)
	if own.wrong > 0 || short.wrong*3 > short.of || long.wrong*5 > long.of {
		t.Error("too many errors")
	}
}
