package source

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"opine/internal/source/field"
	"opine/schemas"
)

// highestScale is the most that a message's rating can be out of.
const highestScale = 1e9

// readRating leaves a rating that cannot be read unknown, and says why.
func (e *event) readRating(r *schemas.Review) error {
	value, at, _ := e.field("rating_max")
	if spelt := strings.TrimSpace(spell(value)); spelt != "" {
		best, err := strconv.ParseFloat(spelt, 64)
		if !(err == nil && best > 0 && best <= highestScale) {
			return fmt.Errorf("%q must be a number above 0", at.spelt)
		}
		r.RatingMax = best
	}
	spelt, at := e.speltRating()
	if e.mapping.format == FormatDebezium && strings.HasSuffix(spelt, "=") {
		return fmt.Errorf("%q is a decimal without its schema: set Debezium's decimal.handling.mode to string",
			at.spelt)
	}
	rating, err := field.Scale{Max: r.RatingMax, FromZero: e.ratesFromZero(at, r.Scale())}.Parse(spelt)
	if errors.Is(err, field.ErrOffScale) {
		return fmt.Errorf(`%q must be between 0 and "rating_max", which is 5 unless it is given`, at.spelt)
	}
	if err != nil {
		return fmt.Errorf("%q must be a number", at.spelt)
	}
	if rating.Rated() {
		r.Rating = &rating.Value
		if rating.Max != r.Scale() {
			r.RatingMax = rating.Max
		}
	}
	return nil
}

func (e *event) speltRating() (string, path) {
	value, at, _ := e.field("rating")
	spelt := spell(value)
	if n, ok := value.(json.Number); ok && strings.ContainsAny(spelt, "eE") {
		plain, _ := n.Float64() // One that is too large is then off the scale.
		spelt = strconv.FormatFloat(plain, 'f', -1, 64)
	}
	return spelt, at
}

// ratesFromZero reports whether 0 is the worst rating, and not the lack of one. As in a file, it is for a survey's
// question from 0 to 10, and in one of opine's own messages that states a scale other than five stars.
func (e *event) ratesFromZero(at path, scale float64) bool {
	if !at.unmapped {
		return scale == 10 && field.NamesNPS.MatchString(strings.ToLower(at.spelt))
	}
	_, scaleMapped := e.mapping.paths("rating_max")
	return scale != 5 && !scaleMapped && !e.mapping.foreign()
}
