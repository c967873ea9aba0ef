package table

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// walker streams the rows of a file that is not JSON lines.
type walker struct {
	text  content
	place place
	// array is set where the file's values are lists.
	array bool
	// later has the fields that objects have after the rows in them. If it is nil, the rows get none of those.
	later *laterFields
}

// parent holds the names and values, by turns, of an object that has rows in it.
type parent []string

// scan gives each row with its parents, the outermost first. Unlike a bad line, a fault of syntax ends it,
// since nothing tells where the next row starts.
func (w walker) scan(yield func(Row, []parent) bool) error {
	r, err := w.text()
	if err != nil {
		return err
	}
	d := &document{later: w.later, text: r, line: 1, yield: yield}
	d.decoder = json.NewDecoder(d)
	for err == nil {
		if w.array || w.place != nil {
			err = d.walk(w.place, nil, "")
		} else {
			err = d.row(nil)
		}
	}
	if errors.Is(err, errStopped) || errors.Is(err, io.EOF) && d.depth == 0 {
		return nil
	}
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("the JSON here or in the next value is not valid: %w", err)
	}
	return brokenOff(d.lineAt(d.decoder.InputOffset()), err)
}

var errStopped = errors.New("no more rows are wanted")

// document walks JSON, and knows the line that it is on.
type document struct {
	text    io.Reader
	decoder *json.Decoder
	nans    nanBlanker
	later   *laterFields
	yield   func(Row, []parent) bool
	depth   int
	// uncounted is what was read from offset on, where line starts or goes on.
	uncounted []byte
	offset    int64
	line      int
}

func (d *document) Read(p []byte) (int, error) {
	const chunk = 64 << 10
	if len(d.uncounted) > MaxRowBytes+chunk {
		return 0, ErrLongRow
	}
	n, err := d.text.Read(p[:min(len(p), chunk)])
	d.nans.blank(p[:n])
	d.uncounted = append(d.uncounted, p[:n]...)
	return n, err
}

func (d *document) lineAt(offset int64) int {
	d.line += bytes.Count(d.uncounted[:offset-d.offset], []byte("\n"))
	d.uncounted, d.offset = d.uncounted[offset-d.offset:], offset
	return d.line
}

// walk reads the next value, and yields the rows that path leads to in it. key is the value's, if that is data.
func (d *document) walk(path place, around []parent, key string) error {
	token, err := d.decoder.Token()
	if _, nested := token.(json.Delim); err != nil || !nested {
		return err
	}
	d.depth++
	if d.depth > 4*maxDepth {
		return errors.New("the JSON is nested too deeply")
	}
	switch {
	case token == json.Delim('['):
		if key != "" {
			around = append(around, parent{"parent.name", key})
		}
		err = d.items(path, around)
	case len(path) == 0:
		err = d.openRow(around, key)
	default:
		err = d.fields(path, around, key)
	}
	if err == nil {
		if _, err = d.decoder.Token(); err == nil {
			d.depth--
		}
	}
	return err
}

func (d *document) items(path place, around []parent) (err error) {
	for err == nil && d.decoder.More() {
		if len(path) == 0 {
			err = d.row(around)
		} else {
			err = d.walk(path, around, "")
		}
	}
	return err
}

// fields follows those of an object that are on the path, and hands the others down to the rows.
func (d *document) fields(path place, around []parent, ownKey string) error {
	start := d.decoder.InputOffset()
	later, err := d.later.of(start)
	var own parent
	before := -1
	for err == nil && d.decoder.More() {
		var token json.Token
		if token, err = d.decoder.Token(); err != nil {
			break
		}
		key, _ := token.(string)
		if !path[0].has(key) {
			own, err = d.parentField(own, key)
			continue
		}
		if before < 0 {
			before = len(own)
		}
		all := slices.Concat(own, later)
		if ownKey != "" {
			all = append(all, "parent.id", ownKey)
		}
		if path[0] != nil {
			key = ""
		}
		err = d.walk(path[1:], append(around, all), key)
	}
	if err == nil && before >= 0 {
		err = d.later.keep(start, own[before:])
	}
	return err
}

func (d *document) parentField(own parent, key string) (parent, error) {
	var value json.RawMessage
	err := d.decoder.Decode(&value)
	if err == nil && value[0] != '[' && len(own) < maxColumns {
		(&flattener{use: func(name, value string, _ bool) {
			if len(own) < maxColumns {
				own = append(own, name, value)
			}
		}}).flatten("parent."+key, gjson.Parse(strings.ToValidUTF8(string(value), "\uFFFD")), maxDepth-1)
	}
	d.lineAt(d.decoder.InputOffset())
	return own, err
}

// openRow yields the object whose brace was just read. Its key is its id, unless it has one.
func (d *document) openRow(around []parent, key string) error {
	start := d.decoder.InputOffset() - 1
	line := d.lineAt(start)
	for d.decoder.More() {
		if _, err := d.decoder.Token(); err != nil {
			return err
		}
		if err := d.decoder.Decode(new(json.RawMessage)); err != nil {
			return err
		}
	}
	if key != "" {
		around = append(around, parent{"id", key})
	}
	raw := slices.Concat(d.uncounted[:d.decoder.InputOffset()-start], []byte("}"))
	return d.give(Row{Line: line, Offset: start, Raw: raw}, around)
}

// row yields the next value, or each of a page of them.
func (d *document) row(around []parent) error {
	var value json.RawMessage
	if err := d.decoder.Decode(&value); err != nil {
		return err
	}
	start := d.decoder.InputOffset() - int64(len(value))
	if value[0] != '[' || !isPage(gjson.ParseBytes(value)) {
		return d.give(Row{Line: d.lineAt(start), Offset: start, Raw: value}, around)
	}
	var err error
	gjson.ParseBytes(value).ForEach(func(_, item gjson.Result) bool {
		at := start + int64(item.Index)
		err = d.give(Row{Line: d.lineAt(at), Offset: at, Raw: []byte(item.Raw)}, around)
		return err == nil
	})
	return err
}

func (d *document) give(row Row, around []parent) error {
	if row.Raw[0] != '{' && row.Raw[0] != '"' {
		row.Err = errors.New("the item is not a JSON object")
	}
	if !d.yield(row, around) {
		return errStopped
	}
	return nil
}
