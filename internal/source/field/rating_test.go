package field

import (
	"errors"
	"strings"
	"testing"
)

var ratings = map[Rating][]string{
	{4, 5}: {
		"4", " 4.0 ", "4,0", "4.00E+00", "４", "4/5", "4 / 5", "4 out of 5 stars", "4.0 out of 5 stars",
		"Rated 4 out of 5", "4,0 von 5 Sternen", "4,0 sur 5\u00a0étoiles",
		"4.0 of 5 bubbles", "4 star rating", "4-star", "4★", "FOUR", "Four Stars", "★★★★☆", "⭐️⭐️⭐️⭐️", "****",
		"4 - Satisfied", "Very good (4)",
		"ui_bubble_rating bubble_40", "5つ星のうち4.0", "Bewertet mit 4 von 5 Sternen", "4 de 5 burbujas",
	},
	{4.5, 5}:  {"4.5", "4,5", "4½", "★★★★½"},
	{8.3, 10}: {"8.3/10", "Scored 8,3 out of 10"},
	{80, 100}: {"80%", "80 / 100"},
	{}:        {"", "0", "0.0", "N/A", "NaN", "None", "☆☆☆☆☆"},
}

func TestRatingsAreReadAsPeopleWriteThem(t *testing.T) {
	for want, values := range ratings {
		for _, value := range values {
			if got, err := (Scale{}).Parse(value); err != nil || got != want {
				t.Errorf("%q gave %v, %v; want %v", value, got, err, want)
			}
		}
	}
	survey := Scale{Max: 10, FromZero: true}
	for value, want := range map[string]Rating{
		"0": {0, 10}, "4": {4, 10}, "Scored 8.0 8.0": {8, 10}, "10 - Extremely likely": {10, 10}, "4/5": {4, 5},
	} {
		if got, err := survey.Parse(value); err != nil || got != want {
			t.Errorf("%q gave %v, %v; want %v", value, got, err, want)
		}
	}
}

func TestWhatIsNoRatingIsUnratedWithItsCause(t *testing.T) {
	for want, values := range map[error][]string{
		ErrNoRating: {
			"Like", ")", "Inf", "I waited 2 hours", "2 of my 3 kids liked it", "4-May", "3/4/2025", "4/0",
			"No one came", "4-5",
		},
		ErrOffScale: {"6", "-1", "11/10"},
	} {
		for _, value := range values {
			if got, err := (Scale{}).Parse(value); !errors.Is(err, want) || got.Rated() {
				t.Errorf("%q gave %v, %v; want %v", value, got, err, want)
			}
		}
	}
}

func TestAColumnDecidesItsScaleOnce(t *testing.T) {
	for _, c := range []struct {
		values       string
		likely, want float64
	}{
		{"4|2|3|0|Like", 0, 5},
		{"4|2|8,5", 0, 10},
		{"4|2|3", 10, 10},
		{"4|8/10", 0, 10},
		{"9|8|4/5", 0, 10},
		{"4|2|3|55", 0, 5},
		{strings.Repeat("5|", 20) + "7", 0, 5},
		{strings.Repeat("7|6|2|", 10), 0, 7},
		{"7|6|2", 0, 10},
		{"7|6|2", 7, 7},
		{"40|20|50|10", 0, 50},
		{"80|40|60", 10, 100},
		{"", 0, 5},
	} {
		var column RatingColumn
		for value := range strings.SplitSeq(c.values, "|") {
			column.Observe(value)
		}
		if got := column.Max(c.likely); got != c.want {
			t.Errorf("%s is out of %v, want %v", c.values, got, c.want)
		}
	}
}

func FuzzRatings(f *testing.F) {
	for _, values := range ratings {
		for _, value := range values {
			f.Add(value)
		}
	}
	f.Fuzz(func(t *testing.T, value string) {
		var column RatingColumn
		column.Observe(value)
		r, err := Scale{Max: column.Max(0)}.Parse(value)
		if r != (Rating{}) && (err != nil || !(r.Value > 0 && r.Value <= r.Max && r.Max <= 1e9)) {
			t.Fatalf("%q gave %v, %v", value, r, err)
		}
	})
}
