package text

import "testing"

func TestAspectNamesJoinCaseAndPlurals(t *testing.T) {
	for aspect, want := range map[string]string{
		"Batteries": "battery", "BATTERY  Life": "battery life", "the Speakers": "speaker", "ear-cups": "ear-cup",
		"prices": "price", "cheeses": "cheese", "dishes": "dish", "boxes": "box", "tomatoes": "tomato", "sizes": "size",
		"knives": "knife", "cookies": "cookie", "shoes": "shoe", "menus": "menu", "waitresses": "waitress", "ads": "ad",
		"lenses": "lens", "Chef’s": "chef's", "cafe\u0301s": "café", "beaches": "beach",
		"lens": "lens", "GPS": "gps", "iOS": "ios", "canvas": "canvas", "glasses": "glasses", "bass": "bass",
		"pasta": "pasta", "data": "data", "hummus": "hummus", "chassis": "chassis", "a": "a", "Windows 10": "windows 10",
	} {
		if got := AspectName(aspect); got != want {
			t.Errorf("%q is named %q, want %q", aspect, got, want)
		}
	}
}
