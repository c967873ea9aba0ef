package source

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"opine/internal/source/field"
	"opine/internal/source/wire"
)

// The formats of a topic's values. JSON and Debezium also read Confluent's wire format.
const (
	FormatJSON     = "json"
	FormatText     = "text"
	FormatDebezium = "debezium"
)

// DefaultPlaceholder is what Debezium sends for a long column that an update left as it was.
const DefaultPlaceholder = "__debezium_unavailable_value"

// fieldNames are those of a message. Each is read from the path of its own name unless it is mapped.
var fieldNames = []string{
	"id", "text", "title", "product", "source", "rating", "rating_max", "time", "as_of", "attributes", "deleted",
	"author", "link", "replied", "replied_at", "helpful_votes",
}

// Settings say how a topic's records become reviews. The zero value reads opine's own messages.
type Settings struct {
	Format string
	// Map gives the paths of fields, and of single attributes as attributes.NAME.
	Map map[string][]string
	// OnlyIf, SkipIf and DeleteIf give values by path. A record must meet all of OnlyIf, and any one of the others is
	// enough.
	OnlyIf, SkipIf, DeleteIf map[string][]string
	// IDFromKey takes the key as the id of a message that has none. It is off by default,
	// because a topic keyed by product would then keep one review of each.
	IDFromKey   bool
	DateOrder   string
	Placeholder string
}

// Mapping reads the records of one topic. The zero value reads opine's own messages.
type Mapping struct {
	settings                 Settings
	format                   string
	fields                   map[string][]path // An entry without paths turns its field off.
	attributes               map[string][]path
	onlyIf, skipIf, deleteIf []condition
	idFromKey                bool
	dateOrder                field.Order
	placeholder              string
	registry                 *wire.Registry
}

// NewMapping checks the settings, and names the flag of a wrong one. The registry may be nil.
func NewMapping(s Settings, registry *wire.Registry) (*Mapping, error) {
	m := &Mapping{
		settings:    s,
		format:      strings.ToLower(cmp.Or(s.Format, FormatJSON)),
		fields:      map[string][]path{},
		attributes:  map[string][]path{},
		idFromKey:   s.IDFromKey,
		dateOrder:   field.Order(strings.ToLower(s.DateOrder)),
		placeholder: cmp.Or(s.Placeholder, DefaultPlaceholder),
		registry:    registry,
	}
	if !slices.Contains([]string{FormatJSON, FormatText, FormatDebezium}, m.format) {
		return nil, fmt.Errorf("--value-format must be json, text or debezium, not %q. "+
			"Avro, Protobuf and JSON Schema need only --schema-registry", s.Format)
	}
	if !slices.Contains([]field.Order{"", field.DayFirst, field.MonthFirst, field.YearFirst}, m.dateOrder) {
		return nil, fmt.Errorf("--date-order must be dmy, mdy or ymd, not %q", s.DateOrder)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Map)) {
		if err := m.mapField(name, s.Map[name]); err != nil {
			return nil, fmt.Errorf("--map %s: %w", name, err)
		}
	}
	var only, skip, remove error
	m.onlyIf, only = m.conditions("--only-if", s.OnlyIf)
	m.skipIf, skip = m.conditions("--skip-if", s.SkipIf)
	m.deleteIf, remove = m.conditions("--delete-if", s.DeleteIf)
	// A value of --delete-if also passes --only-if on the same path, so that it need not be listed in both.
	for i, only := range m.onlyIf {
		for _, deleting := range m.deleteIf {
			if strings.EqualFold(only.spelt, deleting.spelt) {
				m.onlyIf[i].values = slices.Concat(m.onlyIf[i].values, deleting.values)
			}
		}
	}
	return m, cmp.Or(only, skip, remove)
}

// Settings returns those that the mapping was made from, as they were given.
func (m *Mapping) Settings() Settings { return m.settings }

// FieldName returns the one spelling of what Settings.Map is keyed by. An attribute's own name is kept.
func FieldName(spelt string) string {
	name, attribute, dotted := strings.Cut(spelt, ".")
	name = strings.ToLower(strings.ReplaceAll(name, "-", "_"))
	if dotted {
		return name + "." + attribute
	}
	return name
}

func (m *Mapping) mapField(spelt string, spellings []string) error {
	var paths []path
	for _, s := range spellings {
		if _, err := strconv.ParseFloat(s, 64); err == nil && FieldName(spelt) == "rating_max" {
			s = "fixed:" + s
		}
		if s == "" {
			continue
		}
		p, err := m.parsePath(s)
		if err != nil {
			return err
		}
		paths = append(paths, p)
	}
	name, attribute, dotted := strings.Cut(FieldName(spelt), ".")
	switch {
	case name == "attributes" && attribute != "":
		m.attributes[attribute] = paths
	case dotted || !slices.Contains(fieldNames, name):
		return fmt.Errorf("a review has no such field. Write FIELD=PATH, where FIELD is %s or attributes.NAME",
			strings.Join(fieldNames, ", "))
	case name == "as_of" && m.Stateful():
		return errors.New("change events are applied in the order of the database's log")
	case name == "text" && len(paths) == 0:
		return errors.New("it needs a path")
	case name == "id" && len(paths) > 0 && !slices.ContainsFunc(paths, func(p path) bool { return p.origin != fixed }):
		return errors.New("a fixed id would make all reviews one")
	default:
		m.fields[name] = paths
	}
	return nil
}

func (m *Mapping) parsePath(spelt string) (path, error) {
	p, err := parsePath(spelt)
	switch {
	case err != nil || p.origin != inValue:
	case m.format == FormatText:
		err = fmt.Errorf("plain text has no field %q: a path must be like key:id, header:type or fixed:shop", spelt)
	case m.format == FormatDebezium:
		// Paths start in the row, and may also be written as they stand in the event.
		for _, around := range [][]string{{"after"}, {"payload", "after"}} {
			if len(p.steps) > len(around) && slices.Equal(p.steps[:len(around)], around) {
				p.steps = p.steps[len(around):]
			}
		}
	}
	return p, err
}

// Stateful reports whether a record can depend on the one before it for the same review.
func (m *Mapping) Stateful() bool { return m.format == FormatDebezium }

// foreign reports whether the records were not written for opine. A field that happens to have
// one of its names, and another shape, is then no fault.
func (m *Mapping) foreign() bool { return m.format == FormatDebezium || len(m.fields["text"]) > 0 }

// paths returns where a field is read from, and whether the settings say so.
func (m *Mapping) paths(name string) (_ []path, mapped bool) {
	if paths, mapped := m.fields[name]; mapped {
		return paths, true
	}
	return []path{{spelt: name, steps: []string{name}, unmapped: true}}, false
}

// condition holds if the value at its path is one of some, in any letter case.
type condition struct {
	path
	values []string
}

func (m *Mapping) conditions(flag string, values map[string][]string) (conditions []condition, _ error) {
	for _, spelt := range slices.Sorted(maps.Keys(values)) {
		p, err := m.parsePath(spelt)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", flag, err)
		}
		conditions = append(conditions, condition{p, values[spelt]})
	}
	return conditions, nil
}

// holds reports whether a value meets the condition. * matches any value that is set, null one that is not,
// and "" an empty one. In a list, one matching item is enough.
func (c condition) holds(value any) bool {
	if list, ok := value.([]any); ok {
		return len(list) == 0 && c.holds(nil) || slices.ContainsFunc(list, c.holds)
	}
	spelt, single := scalar(value)
	spelt = strings.TrimSpace(spelt)
	return slices.ContainsFunc(c.values, func(want string) bool {
		if want == "*" {
			return !isUnset(value)
		}
		return single && strings.EqualFold(spelt, want) || strings.EqualFold(want, "null") && isUnset(value)
	})
}
