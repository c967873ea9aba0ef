package text

import "testing"

func TestASitesFurnitureGoesAndTheCustomersWordsStay(t *testing.T) {
	for _, c := range [][4]string{
		{"", "A great cameraREAD MORE", "", "A great camera"},
		{"", "Nice 👍 READ MORE", "", "Nice 👍"},
		{"", "Sharp.Read more", "", "Sharp."},
		{"", "The soup was … More", "", "The soup was …"},
		{"", "Sharp\nShow less", "", "Sharp"},
		{"", "[h1]Verdict[/h1][list][*]Fun [url=https://a.example]maps[/url][/list]", "", "Verdict\n\n\nFun maps"},
		{"Lovely colour", "lovely  colour!", "", "lovely  colour!"},
		{"The strap is stu...", "The strap is sturdy.", "", "The strap is sturdy."},
		{"Fast delivery", "Fast delivery and a fair price", "", "Fast delivery and a fair price"},
	} {
		if title, body := WithoutFurniture(c[0], c[1]); title != c[2] || body != c[3] {
			t.Errorf("%q and %q gave %q and %q", c[0], c[1], title, body)
		}
	}
	for _, c := range [][2]string{
		{"", "It makes me read more"}, {"", "I WANT TO READ MORE"}, {"", "I could not find \"Read more"},
		{"", "[Verified] It keep[s] [a] tea or [b] soup hot"}, {"Good", "Good grief, what a mess"},
		{"Bad app", "Bad apples"}, {"...", "Fine"}, {"Loud", ""},
	} {
		if title, body := WithoutFurniture(c[0], c[1]); title != c[0] || body != c[1] {
			t.Errorf("%q gave %q and %q", c, title, body)
		}
	}
}

func TestATranslationIsReadOnlyWhereTheModelLacksTheOriginalsLanguage(t *testing.T) {
	const german, english = "Das Essen war kalt und der Kellner war sehr unfreundlich.", "The food was cold."
	for tag, want := range map[string]string{"en": english, "de": german} {
		languages, err := NewLanguages([]string{tag})
		split := Read("", WithTranslation(german, english), languages)
		if err != nil || len(split.Sentences) != 1 ||
			split.Text[split.Sentences[0].Start:split.Sentences[0].End] != want {
			t.Errorf("%s gave %+v, %v", tag, split, err)
		}
	}
}
