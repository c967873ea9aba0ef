package grouping

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"opine/internal/text"
	"opine/schemas"
)

const width = 96

func direction(rng *rand.Rand) []float32 {
	v := make([]float32, width)
	for i := range v {
		v[i] = float32(rng.NormFloat64())
	}
	return unit(v)
}

// around returns a point whose cosine with others around the same centre is about 0.6.
func around(rng *rand.Rand, centre []float32, category, words string) Point {
	v := slices.Clone(centre)
	addScaled(v, direction(rng), 0.8)
	id := fmt.Sprint(rng.Uint64())
	return Point{Category: category, Wording: id, Label: Label{Words: words, ReviewID: id, Vector: unit(v)}}
}

func TestProblemsAreFoundWhateverTheBatchesAndKeepTheirIDs(t *testing.T) {
	for _, batch := range []int{1, 7, 600} {
		rng, s := rand.New(rand.NewPCG(1, uint64(batch))), New(0.5, "v1")
		centres := [][]float32{direction(rng), direction(rng), direction(rng), direction(rng)}
		// The first is often put in a wrong category, and the last appears only in the second half.
		categories := [][]string{{"billing", "billing", "faults", "honesty"}, {"billing"}, {"price"}, {"price"}}
		var joined []*Group
		var kinds []int
		var early []string
		for half, known := range []int{3, 4} {
			var points []Point
			for range 300 {
				kind := rng.IntN(known)
				category := categories[kind][rng.IntN(len(categories[kind]))]
				points, kinds = append(
					points,
					around(rng, centres[kind], category, fmt.Sprint(kind)),
				), append(
					kinds,
					kind,
				)
			}
			for some := range slices.Chunk(points, batch) {
				joined = append(joined, s.Add(some)...)
				s.TakeChanges()
			}
			for kind := range known {
				counts, all, main := map[string]int{}, 0, ""
				for i, g := range joined {
					if kinds[i] == kind {
						counts[g.Problem], all = counts[g.Problem]+1, all+1
						if counts[g.Problem] > counts[main] {
							main = g.Problem
						}
					}
				}
				p := s.Problems[main]
				if counts[main] < all*9/10 || int(p.Size) != counts[main] || p.Category != categories[kind][0] ||
					s.Groups[p.NamedBy].Label.Words != fmt.Sprint(kind) {
					t.Errorf(
						"batches of %d: kind %d is in %v, and the main one has %d in %s",
						batch,
						kind,
						counts,
						p.Size,
						p.Category,
					)
				}
				if half == 0 {
					early = append(early, main)
				} else if kind < len(early) && early[kind] != main {
					t.Errorf("batches of %d: kind %d went from problem %s to %s", batch, kind, early[kind], main)
				}
			}
		}
	}
}

func TestAProblemThatUsersEditedIsNotMergedAway(t *testing.T) {
	for _, pinned := range []bool{false, true} {
		rng, s := rand.New(rand.NewPCG(2, 2)), New(0.5, "v1")
		centre := direction(rng)
		first := s.Add([]Point{around(rng, centre, "faults", "a")})[0]
		id := first.Problem
		s.Pinned = map[string]bool{id: pinned}
		points := make([]Point, 30)
		for i := range points {
			points[i] = around(rng, centre, "account", "b")
		}
		other := s.Add(points)[0]
		if merged := s.TakeChanges().Merged[id] == first.ID && first.Problem == other.Problem; merged == pinned {
			t.Errorf("pinned: %v, merged: %v", pinned, merged)
		}
	}
}

func TestMemoryIsBoundedAndLargeProblemsStay(t *testing.T) {
	rng, s := rand.New(rand.NewPCG(3, 3)), New(0.5, "v1")
	s.most = 200
	centre, ids := direction(rng), map[string]bool{}
	for range 20 {
		points := []Point{around(rng, centre, "delivery", "late"), around(rng, centre, "delivery", "late")}
		for range 100 {
			points = append(points, around(rng, direction(rng), "delivery", "odd"))
		}
		s.Add(points)
		if changes := s.TakeChanges(); len(s.Groups) > s.most || len(changes.Groups) > 3*len(points) {
			t.Fatalf("%d groups are kept, and %d changed", len(s.Groups), len(changes.Groups))
		}
		ids[slices.MaxFunc(byID(s.Problems), func(a, b *Problem) int { return int(a.Size) - int(b.Size) }).ID] = true
	}
	if len(ids) > 2 {
		t.Errorf("the largest problem had the ids %v", ids)
	}
}

func TestWhatIsGroupedAndInWhichWords(t *testing.T) {
	for _, c := range []struct{ text, aspect, phrase, category, want string }{
		{"My parcel never came.", "parcel", "never came", "delivery", "parcel never came / parcel never came"},
		{"The TV was Broken.", "TV", "Broken", "faults", "tv broken / TV was broken"},
		{"Acme gave no reply.", "Acme", "no reply", "support", "no reply / no reply"},
		{"The hotel is expensive.", "hotel", "expensive", "price", "expensive / hotel is expensive"},
		{"Terrible service.", "service", "Terrible", "staff", "terrible service / terrible service / vague"},
		{"So annoying.", "", "So annoying", "faults", ""},
		{"Never again.", "", "Never again", "loyalty", ""},
		{"The zip broke.", "zip", "broke", "", ""},
		{"L'hôtel est trop cher.", "hôtel", "trop cher", "price", "trop cher / trop cher"},
		{"Service client déplorable.", "Service client", "déplorable", "support",
			"service client déplorable / service client déplorable / vague"},
		{"Je n'ai pas aimé, c'est nul.", "", "c'est nul", "quality", ""},
		{"Leider keine Antwort.", "Antwort", "keine Antwort", "support", "keine antwort / keine Antwort"},
		{"Kein Bad im Zimmer.", "", "Kein Bad", "facilities", "kein bad / kein Bad"},
		{"Sehr enttäuschend.", "", "Sehr enttäuschend", "quality", ""},
		{"Pésima atención.", "atención", "Pésima", "staff", "pésima atención / pésima atención / vague"},
	} {
		span := func(words string) schemas.Span {
			before, _, _ := strings.Cut(c.text, words)
			start := utf8.RuneCountInString(before)
			return schemas.Span{Text: words, Start: start, End: start + utf8.RuneCountInString(words)}
		}
		review := Review{Product: "acme.com", Text: []rune(c.text), Language: text.LanguageOf(c.text)}
		p, grouped := NewPoint(review, schemas.Finding{
			Aspect: schemas.Aspect{Span: span(c.aspect), Name: strings.ToLower(c.aspect)}, Phrase: span(c.phrase),
			Sentiment: schemas.Negative, Category: c.category,
		})
		got := ""
		if grouped {
			got = p.Wording + " / " + p.Words + map[bool]string{true: " / vague"}[p.Vague]
		}
		if got != c.want {
			t.Errorf("%s gives %q, want %q", c.text, got, c.want)
		}
	}
}
