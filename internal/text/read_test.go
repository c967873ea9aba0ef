package text

import (
	"slices"
	"testing"

	"opine/internal/testenv"
)

func TestATranslatedReviewIsReadOnce(t *testing.T) {
	const english, spanish = "The soup was cold.", "La sopa estaba muy fría."
	l := languages(t, "en")
	for _, c := range []struct {
		title, body string
		want        []string
	}{
		{"", "(Translated by Google) " + english + "\n\n(Original)\n" + spanish, []string{english}},
		{"", spanish + "\n\n(Translated by Google)\n" + english, []string{english}},
		{"", "(Translated by Google) " + english + " (Original) " + spanish, []string{english}},
		{"", spanish + " (Translated by Google) " + english, []string{english}},
		{"", "(Translated by Google) " + english + "<br><br>(Original)<br>" + spanish, []string{english}},
		{"Lunch", spanish + "\r\n\r\n(Translated by Google)\r\n" + english, []string{"Lunch", english}},
		{"", "Lunch\n(Translated by Google) " + english + "\n\n(Original)\n" + spanish, []string{"Lunch", english}},
		{"", "(Translated by Google) " + english, []string{english}},
		{"", english + "\n\n(Translated by Google)", []string{english}},
		{"", "(Translated by Google) " + spanish + "\n\n(Original)\n" + english, []string{english}},
		{"", english + "\n\n(Translated by Google)\n" + spanish, []string{english}},
		{"", "(Translated by Google) Good soup\n\n(Original)\nGud soup", []string{"Good soup"}},
		{
			"", spanish + "\n\n(Translated by Google)\nThe Cola (Original) was flat",
			[]string{"The Cola (Original) was flat"},
		},
		{"", "The Cola (Original) was flat", []string{"The Cola (Original) was flat"}},
		{"", "(Translated by Google) Die Suppe war leider kalt.\n\n(Original)\n" + spanish, nil},
	} {
		r := Read(c.title, c.body, l)
		if got := slice(r.Text, r.Sentences); !slices.Equal(got, c.want) || r.Unsupported != (c.want == nil) ||
			r.Text != compose(c.title, c.body) {
			t.Errorf("%q gave %+v: %q, want %q", c.body, r, got, c.want)
		}
	}
}

func TestAForeignSentenceInAnEnglishReviewIsMarked(t *testing.T) {
	r := Read("", "The room was clean and the staff were kind. La chambre était très propre. Tres leches!",
		languages(t, "en"))
	if want := []bool{false, true, false}; !slices.Equal(r.Foreign, want) {
		t.Errorf("got %+v, want %v", r, want)
	}
}

func BenchmarkReadRealReviews(b *testing.B) {
	l, reviews := languages(b, "en"), testenv.RealReviews(b, 5000)
	for i := 0; b.Loop(); i++ {
		Read("", reviews[i%len(reviews)].Text, l)
	}
}
