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

	"opine/internal/source"
)

// valuesLookedAt is how many of a file's values may show where its rows are.
const valuesLookedAt = 20

// findList returns the path to the list of rows in an API's answer, like feed.entry, or in each of
// a list of products. It is nil where the file's values are themselves the rows.
func findList(text content, head []byte, names func(string) Familiarity) ([]string, error) {
	path, values := listAmong(head, names)
	if len(head) < headBytes || values == valuesLookedAt {
		return path, nil
	}
	whole, err := outline(text)
	if further, _ := listAmong(whole, names); further != nil {
		path = further
	}
	return path, err
}

// listAmong looks for the list in the first values of some JSON, and also returns how many there were.
func listAmong(head []byte, names func(string) Familiarity) (path []string, count int) {
	var values []gjson.Result
	collect := func(value gjson.Result) bool {
		values = append(values, value)
		return len(values) < valuesLookedAt
	}
	if text := string(head); arrayStart.Match(head) {
		gjson.Parse(text).ForEach(func(_, value gjson.Result) bool { return collect(value) })
	} else {
		gjson.ForEachLine(text, collect)
	}
	for _, value := range values {
		path = listIn(value, names, len(values) == 1 && !arrayStart.Match(head), 0)
		if path != nil {
			break
		}
	}
	return path, len(values)
}

// listIn takes a list for the rows by its name, or, if the object is alone in the file, by what it holds.
func listIn(object gjson.Result, names func(string) Familiarity, alone bool, depth int) (path []string) {
	if !object.IsObject() || depth > 3 {
		return nil
	}
	isRow := false
	object.ForEach(func(key, value gjson.Result) bool {
		isRow = value.Type == gjson.String && names(key.Str) == Essential
		return !isRow
	})
	// The first list counts, unless a later one is called just "reviews".
	offer := func(found []string) {
		if path == nil || !strings.EqualFold(path[len(path)-1], "reviews") &&
			strings.EqualFold(found[len(found)-1], "reviews") {
			path = found
		}
	}
	object.ForEach(func(key, value gjson.Result) bool {
		name := strings.ToLower(key.Str)
		reviews := strings.HasSuffix(name, "reviews") || name == "review" && value.Get("0").IsObject()
		if !value.IsArray() {
			if below := listIn(value, names, alone, depth+1); below != nil && (!isRow || alone && name == "data") {
				offer(append([]string{key.Str}, below...))
			}
			return true
		}
		first, holdsRows := value.Get("0"), false
		flatten("", first, 0, func(name, _ string) { holdsRows = holdsRows || names(name) == Essential })
		usual := reviews || slices.Contains([]string{
			"data", "results", "items", "entry", "entries", "records", "rows", "edges", "nodes",
		}, name)
		switch {
		case !first.IsObject() && (!reviews || isRow):
		case usual && (holdsRows || !isRow && (alone || reviews)), alone && holdsRows && !isRow:
			if path == nil || holdsRows {
				offer([]string{key.Str})
			}
		}
		return true
	})
	return path
}

// scanDocument streams the rows of a file that is not JSON lines. Unlike a bad line, a fault of
// syntax ends it, since nothing tells where the next row starts.
func scanDocument(text content, path []string, array bool, yield func(Row, []string) bool) error {
	r, err := text()
	if err != nil {
		return err
	}
	d := &document{text: r, line: 1, yield: yield}
	d.decoder = json.NewDecoder(d)
	for err == nil {
		if array || path != nil {
			err = d.walk(path, nil)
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
	yield   func(Row, []string) bool
	depth   int
	// uncounted is what was read from offset on, where line starts or goes on.
	uncounted []byte
	offset    int64
	line      int
}

func (d *document) Read(p []byte) (int, error) {
	const chunk = 64 << 10
	if len(d.uncounted) > source.MaxRowBytes+chunk {
		return 0, source.ErrLongRow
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

// walk reads the next value, and yields the rows of the lists that path leads to in it.
func (d *document) walk(path, around []string) error {
	token, err := d.decoder.Token()
	if _, nested := token.(json.Delim); err != nil || !nested {
		return err
	}
	d.depth++
	if d.depth > 4*maxDepth {
		return errors.New("the JSON is nested too deeply")
	}
	for err == nil && d.decoder.More() {
		switch {
		case token == json.Delim('{') && len(path) == 0:
			err = errors.New("the JSON has an object where its list of rows should be")
		case token == json.Delim('{'):
			around, err = d.field(path, around)
		case len(path) == 0:
			err = d.row(around)
		default:
			err = d.walk(path, around)
		}
	}
	if err == nil {
		if _, err = d.decoder.Token(); err == nil {
			d.depth--
		}
	}
	return err
}

// field follows the path if the next field is on it, and otherwise adds the field to around.
func (d *document) field(path, around []string) ([]string, error) {
	token, err := d.decoder.Token()
	key, _ := token.(string)
	if err != nil {
		return nil, err
	}
	if strings.EqualFold(key, path[0]) {
		return around, d.walk(path[1:], around)
	}
	var value json.RawMessage
	err = d.decoder.Decode(&value)
	if err == nil && value[0] != '[' && len(around) < maxColumns {
		flatten("parent."+key,
			gjson.Parse(strings.ToValidUTF8(string(value), "\uFFFD")), maxDepth-1, func(name, value string) {
				if len(around) < maxColumns {
					around = append(around, name, value)
				}
			})
	}
	d.lineAt(d.decoder.InputOffset())
	return around, err
}

func (d *document) row(around []string) error {
	var value json.RawMessage
	if err := d.decoder.Decode(&value); err != nil {
		return err
	}
	row := Row{Line: d.lineAt(d.decoder.InputOffset() - int64(len(value))), Raw: value}
	if value[0] != '{' && value[0] != '"' {
		row.Err = errors.New("the item is not a JSON object")
	}
	if !d.yield(row, around) {
		return errStopped
	}
	return nil
}
