// Package source reads reviews from Kafka records and from files.
package source

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"opine/schemas"
)

// maxIDBytes keeps ids fit for a primary key.
const maxIDBytes = 1024

// Message is a review as it was read.
type Message struct {
	schemas.Review
	// Unknown says which ratings and times could not be read. They are left unknown, because
	// they are no reason to lose what the customer wrote.
	Unknown []error
}

// Parse reads a JSON message. With an error, the message still has its id if that was readable.
func Parse(value []byte) (Message, error) {
	var m Message
	value = bytes.TrimSpace(value)
	switch {
	case len(value) == 0:
		return m, errors.New("the message is empty")
	case value[0] != '{':
		return m, errors.New("the message is not a JSON object")
	}
	var raw struct {
		ID, Text, Title, Product, Source, Rating, Time, Attributes, Deleted json.RawMessage
		RatingMax                                                           json.RawMessage `json:"rating_max"`
		AsOf                                                                json.RawMessage `json:"as_of"`
	}
	if err := json.Unmarshal(value, &raw); err != nil {
		return m, fmt.Errorf("the message is not valid JSON: %w", err)
	}
	id, err := scalar("id", raw.ID)
	if err == nil && id != "" {
		err = checkID(id)
	}
	if err != nil {
		return m, err
	}
	if utf8.Valid(raw.ID) {
		m.ID = id
	}
	if present(raw.AsOf) {
		var asOf schemas.Time
		if err := asOf.UnmarshalJSON(raw.AsOf); err != nil {
			m.Unknown = append(m.Unknown, fmt.Errorf(`"as_of": %w`, err))
		}
		m.AsOf = asOf.At
	}
	if !utf8.Valid(value) {
		return m, errors.New("the message is not UTF-8")
	}
	if present(raw.Deleted) && json.Unmarshal(raw.Deleted, &m.Deleted) != nil {
		return m, errors.New(`"deleted" must be true or false`)
	}
	if m.Deleted {
		return m, nil
	}
	if !present(raw.Text) {
		return m, errors.New(`the message has no "text"`)
	}
	if json.Unmarshal(raw.Text, &m.Text) != nil {
		return m, errors.New(`"text" must be a string`)
	}
	if m.Title, err = scalar("title", raw.Title); err != nil {
		return m, err
	}
	if m.Product, err = scalar("product", raw.Product); err != nil {
		return m, err
	}
	if m.Source, err = scalar("source", raw.Source); err != nil {
		return m, err
	}
	if m.Attributes, err = attributes(raw.Attributes); err != nil {
		return m, err
	}
	if err := m.readRating(raw.Rating, raw.RatingMax); err != nil {
		m.Unknown = append(m.Unknown, err)
	}
	if raw.Time != nil {
		if err := m.Time.UnmarshalJSON(raw.Time); err != nil {
			m.Time = schemas.Time{Precision: schemas.Undated}
			m.Unknown = append(m.Unknown, err)
		}
	}
	return m, nil
}

func checkID(id string) error {
	switch {
	case id == "":
		return errors.New("a delete needs an id or a key")
	case len(id) > maxIDBytes:
		return fmt.Errorf("the id has %d bytes, and the limit is %d", len(id), maxIDBytes)
	case !utf8.ValidString(id):
		return errors.New("the id is not UTF-8")
	}
	return nil
}

func (m *Message) readRating(rawRating, rawMax json.RawMessage) error {
	best, err := number("rating_max", rawMax)
	if err != nil {
		return err
	}
	if best != nil {
		if *best <= 0 {
			return errors.New(`"rating_max" must be above 0`)
		}
		m.RatingMax = *best
	}
	rating, err := number("rating", rawRating)
	if err != nil {
		return err
	}
	if rating != nil && (*rating < 0 || *rating > m.Scale()) {
		return errors.New(`"rating" must be between 0 and "rating_max", which is 5 unless it is given`)
	}
	m.Rating = rating
	return nil
}

func present(raw json.RawMessage) bool { return raw != nil && string(raw) != "null" }

// scalar returns a string's content, or a number or boolean as it is spelt.
func scalar(field string, raw json.RawMessage) (string, error) {
	switch {
	case !present(raw):
		return "", nil
	case raw[0] == '{' || raw[0] == '[':
		return "", fmt.Errorf("%q must be a string or a number", field)
	case raw[0] == '"':
		var s string
		err := json.Unmarshal(raw, &s)
		return s, err
	default:
		return string(raw), nil
	}
}

// number reads a number, quoted or not. It returns nil for one that is absent.
func number(field string, raw json.RawMessage) (*float64, error) {
	spelt, err := scalar(field, raw)
	if spelt = strings.TrimSpace(spelt); err != nil || spelt == "" {
		return nil, err
	}
	n, err := strconv.ParseFloat(spelt, 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return nil, fmt.Errorf("%q must be a number", field)
	}
	return &n, nil
}

// attributes reads an object as strings. Nested values are kept as their JSON.
func attributes(raw json.RawMessage) (map[string]string, error) {
	var values map[string]json.RawMessage
	if present(raw) && json.Unmarshal(raw, &values) != nil {
		return nil, errors.New(`"attributes" must be an object`)
	}
	var kept map[string]string
	for name, value := range values {
		if !present(value) {
			continue
		}
		spelt, err := scalar(name, value)
		if err != nil {
			spelt = string(value)
		}
		if kept == nil {
			kept = make(map[string]string, len(values))
		}
		kept[name] = spelt
	}
	return kept, nil
}
