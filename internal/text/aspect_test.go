package text

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestSpellingsOfOneAspectShareAName(t *testing.T) {
	for want, spellings := range map[string][]string{
		"battery": {
			"Batteries", "the battery", "BATTERY's", "batteries’", `"battery"`, "‘Battery’", "(battery).",
			"my battery,", "'s battery", "bat\u00adtery", "- battery ❤️",
		},
		"battery life": {
			"BATTERY  Life", "battery\u00a0life", "the battery’s life", `"The batteries' life"`, "battery\nlives",
		},
		"premium cable": {`premium" cable`, "“premium” cables", "these 'premium' cables"},
		"glass of wine": {"glasses of wine", "a glass of wines"},
		"café":          {"cafe\u0301s", "CAFÉS"},
		"child menu":    {"Child's menus"},
		"ear-cup":       {"ear-cups"},
		"lens":          {"lenses", "lens's", "the lens'"},
	} {
		for _, aspect := range append(spellings, want) {
			if got := AspectName(aspect, "en"); got != want {
				t.Errorf("%q is named %q, want %q", aspect, got, want)
			}
		}
	}
}

func TestAPluralIsNamedByItsSingular(t *testing.T) {
	for pair := range strings.FieldsSeq(`prices:price cheeses:cheese dishes:dish boxes:box tomatoes:tomato sizes:size
		knives:knife bookshelves:bookshelf valves:valve sleeves:sleeve cookies:cookie foodies:foodie hoagies:hoagie
		amenities:amenity chillies:chilli snowshoes:snowshoe menus:menu waitresses:waitress mousses:mousse ads:ad
		beaches:beach quiches:quiche thalis:thali cannolis:cannoli taxis:taxi emojis:emoji buses:bus houses:house
		styluses:stylus quizzes:quiz doormen:doorman feet:foot ssds:ssd photos:photo pizzas:pizza participants:participant`) {
		plural, want, _ := strings.Cut(pair, ":")
		if AspectName(plural, "en") != want || AspectName(want, "en") != want {
			t.Errorf(
				"%s is named %s and %s is named %s",
				plural,
				AspectName(plural, "en"),
				want,
				AspectName(want, "en"),
			)
		}
	}
}

func TestWhatOnlyLooksInflectedIsLeftAlone(t *testing.T) {
	for aspect := range strings.SplitSeq(`lens|GPS|iOS|BIOS|canvas|glasses|sunglasses|bass|pasta|data|hummus|chassis|tennis|`+
		`analysis|Paris|ramen|jeans|fries|graphics|series|iTunes|foie gras|Windows 10|a|the|A/C|a la `+
		`carte|C++|$5 menu|`+
		`17" screen|tea (hot)|(bubble) tea|o'clock|चाय|🥰|..`, "|") {
		if got := AspectName(aspect, "en"); got != strings.ToLower(aspect) {
			t.Errorf("%q is named %q", aspect, got)
		}
	}
}

func FuzzAspectName(f *testing.F) {
	for _, seed := range []string{
		`"The kids' menus"`, "'s", "s'", `a " '`, "(İ) of", "glasses of", "ies", "x 's's", "\u00ad.", "l'", "la l' 's",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, aspect string) {
		for _, language := range []string{"", "en", "de", "fr"} {
			name := AspectName(aspect, language)
			if !utf8.ValidString(name) || name != strings.Join(strings.FieldsFunc(name, blank), " ") ||
				(name == "") != (len(Words(aspect)) == 0) {
				t.Errorf("%q is named %q in %q", aspect, name, language)
			}
		}
	})
}
