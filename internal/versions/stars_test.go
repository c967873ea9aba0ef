package versions

import (
	"strings"
	"testing"
)

func TestOnlyAClearFallInAgreementWithTheStarsCounts(t *testing.T) {
	praise, mixed, complaint := verdict{praise: 2}, verdict{praise: 2, complaints: 1}, verdict{complaints: 1}
	type reviews struct {
		product string
		stars   float64
		a, b    verdict
		n       int
	}
	steady := []reviews{{"big", 5, praise, praise, 400}, {"big", 1, complaint, complaint, 100}}
	for name, c := range map[string]struct {
		changed      []reviews
		bLearntFacts bool
		want         string
	}{
		"no change":         {},
		"a few":             {changed: []reviews{{"big", 5, praise, complaint, 15}}},
		"both ways":         {changed: []reviews{{"big", 1, complaint, praise, 40}, {"big", 1, praise, complaint, 28}}},
		"middling reviews":  {changed: []reviews{{"big", 3, praise, complaint, 300}, {"big", 4, praise, complaint, 300}}},
		"a small product":   {changed: []reviews{{"small", 5, praise, complaint, 6}}},
		"facts are learnt":  {changed: []reviews{{"big", 5, praise, mixed, 90}, {"big", 5, praise, complaint, 30}}, bLearntFacts: true},
		"complaints spread": {changed: []reviews{{"big", 5, mixed, mixed, 22}, {"big", 5, praise, mixed, 68}, {"big", 2, praise, complaint, 70}}, want: "complain go from 22 to 90"},
		"praise is lost":    {changed: []reviews{{"big", 5, praise, complaint, 100}}, bLearntFacts: true, want: "from 500 to 400"},
		"complaints missed": {changed: []reviews{{"big", 2, complaint, verdict{}, 20}}, want: "one or two stars"},
		"in one product":    {changed: []reviews{{"small", 5, praise, complaint, 18}}, want: `18 five-star reviews of "small"`},
	} {
		check := starsCheck{}
		for _, r := range append(c.changed, steady...) {
			check.add(r.product, r.stars, r.a, r.b, r.n)
		}
		if got := check.fall(c.bLearntFacts); (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}
