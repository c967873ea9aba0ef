package source

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"opine/internal/source/wire"
)

// id returns the review's id, or "" for a record that has none.
func (e *event) id(deleting bool) (string, error) {
	paths, mapped := e.mapping.paths("id")
	// A change event's key is the table's primary key, and all that a delete is sure to carry.
	if e.mapping.Stateful() && (!mapped || e.removal) && e.key() != nil {
		if id, err := e.idInKey(); err == nil || !mapped {
			return id, err
		}
	}
	id, err := e.idInValue()
	switch {
	case id != "" || err != nil:
		return id, err
	case (deleting || e.mapping.idFromKey) && e.key() != nil:
		return e.idInKey()
	case deleting:
		return "", errNoID
	case len(paths) > 0 && mapped:
		// With its position as the id, each edit would count as another review.
		return "", fmt.Errorf("the message has no id at %s", spellings(paths))
	}
	return "", nil
}

// idInValue follows the id's paths as they are written. It returns "" if one leads to nothing.
func (e *event) idInValue() (string, error) {
	paths, _ := e.mapping.paths("id")
	var parts []string
	for _, p := range paths {
		value, _ := e.lookUp(p)
		part, ok := scalar(value)
		if !ok {
			return "", e.misshapen("id", p, "a string or a number")
		}
		// JSON has replaced the bytes that were not UTF-8, so this may be another review's id.
		if part == "" || errors.Is(e.fault, wire.ErrNotUTF8) && strings.ContainsRune(part, utf8.RuneError) {
			return "", nil
		}
		parts = append(parts, part)
	}
	return joinID(parts)
}

// idInKey returns a plain key as it is. Of a structured key it takes the fields that the id's
// paths name, or else, where the id is not mapped, all of them.
func (e *event) idInKey() (string, error) {
	paths, mapped := e.mapping.paths("id")
	object, structured := e.key().(map[string]any)
	plain, single := scalar(e.key())
	var values []any
	switch {
	case single && !slices.ContainsFunc(paths, func(p path) bool { return p.origin != inValue }):
		values = []any{plain}
	case structured && (len(paths) == 0 || !mapped && (e.mapping.Stateful() || e.inKey(paths[0]) == nil)):
		for _, name := range slices.Sorted(maps.Keys(object)) {
			values = append(values, object[name])
		}
	default:
		for _, p := range paths {
			values = append(values, e.inKey(p))
		}
	}
	parts := make([]string, len(values))
	for i, value := range values {
		parts[i], _ = scalar(value)
	}
	if len(parts) == 0 || slices.Contains(parts, "") {
		return "", fmt.Errorf("the key has no id at %s: name its field with --map id=key:FIELD",
			cmp.Or(spellings(paths), "all"))
	}
	return joinID(parts)
}

// inKey finds in the key what a path names in the value: by the whole path, or by its last step.
func (e *event) inKey(p path) (value any) {
	if p.origin != inValue {
		value, _ = e.lookUp(p)
		return value
	}
	if _, single := scalar(e.key()); single {
		return e.key()
	}
	value, found := find(e.key(), p.steps)
	if !found {
		value, found = find(e.key(), p.steps[len(p.steps)-1:])
	}
	if !found && p.steps[0] == "_id" { // Debezium's key calls a MongoDB document's _id just id.
		value, _ = find(e.key(), append([]string{"id"}, p.steps[1:]...))
	}
	return value
}

var escapePart = strings.NewReplacer(`\`, `\\`, `:`, `\:`)

// joinID puts colons between the parts of an id, and escapes those within them, so that two ids never become one.
func joinID(parts []string) (string, error) {
	if len(parts) > 1 {
		for i, part := range parts {
			parts[i] = escapePart.Replace(part)
		}
	}
	id := strings.Join(parts, ":")
	if err := checkLength("id", id, maxIDBytes); err != nil {
		return "", err
	}
	if !utf8.ValidString(id) {
		return "", errors.New("the id is not UTF-8")
	}
	return id, nil
}

func spellings(paths []path) string {
	quoted := make([]string, len(paths))
	for i, p := range paths {
		quoted[i] = fmt.Sprintf("%q", p.spelt)
	}
	return strings.Join(quoted, " and ")
}
