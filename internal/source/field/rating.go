package field

import (
	"cmp"
	"errors"
	"math"
	"strconv"
	"strings"
)

// Why a rating is left unknown.
var (
	ErrNoRating = errors.New("the rating cannot be read")
	ErrOffScale = errors.New("the rating is beyond its scale")
)

// Scale is what ratings are out of. The zero value is 1 to 5.
type Scale struct {
	Max float64
	// FromZero makes 0 the worst rating, as in a survey from 0 to 10. Otherwise it means unrated.
	FromZero bool
}

// Rating is Value out of Max. The zero Rating is none.
type Rating struct{ Value, Max float64 }

// Rated reports whether there is a rating.
func (r Rating) Rated() bool { return r.Max > 0 }

// Parse reads a rating. One that states its own scale, like "8/10", keeps it.
// A blank value is no rating, and neither is one with an error.
func (s Scale) Parse(spelt string) (Rating, error) {
	if Blank(spelt) {
		return Rating{}, nil
	}
	r, ok := readRating(spelt)
	r.Max = cmp.Or(r.Max, s.Max, 5)
	switch {
	case !ok:
		return Rating{}, ErrNoRating
	case r.Value == 0 && !s.FromZero:
		return Rating{}, nil
	case r.Value < 0 || r.Value > r.Max:
		return Rating{}, ErrOffScale
	}
	return r, nil
}

var (
	// ratingWords may stand around a rating. Any other word makes it a sentence with a number in it.
	ratingWords = numbered(`star stars rated rating score scored bubble bubbles point points a icon ui overall
		stern sterne sternen bewertet bewertung mit punkte étoile étoiles etoiles noté note estrella estrellas
		valorado valoración con stella stelle valutata valutato ster sterren beoordeeld met estrela estrelas
		stjärnor stjerner gwiazdek out`)
	// outOf stand between a rating and its scale.
	outOf = numbered("of von sur de su van av af ud na z from")
)

// readRating leaves Max at 0 unless the value states it.
func readRating(s string) (Rating, bool) {
	if len(s) > maxValueBytes {
		return Rating{}, false
	}
	s = narrow(s)
	if strings.Trim(s, "0123456789.,+-eE") == "" {
		value, err := strconv.ParseFloat(strings.Replace(s, ",", ".", 1), 64)
		return Rating{Value: value}, err == nil
	}
	var room [16]token
	tokens := tokenise(room[:0], strings.Replace(s, "½", ".5", 1))
	if len(tokens) == 0 || len(tokens) == 1 && strings.Contains(s, "★½") {
		return countStars(s)
	}
	var numbers []float64
	var stated, unknown bool
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		switch {
		case t.numeric:
			value := float64(t.value)
			stated = stated || strings.TrimSpace(t.gap) == "/"
			if i+1 < len(tokens) && tokens[i+1].numeric && (tokens[i+1].gap == "." || tokens[i+1].gap == ",") {
				i++
				value, _ = strconv.ParseFloat(t.text+"."+tokens[i].text, 64) // Digits always parse.
			} else if i > 0 && tokens[i-1].text == "bubble" && t.gap == "_" { // TripAdvisor's bubble_45.
				return Rating{value / 10, 5}, true
			}
			numbers = append(numbers, value)
		case smallWords[t.text] != 0:
			numbers = append(numbers, float64(smallWords[t.text]))
		case outOf[t.text] != 0, t.text == "つ星のうち":
			stated = true
		case ratingWords[t.text] == 0:
			unknown = true
		}
	}
	switch {
	case len(numbers) == 2 && stated && tokens[1].text == "つ星のうち":
		return Rating{numbers[1], numbers[0]}, numbers[0] > 0
	case len(numbers) == 2 && stated && (!unknown || tokens[0].numeric && len(tokens) <= 7):
		return Rating{numbers[0], numbers[1]}, numbers[1] > 0 && numbers[1] <= 100 &&
			(!unknown || math.Mod(numbers[1], 5) == 0)
	case len(numbers) == 1 && !unknown && strings.HasSuffix(s, "%"):
		return Rating{numbers[0], 100}, true
	case len(numbers) == 1 && (!unknown || labelled(tokens)), len(numbers) == 2 && !unknown && numbers[0] == numbers[1]:
		return Rating{Value: numbers[0]}, true
	}
	return Rating{}, false
}

// labelled reports whether the tokens are a survey's answer, like "5 - Very good" or "Poor (1)".
func labelled(tokens []token) bool {
	const mostWords = 6
	if len(tokens) < 2 || len(tokens) > mostWords {
		return false
	}
	const marks = "-–—=:(["
	last := tokens[len(tokens)-1]
	return tokens[0].numeric && tokens[1].gap != "-" && strings.ContainsAny(tokens[1].gap, marks+".)") ||
		last.numeric && strings.ContainsAny(last.gap, marks)
}

// countStars reads "★★★★☆" and its like.
func countStars(s string) (Rating, bool) {
	var full, places float64
	for _, r := range s {
		switch r {
		case '★', '⭐', '🌟', '*':
			full, places = full+1, places+1
		case '½':
			full, places = full+0.5, places+1
		case '☆':
			places++
		case ' ', '\uFE0F':
		default:
			return Rating{}, false
		}
	}
	if !strings.Contains(s, "☆") {
		places = 0
	}
	return Rating{full, places}, full > 0 || places > 0
}

// RatingColumn decides, from all the ratings of one source, what they are out of.
// The zero value is ready for use.
type RatingColumn struct {
	// Ratings above 0 that state no scale, by the range that they are in.
	toFive, toSeven, toTen, toHundred int
	// notSeven and notFifty are set by a rating that those scales do not have.
	notSeven, notFifty bool
	// stated is the scale that most ratings state, found by a running vote.
	stated     float64
	statedLead int
}

// Observe notes a value, and reports whether it is a rating at all.
func (c *RatingColumn) Observe(value string) bool {
	r, ok := readRating(value)
	switch {
	case !ok || r.Value < 0 || r.Value > 100:
		return false
	case r.Max > 0 && (c.statedLead == 0 || r.Max == c.stated):
		c.stated, c.statedLead = r.Max, c.statedLead+1
	case r.Max > 0:
		c.statedLead--
	case r.Value == 0:
	case r.Value <= 5:
		c.toFive++
	case r.Value <= 7:
		c.toSeven++
	case r.Value <= 10:
		c.toTen++
	default:
		c.toHundred++
		c.notFifty = c.notFifty || r.Value > 50 || math.Mod(r.Value, 5) != 0
	}
	c.notSeven = c.notSeven || r.Value != math.Trunc(r.Value)
	return true
}

// Max returns the best rating of the scale. A few stray values, like a 55 among ratings to 5, do
// not move it: they are beyond the scale. likely, if not 0, is the scale to take where the
// ratings fit it, because a hotel with only poor ratings out of 10 looks like one rated out of 5.
func (c *RatingColumn) Max(likely float64) float64 {
	// With this many whole ratings and none above 7, the scale is a survey's seven points.
	const enoughForSeven = 30
	small := c.toFive + c.toSeven + c.toTen
	var fits float64
	switch {
	case c.toHundred > small && !c.notFifty && c.toFive+c.toSeven == 0:
		fits = 50
	case c.toHundred > small:
		fits = 100
	case (c.toSeven+c.toTen)*10 <= small:
		fits = 5
	case c.toTen == 0 && !c.notSeven && small >= enoughForSeven:
		fits = 7
	default:
		fits = 10
	}
	if hint := cmp.Or(c.stated, likely); hint >= fits || hint == 7 && c.toTen+c.toHundred == 0 {
		return hint
	}
	return fits
}

// Add counts the ratings of another column as this one's too, apart from the scale that they state.
func (c *RatingColumn) Add(other RatingColumn) {
	c.toFive, c.toSeven = c.toFive+other.toFive, c.toSeven+other.toSeven
	c.toTen, c.toHundred = c.toTen+other.toTen, c.toHundred+other.toHundred
	c.notSeven, c.notFifty = c.notSeven || other.notSeven, c.notFifty || other.notFifty
}

// StaysWithinFive reports whether so many ratings never pass 5 that they are out of 5, whatever a name suggests.
func (c *RatingColumn) StaysWithinFive() bool {
	const enough = 100
	return c.toFive >= enough && c.toFive == c.upTo(100) && !c.StatesScale()
}

// StatesScale reports whether any rating says what it is out of.
func (c *RatingColumn) StatesScale() bool { return c.stated > 0 }

// CouldBeAmong reports whether these ratings, which fit a smaller scale, may just be some low ones of the
// scale that the wider ratings have. A single 5 may be. Fifty ratings with none above 5 are not, unless
// nearly all of the wider ones are that low too.
func (c *RatingColumn) CouldBeAmong(wider RatingColumn) bool {
	const tooFewToTell, leastChance = 4, 0.01
	count, own := c.upTo(100), c.Max(0)
	lowShare := float64(wider.upTo(own)+1) / float64(wider.upTo(100)+2)
	return count <= tooFewToTell || math.Pow(lowShare, float64(count)) >= leastChance
}

// Outgrows reports whether most ratings, and several, are above a scale.
func (c *RatingColumn) Outgrows(scale float64) bool {
	above := c.upTo(100) - c.upTo(scale)
	return above > 1 && above*2 > c.upTo(100)
}

// upTo counts the ratings that fit a scale.
func (c *RatingColumn) upTo(scale float64) int {
	switch {
	case scale <= 5:
		return c.toFive
	case scale <= 7:
		return c.toFive + c.toSeven
	case scale <= 10:
		return c.toFive + c.toSeven + c.toTen
	}
	return c.toFive + c.toSeven + c.toTen + c.toHundred
}
