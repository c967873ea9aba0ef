package source

import (
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"opine/internal/source/wire"
)

var (
	// ErrUnchanged means that a change event leaves out a column that the mapping reads.
	ErrUnchanged = errors.New("the change event leaves out a column that did not change")
	// ErrTextLost means that the text is such a column, and is not known. It has not changed, so
	// whatever is stored of the review must stay.
	ErrTextLost = errors.New("the change event leaves out the text, and no earlier text is known")

	errTruncated = errors.New("the table was truncated, and its reviews stay until each is deleted")
)

// isChange reports whether a tree is Debezium's envelope, as opposed to a row that was taken out of it.
func isChange(tree any) bool {
	object, _ := tree.(map[string]any)
	_, hasOp := object["op"].(string)
	_, hasSource := object["source"].(map[string]any)
	_, hasBefore := object["before"]
	_, hasAfter := object["after"]
	return hasOp && (hasSource || hasBefore || hasAfter)
}

// openChange puts a change event's row first among the scopes.
func (e *event) openChange() error {
	change := e.scopes[0].(map[string]any)
	if !isChange(change) {
		e.removal = spell(change["__deleted"]) == "true" || change["__op"] == "d"
		return nil
	}
	side := "after"
	switch change["op"] {
	case "c", "r", "u":
	case "d":
		side, e.removal = "before", true
	case "t":
		return errTruncated
	case "m": // A message in the database's log.
		return errSkipped
	default:
		return errors.New(`the change event's "op" is none of c, r, u, d, t and m`)
	}
	row := change[side]
	if document, ok := row.(string); ok { // As the MongoDB connector sends it.
		row, _ = wire.JSON([]byte(document))
		if err := wire.CheckDepth(row); err != nil {
			return err
		}
	}
	if _, ok := row.(map[string]any); !ok && !e.removal {
		return errors.New(`the change event has no row in "after"`)
	}
	e.scopes = slices.Insert(e.scopes, 0, row)
	return nil
}

// isColumn reports whether a path leads into the table's row. Debezium's own additions to a row start with __.
func (e *event) isColumn(p path) bool {
	if !e.mapping.Stateful() || p.origin != inValue || len(e.scopes) == 0 || strings.HasPrefix(p.steps[0], "__") {
		return false
	}
	row, _ := e.scopes[0].(map[string]any)
	if _, inRow := member(row, p.steps[0]); inRow {
		return true
	}
	// Protobuf and MongoDB leave out a column that is null.
	return !slices.ContainsFunc(e.scopes[1:], func(scope any) bool {
		_, around := find(scope, p.steps[:1])
		return around
	})
}

// restore replaces the row's placeholders by the values that they stand for, and notes in m the
// columns that a later event may leave out in turn. It reports whether part of the text is not known.
func (e *event) restore(m *Message) (textLost bool, _ error) {
	row := e.scopes[0].(map[string]any)
	text, _ := e.mapping.paths("text")
	read := e.mapping.allPaths()
	kept := map[string]any{}
	for _, column := range slices.Sorted(maps.Keys(row)) {
		if !leadsInto(read, column) {
			continue
		}
		if e.mapping.isPlaceholder(row[column]) {
			value, err := e.unchanged(column)
			if err != nil {
				return false, err
			}
			row[column] = value
			if value == nil {
				textLost = textLost || leadsInto(text, column)
				m.Unknown = append(m.Unknown,
					fmt.Errorf("the change event leaves out %q, and no earlier value is known", column))
			}
		}
		switch row[column].(type) {
		case string, []any, map[string]any: // Nothing else can be long.
			kept[column] = row[column]
		}
	}
	m.Columns = spell(kept)
	return textLost, nil
}

// unchanged returns the value that a column had before the event, or nil if that is not known.
func (e *event) unchanged(column string) (any, error) {
	// Where a table logs only its key, the other columns in "before" are null or empty.
	if value, _ := find(e.scopes[1], []string{"before", column}); value != nil && value != "" &&
		!e.mapping.isPlaceholder(value) {
		return value, nil
	}
	if e.earlier == nil {
		return nil, ErrUnchanged
	}
	tree, _ := wire.JSON([]byte(e.earlier.Columns)) // It is empty for a row that came from no change event.
	if columns, ok := tree.(map[string]any); ok {
		return columns[column], nil
	}
	// Such a row, as from a backfill, still gives a column that is its whole text or title.
	for name, value := range map[string]string{"text": e.earlier.Body, "title": e.earlier.Title} {
		if paths, _ := e.mapping.paths(name); value != "" && len(paths) == 1 && len(paths[0].steps) == 1 &&
			leadsInto(paths, column) {
			return value, nil
		}
	}
	return nil, nil
}

func leadsInto(paths []path, column string) bool {
	return slices.ContainsFunc(paths, func(p path) bool {
		return p.origin == inValue && strings.EqualFold(p.steps[0], column)
	})
}

// allPaths returns every path that the mapping reads.
func (m *Mapping) allPaths() (all []path) {
	for _, name := range fieldNames {
		// An author and the text of a reply are never stored.
		if paths, _ := m.paths(name); name != "author" && name != "replied" && name != "replied_at" {
			all = append(all, paths...)
		}
	}
	for _, paths := range m.attributes {
		all = append(all, paths...)
	}
	for _, c := range slices.Concat(m.onlyIf, m.skipIf, m.deleteIf) {
		all = append(all, c.path)
	}
	return all
}

// isPlaceholder knows the forms for a string, a binary, an array and a map column.
func (m *Mapping) isPlaceholder(value any) bool {
	switch value := value.(type) {
	case string:
		return value == m.placeholder || value == base64.StdEncoding.EncodeToString([]byte(m.placeholder))
	case []any:
		return len(value) == 1 && m.isPlaceholder(value[0])
	case map[string]any:
		return len(value) == 1 && value[m.placeholder] != nil
	}
	return false
}

// refusePlaceholder is the last guard, chiefly for a topic of change events that is mapped as plain JSON.
func (e *event) refusePlaceholder(m Message) error {
	placeholder := e.mapping.placeholder
	switch {
	case placeholder == "" || e.mapping.format == FormatText ||
		!strings.Contains("\n"+m.Text+"\n", "\n"+placeholder+"\n"):
		return nil
	case e.mapping.format == FormatJSON:
		return fmt.Errorf("%w: change events need --value-format debezium", ErrTextLost)
	}
	return ErrTextLost
}

// explain adds the likely cause to the fault of a change event that is read as plain JSON.
func (e *event) explain(err error) error {
	if e.mapping.format != FormatDebezium && isChange(e.scopes[0]) {
		return fmt.Errorf("%w: change events need --value-format debezium", err)
	}
	return err
}
