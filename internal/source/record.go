package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"opine/internal/record"
	"opine/internal/source/wire"
	"opine/internal/text"
	"opine/schemas"
)

// Read returns the review that a record holds, with its id and time filled in.
// With an error, the message still has its id if that is known.
//
// Two errors are not the record's fault: [wire.ErrOutage], and [ErrUnchanged], which asks for [Mapping.ReadAfter].
func (m *Mapping) Read(ctx context.Context, r record.Record) (Message, error) {
	return (&event{ctx: ctx, mapping: m, record: r}).message()
}

// ReadAfter reads a change event, and takes what that leaves out from the review's earlier row.
// For a review that has none, pass the zero value.
func (m *Mapping) ReadAfter(ctx context.Context, r record.Record, earlier record.PriorState) (Message, error) {
	return (&event{ctx: ctx, mapping: m, record: r, earlier: &earlier}).message()
}

// Paths lists the first paths that a mapping could name in a record, to help with writing one.
func (m *Mapping) Paths(ctx context.Context, r record.Record, most int) []string {
	e := event{ctx: ctx, mapping: m, record: r}
	var paths []string
	if e.open() == nil && len(e.scopes) > 0 && m.format != FormatText {
		paths = leafPaths(e.scopes[0], "", most, nil)
	}
	if key := e.key(); key != nil {
		for _, p := range leafPaths(key, ".", most, nil) {
			paths = append(paths, "key:"+cmp.Or(strings.TrimPrefix(p, "."), "."))
		}
	}
	for _, h := range r.Headers[:min(len(r.Headers), most)] {
		paths = append(paths, "header:"+h.Key)
	}
	return paths
}

// event is one record while it is read.
type event struct {
	ctx     context.Context
	mapping *Mapping
	record  record.Record
	earlier *record.PriorState
	// scopes are the trees that a path may start in: the message or table row, then what is around it.
	scopes []any
	// removal is set for a tombstone, and for the delete of a table's row.
	removal bool
	// fault makes the record a dead letter, though its id can still be read.
	fault error

	keyRead bool
	keyTree any
	keyErr  error
}

var errSkipped = errors.New("the record is another kind of event")

func (e *event) message() (Message, error) {
	if e.record.RubbedOut() {
		return Message{Skipped: true}, nil
	}
	m, err := e.read()
	if err == nil {
		err = wire.CheckSize("key", e.record.Key) // Also where the mapping does not use it.
	}
	switch {
	case errors.Is(e.keyErr, wire.ErrOutage):
		return Message{}, e.keyErr
	case e.keyErr != nil && !errors.Is(err, wire.ErrOutage):
		err = e.keyErr
	case errors.Is(err, errSkipped):
		return Message{Skipped: true}, nil
	case err == nil || errors.Is(err, errNoID):
		err = e.identify(&m)
	}
	e.unwrapDocumentID(&m)
	if m.Time.Precision == "" {
		m.Time = schemas.Time{At: e.record.Time, Precision: schemas.Instant}
	}
	return m, err
}

func (e *event) read() (m Message, err error) {
	// The key and headers come first, since another kind of event may be in another format too.
	e.removal = e.record.Value == nil
	if e.excluded(func(c condition) bool { return c.origin != inValue }) {
		return m, errSkipped
	}
	if err := e.open(); errors.Is(err, errSkipped) || errors.Is(err, wire.ErrOutage) || errors.Is(err, errTruncated) {
		return m, err
	} else if err != nil {
		e.scopes = nil
		m.ID, _ = e.id(false) // The first fault is the one to report.
		return m, err
	}
	if e.excluded(func(c condition) bool { return c.origin == inValue && !e.isColumn(c.path) }) {
		return m, errSkipped
	}
	if e.removal {
		m.Deleted = true
		m.ID, err = e.id(true)
		if err != nil && e.mapping.Stateful() && len(e.scopes) == 0 && e.key() != nil {
			return m, errSkipped // Debezium sends the delete event before its tombstone.
		}
		return m, cmp.Or(err, e.fault)
	}

	e.readAsOf(&m)
	var textLost bool
	if e.mapping.Stateful() && e.fault == nil {
		if textLost, err = e.restore(&m); err != nil {
			var idErr error
			m.ID, idErr = e.id(false)
			return m, cmp.Or(idErr, err)
		}
	}
	var flagErr error
	m.Deleted, flagErr = e.deleted()
	// A table's row that is filtered out is withdrawn, not skipped: it may have been let in before, or be later.
	m.Deleted = m.Deleted || e.excluded(func(c condition) bool { return e.isColumn(c.path) }) ||
		slices.ContainsFunc(e.mapping.deleteIf, func(c condition) bool {
			value, _ := e.lookUp(c.path)
			return c.holds(value)
		})
	m.ID, err = e.id(m.Deleted)
	err = cmp.Or(e.fault, err, flagErr)
	if err != nil || m.Deleted {
		return m, err
	}
	if textLost {
		return m, ErrTextLost
	}
	if err := e.readFields(&m); err != nil {
		return m, e.explain(err)
	}
	return m, cmp.Or(e.refusePlaceholder(m), record.CheckText(m.Review))
}

// excluded reports whether the conditions that pick chooses keep the record out. A removal
// carries little but its id, so it is kept out only by what it does carry.
func (e *event) excluded(pick func(condition) bool) bool {
	meets := func(want bool) func(condition) bool {
		return func(c condition) bool {
			if !pick(c) {
				return false
			}
			value, found := e.lookUp(c.path)
			return (found || !e.removal) && c.holds(value) == want
		}
	}
	return slices.ContainsFunc(e.mapping.onlyIf, meets(false)) || slices.ContainsFunc(e.mapping.skipIf, meets(true))
}

// open decodes the value into scopes. A tombstone has none.
func (e *event) open() (err error) {
	value, header := e.record.Value, e.header("__value_schema_id")
	if err := wire.CheckSize("message", value); err != nil || value == nil {
		return err
	}
	var tree any
	text := e.mapping.format == FormatText
	switch {
	case wire.Framed(value, header):
		tree, err = e.mapping.registry.Decode(e.ctx, e.record.Partition.Topic+"-value", value, header)
		e.fault = wire.CheckDepth(tree)
	case text:
		tree = string(value)
	default:
		tree, err = e.decodeJSON()
	}
	if err != nil {
		return err
	}
	if e.mapping.format == FormatText {
		e.scopes = []any{map[string]any{"text": tree}}
		return nil
	}
	payload := wire.Payload(tree)
	e.removal = payload == nil
	if e.removal { // Kafka Connect's other spelling of a tombstone.
		return nil
	}
	if _, ok := payload.(map[string]any); !ok {
		return errors.New("the message has no fields: plain text needs --value-format text")
	}
	e.scopes = []any{payload, tree}
	if e.mapping.format == FormatDebezium {
		return e.openChange()
	}
	return nil
}

func (e *event) decodeJSON() (any, error) {
	value := bytes.TrimSpace(text.Decode(e.record.Value))
	switch {
	case len(value) == 0:
		return nil, errors.New("the message is empty")
	case value[0] != '{':
		return nil, errors.New("the message is not a JSON object")
	}
	tree, err := wire.JSON(value)
	e.fault = wire.CheckDepth(tree)
	if !utf8.Valid(value) {
		e.fault = wire.ErrNotUTF8
	}
	return tree, err
}

// key returns the key's tree, which is a string for a plain key and nil for none. It is decoded
// only when asked for, so a key that the mapping does not use can be anything.
func (e *event) key() any {
	if e.keyRead {
		return e.keyTree
	}
	e.keyRead = true
	key, header := e.record.Key, e.header("__key_schema_id")
	e.keyErr = wire.CheckSize("key", key)
	if e.keyErr != nil || len(key) == 0 {
		return nil
	}
	var tree any = string(key)
	if wire.Framed(key, header) {
		tree, e.keyErr = e.mapping.registry.Decode(e.ctx, e.record.Partition.Topic+"-key", key, header)
	} else if (key[0] == '{' || key[0] == '"') && utf8.Valid(key) {
		if decoded, err := wire.JSON(key); err == nil {
			tree = decoded
		}
	}
	e.keyErr = cmp.Or(e.keyErr, wire.CheckDepth(tree))
	if e.keyErr != nil {
		e.keyErr = fmt.Errorf("read the key: %w", e.keyErr)
		return nil
	}
	e.keyTree = wire.Payload(tree)
	return e.keyTree
}

// header returns the last header of a name, as Kafka's clients do.
func (e *event) header(name string) []byte {
	for _, h := range slices.Backward(e.record.Headers) {
		if strings.EqualFold(h.Key, name) {
			return h.Value
		}
	}
	return nil
}

func (e *event) lookUp(p path) (any, bool) {
	switch p.origin {
	case fixed:
		return p.name, true
	case inHeader:
		if value := e.header(p.name); value != nil {
			return string(value), true
		}
	case inKey:
		if key := e.key(); key != nil {
			return find(key, p.steps)
		}
	case inValue:
		for _, scope := range e.scopes {
			// A default is never looked for around the row, where "source" is Debezium's own.
			if value, found := find(scope, p.steps); found || p.unmapped {
				return value, found
			}
		}
	}
	return nil, false
}
