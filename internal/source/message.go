// Package source reads reviews from Kafka records and from files.
package source

import (
	"cmp"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"unicode/utf8"

	"opine/internal/record"
	"opine/internal/source/wire"
	"opine/schemas"
)

// Limits on a review's fields. The one on title and text is record.MaxTextBytes.
const (
	maxIDBytes        = 1024 // It keeps ids fit for a primary key.
	maxLabelBytes     = 4 << 10
	maxAttributes     = 256
	maxAttributeBytes = 256 << 10 // Of all names and values together.
)

// Message is a review as it was read.
type Message struct {
	schemas.Review
	// Unknown says which fields, such as a rating or a time, could not be read. They are left
	// unknown, because they are no reason to lose what the customer wrote.
	Unknown []error
	// Skipped is set, and nothing else, for a record that is another kind of event.
	Skipped bool
	// Columns is what a later change event may need of this one. Store it with the review.
	Columns string
	// Origin says how far the id and the time can be trusted.
	Origin record.Origin
}

// Parse reads a JSON message of opine's own. With an error, the message still has its id if that was readable.
func Parse(value []byte) (Message, error) {
	e := event{mapping: &Mapping{}, record: record.Record{Value: value}}
	if err := wire.CheckSize("message", value); err != nil {
		return Message{}, err
	}
	tree, err := e.decodeJSON()
	if err != nil {
		return Message{}, err
	}
	e.scopes = []any{tree}
	var m Message
	if m.ID, err = e.idInValue(); err != nil {
		return m, err
	}
	e.readAsOf(&m)
	m.Deleted, err = e.deleted()
	if cmp.Or(e.fault, err) != nil || m.Deleted {
		return m, cmp.Or(e.fault, err)
	}
	return m, e.readFields(&m)
}

// CheckLimits refuses a review whose id, product, source or attributes are past their limits.
func CheckLimits(r schemas.Review) error {
	size := 0
	for name, value := range r.Attributes {
		size += len(name) + len(value)
	}
	switch {
	case len(r.Attributes) > maxAttributes:
		return fmt.Errorf("the review has %d attributes, and the limit is %d", len(r.Attributes), maxAttributes)
	case size > maxAttributeBytes:
		return fmt.Errorf("the attributes have %d bytes, and the limit is %d", size, maxAttributeBytes)
	}
	return cmp.Or(checkLength("id", r.ID, maxIDBytes), checkLength("product", r.Product, maxLabelBytes),
		checkLength("source", r.Source, maxLabelBytes))
}

func checkLength(name, value string, limit int) error {
	if len(value) > limit {
		return fmt.Errorf("the %s has %d bytes, and the limit is %d", name, len(value), limit)
	}
	return nil
}

// readFields fills in all but the id. After an error it has added nothing that is past a limit.
func (e *event) readFields(m *Message) error {
	r := m.Review
	var errs [5]error
	r.Text, errs[0] = e.text()
	r.Title, errs[1] = e.single("title")
	r.Product, errs[2] = e.single("product")
	r.Source, errs[3] = e.single("source")
	r.Attributes, errs[4] = e.attributes()
	if err := cmp.Or(cmp.Or(errs[:]...), CheckLimits(r), checkUTF8(r)); err != nil {
		return err
	}
	for _, err := range []error{e.readRating(&r), e.readTime(&r), e.readReply(&r), e.readVotes(&r)} {
		if err != nil {
			m.Unknown = append(m.Unknown, err)
		}
	}
	e.readLink(&r)
	m.Review = r
	return nil
}

// checkUTF8 is for Avro, keys and headers, whose strings nothing has checked.
func checkUTF8(r schemas.Review) error {
	valid := utf8.ValidString(r.Text) && utf8.ValidString(r.Title) && utf8.ValidString(r.Product) &&
		utf8.ValidString(r.Source)
	for name, value := range r.Attributes {
		valid = valid && utf8.ValidString(name) && utf8.ValidString(value)
	}
	if !valid {
		return wire.ErrNotUTF8
	}
	return nil
}

// text joins the values at the text's paths, a line each. In a table or another's event, a null
// is a review that has only a rating.
func (e *event) text() (string, error) {
	paths, _ := e.mapping.paths("text")
	foreign := e.mapping.foreign()
	var lines []string
	var present bool
	for _, p := range paths {
		value, found := e.lookUp(p)
		present = present || found && (foreign || value != nil)
		parts, listed := value.([]any)
		if !listed || !foreign {
			parts = []any{value}
		}
		for _, part := range parts {
			line, ok := part.(string)
			if !ok && part != nil {
				return "", fmt.Errorf("%q must be a string", p.spelt)
			}
			if line != "" {
				lines = append(lines, line)
			}
		}
	}
	if !present {
		return "", fmt.Errorf("the message has no %q", paths[0].spelt)
	}
	return strings.Join(lines, "\n"), nil
}

// first returns the first of some paths' values that is not empty. It finds a null if there is nothing better.
func (e *event) first(paths []path) (value any, at path, found bool) {
	for _, p := range paths {
		if next, ok := e.lookUp(p); ok {
			value, at, found = next, p, true
			if next != nil && next != "" {
				break
			}
		}
	}
	return value, at, found
}

// field returns a field's value, and the path that it was found at.
func (e *event) field(name string) (value any, at path, found bool) {
	paths, _ := e.mapping.paths(name)
	return e.first(paths)
}

// misshapen returns the error for a field of the wrong shape. That is nil for an unmapped field of a record
// that was not written for opine, which only happens to have the name.
func (e *event) misshapen(name string, at path, want string) error {
	if _, mapped := e.mapping.paths(name); !mapped && e.mapping.foreign() {
		return nil
	}
	return fmt.Errorf("%q must be %s", at.spelt, want)
}

// single returns a field that is a string or a number.
func (e *event) single(name string) (string, error) {
	value, at, _ := e.field(name)
	s, ok := scalar(value)
	if !ok {
		return "", e.misshapen(name, at, "a string or a number")
	}
	return s, nil
}

func (e *event) deleted() (bool, error) {
	value, at, _ := e.field("deleted")
	spelt, single := scalar(value)
	deleted, err := strconv.ParseBool(cmp.Or(spelt, "false"))
	if err != nil || !single {
		return false, e.misshapen("deleted", at, "true or false")
	}
	return deleted, nil
}

// attributes returns strings. Nested values are kept as their JSON, and nulls are left out.
func (e *event) attributes() (map[string]string, error) {
	values := map[string]any{}
	paths, _ := e.mapping.paths("attributes")
	for _, p := range paths {
		value, _ := e.lookUp(p)
		if s, ok := value.(string); ok && e.mapping.foreign() { // A JSON column.
			if tree, err := wire.JSON([]byte(s)); err == nil && wire.CheckDepth(tree) == nil {
				value = tree
			}
		}
		object, ok := value.(map[string]any)
		if err := e.misshapen("attributes", p, "an object"); !ok && value != nil && err != nil {
			return nil, err
		}
		maps.Copy(values, object)
	}
	for name, paths := range e.mapping.attributes {
		values[name], _, _ = e.first(paths)
	}
	var kept map[string]string
	for name, value := range values {
		if value == nil {
			continue
		}
		if kept == nil {
			kept = make(map[string]string, len(values))
		}
		kept[name] = spell(value)
	}
	return kept, nil
}

// readAsOf is for deletes and failed reviews too. In a record that was not written for opine,
// a field called as_of may mean anything, so it counts only if it is mapped.
func (e *event) readAsOf(m *Message) {
	if _, mapped := e.mapping.paths("as_of"); mapped || !e.mapping.foreign() {
		value, at, _ := e.field("as_of")
		asOf, err := e.date(value, at, e.mapping.dateOrder)
		m.AsOf = asOf.At
		if err != nil {
			m.Unknown = append(m.Unknown, err)
		}
	}
}
