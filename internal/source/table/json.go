package table

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	// maxColumns bounds the memory of a file whose keys are data. Of further keys only familiar ones are taken.
	maxColumns = 2000
	// maxDepth is how deep in a row a field can be a column.
	maxDepth = 6
)

var (
	jsonStart = regexp.MustCompile(`^\s*(\{\s*("|\}|$)|\[\s*(\{|\[|"|\]))`)
	// A comment or a fence above JSON makes it invalid, and must not make it plain text.
	lateStart  = regexp.MustCompile(`^(.*\n){1,3}(\[\s*)?\{\s*"[^"\n]*"\s*:`)
	objectLine = regexp.MustCompile(`(?m)^\{.*\}[ \t]*$`)
	arrayStart = regexp.MustCompile(`^\s*\[`)
)

// looksLikeJSON also holds for JSON lines under a title, or with a broken first line.
func looksLikeJSON(head []byte) bool {
	if jsonStart.Match(head) || lateStart.Match(head[:min(len(head), 1000)]) {
		return true
	}
	lines := bytes.FieldsFunc(head, func(r rune) bool { return r == '\n' })
	objects := 0
	for _, line := range lines {
		if bytes.HasPrefix(bytes.TrimSpace(line), []byte("{")) {
			objects++
		}
	}
	return objects > 0 && objects*2 >= len(lines)
}

// openJSON finds the rows, and reads the whole file for their columns, since any row may be the first to have a field.
func (t *Table) openJSON(text content, head []byte, options Options) error {
	values, err := firstValues(text, head)
	if err != nil {
		return err
	}
	array := arrayStart.Match(head) && jsonStart.Match(head)
	alone := len(values) == 1 && !arrayStart.Match(head)
	first := walker{text: text, place: listByName(head, options.Names), array: array}
	w := first
	if !options.ByName {
		w.place = finder{options.Names}.findRows(values, alone, first.place)
	}
	recordsOf := func(w walker) records {
		if w.array || w.place != nil || !isLines(head) {
			return w.scan
		}
		return jsonLines(text)
	}

	t.Format, t.Description = JSON, "JSON"
	switch {
	case w.place != nil:
		t.Description += ", rows in " + w.place.String()
		w.later = &laterFields{}
		t.closers = append(t.closers, w.later)
		if err := w.scan(func(Row, []parent) bool { return true }); err != nil {
			return err
		}
	case !array && isLines(head):
		t.Description += " lines"
	}
	rows := recordsOf(w)
	byColumn := alone && w.place == nil && holdsColumns(values[0])
	if byColumn {
		t.Description, rows = "JSON, column by column", transposed(rows)
	}
	hasLists, err := t.readRecords(rows, options.Names, true)
	if err == nil && (hasLists || byColumn || w.place != nil || first.place != nil) {
		former := &Table{Format: JSON}
		if _, err := former.readRecords(recordsOf(first), options.Names, false); err == nil {
			t.Former = former
		}
	}
	return err
}

// records streams the objects that are rows, each with its parents.
type records func(yield func(Row, []parent) bool) error

func jsonLines(text content) records {
	return func(yield func(Row, []parent) bool) error {
		return scanLines(text, func(row Row) bool {
			if row.Err == nil {
				row.Raw, row.Err = checkLine(row.Raw)
			}
			return yield(row, nil)
		})
	}
}

// readRecords makes a column of each field, and reports whether any is in a list of objects. Unless whole is set, it
// reads them as [Table.Former] does.
func (t *Table) readRecords(rows records, names func(string) Familiarity, whole bool) (hasLists bool, err error) {
	columns := map[string]int{} // By name as spelt, and in lower case.
	err = rows(func(row Row, around []parent) bool {
		eachField(row, around, whole, func(name, _ string, inList bool) {
			hasLists = hasLists || inList
			if _, seen := columns[name]; seen || len(columns) >= 4*maxColumns ||
				len(columns) >= 2*maxColumns && familiarity([]string{name}, names) == Unfamiliar {
				return
			}
			column, seen := columns[strings.ToLower(name)]
			name = strings.Clone(name)
			if !seen {
				column, t.Header = len(t.Header), append(t.Header, name)
			}
			columns[name], columns[strings.ToLower(name)] = column, column
		})
		return true
	})
	t.scan = func(yield func(Row) bool) error {
		cells, further := make([]string, len(t.Header)), map[int][]string{}
		return rows(func(row Row, around []parent) bool {
			clear(cells)
			clear(further)
			eachField(row, around, whole, func(name, value string, inList bool) {
				switch column, ok := columns[name]; {
				case !ok:
				case cells[column] == "":
					cells[column] = value
				case whole && inList && value != "" && value != cells[column]:
					further[column] = append(further[column], value)
				}
			})
			for column, values := range further {
				cells[column] += "\n" + strings.Join(values, "\n")
			}
			row.Cells = cells
			return yield(row)
		})
	}
	return hasLists, err
}

// isLines tells JSON lines, in which one bad line costs only itself, from objects that span lines.
func isLines(head []byte) bool {
	var first json.RawMessage
	if json.NewDecoder(bytes.NewReader(head)).Decode(&first) == nil {
		return !bytes.ContainsAny(first, "\n")
	}
	return objectLine.Match(head) || !bytes.ContainsAny(bytes.TrimSpace(head), "\n")
}

// checkLine returns the line as valid JSON, or its fault.
func checkLine(line []byte) ([]byte, error) {
	if line = bytes.TrimLeftFunc(line, invisible); !bytes.HasPrefix(line, []byte("{")) {
		return line, errors.New("the line is not a JSON object")
	}
	if json.Valid(line) {
		return line, nil
	}
	mended := bytes.Clone(bytes.TrimSuffix(line, []byte(",")))
	new(nanBlanker).blank(mended)
	if err := json.Unmarshal(mended, &struct{}{}); err != nil {
		return line, fmt.Errorf("the line is not valid JSON: %w", err)
	}
	return mended, nil
}

// eachField calls use for the fields of a row, and then for those of its parents, which are named "parent.NAME".
// With whole, the nearest parent comes first.
func eachField(row Row, around []parent, whole bool, use func(name, value string, inList bool)) {
	if row.Err != nil {
		return
	}
	if value := gjson.Parse(string(row.Raw)); value.IsObject() {
		(&flattener{use: use, byQuestion: whole}).flatten("", value, 0)
	} else {
		use("text", value.String(), false)
	}
	order := slices.All(around)
	if whole {
		order = slices.Backward(around)
	}
	for _, fields := range order {
		for pair := range slices.Chunk(fields, 2) {
			use(pair[0], pair[1], false)
		}
	}
}

// nanBlanker turns the NaN that Python writes for a missing value, and that is not JSON, into an
// empty string of the same length.
type nanBlanker struct {
	quoted, escaped bool
	// matched is how much of ":NaN" was seen, spaces aside.
	matched int
}

func (n *nanBlanker) blank(text []byte) {
	for i, c := range text {
		switch {
		case n.escaped:
			n.escaped = false
		case n.quoted:
			n.quoted, n.escaped = c != '"', c == '\\'
		case n.matched > 0 && n.matched < 4 && c == ":NaN"[n.matched]:
			text[i] = `:"" `[n.matched]
			n.matched++
		case c == ':':
			n.matched = 1
		case c != ' ':
			n.quoted, n.matched = c == '"', 0
		}
	}
}
