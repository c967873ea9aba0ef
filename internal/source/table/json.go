package table

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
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
	objectLine = regexp.MustCompile(`(?m)(^|\r)\{.*\}[ \t]*(\r|$)`)
	arrayStart = regexp.MustCompile(`^\s*\[`)
)

// looksLikeJSON also holds for JSON lines under a title, or with a broken first line.
func looksLikeJSON(head []byte) bool {
	if jsonStart.Match(head) || lateStart.Match(head[:min(len(head), 1000)]) {
		return true
	}
	lines := bytes.FieldsFunc(head, func(r rune) bool { return r == '\n' || r == '\r' })
	objects := 0
	for _, line := range lines {
		if bytes.HasPrefix(bytes.TrimSpace(line), []byte("{")) {
			objects++
		}
	}
	return objects > 0 && objects*2 >= len(lines)
}

// openJSON reads the whole file once, since any row may be the first to have a field.
func (t *Table) openJSON(text content, head []byte, options Options) error {
	t.Format, t.Description = JSON, "JSON lines"
	records := func(yield func(Row, []string) bool) error {
		return scanLines(text, func(row Row) bool {
			if row.Err == nil {
				row.Raw, row.Err = checkLine(row.Raw)
			}
			return yield(row, nil)
		})
	}
	path, err := findList(text, head, options.Names)
	if err != nil {
		return err
	}
	if array := arrayStart.Match(head) && jsonStart.Match(head); array || path != nil || !isLines(head) {
		t.Description = "JSON"
		if path != nil {
			t.Description += ", rows in " + strings.Join(path, ".")
		}
		records = func(yield func(Row, []string) bool) error { return scanDocument(text, path, array, yield) }
	}

	columns := map[string]int{} // By name as spelt, and in lower case.
	err = records(func(row Row, around []string) bool {
		eachField(row, around, func(name, _ string) {
			if _, seen := columns[name]; seen || len(columns) >= 4*maxColumns ||
				len(columns) >= 2*maxColumns && familiarity([]string{name}, options.Names) == Unfamiliar {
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
		cells := make([]string, len(t.Header))
		return records(func(row Row, around []string) bool {
			clear(cells)
			eachField(row, around, func(name, value string) {
				if column, ok := columns[name]; ok && cells[column] == "" {
					cells[column] = value
				}
			})
			row.Cells = cells
			return yield(row)
		})
	}
	return err
}

// isLines tells JSON lines, in which one bad line costs only itself, from objects that span lines.
func isLines(head []byte) bool {
	var first json.RawMessage
	if json.NewDecoder(bytes.NewReader(head)).Decode(&first) == nil {
		return !bytes.ContainsAny(first, "\r\n")
	}
	return objectLine.Match(head) || !bytes.ContainsAny(bytes.TrimSpace(head), "\r\n")
}

// checkLine returns the line as valid JSON, or its fault.
func checkLine(line []byte) ([]byte, error) {
	if line[0] != '{' {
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

// eachField calls use for the fields of a row, and for those of the objects around its list,
// which are named "parent.NAME". around holds their names and values by turns.
func eachField(row Row, around []string, use func(name, value string)) {
	if row.Err != nil {
		return
	}
	if value := gjson.Parse(string(row.Raw)); value.IsObject() {
		flatten("", value, 0, use)
	} else {
		use("text", value.String())
	}
	for i := 0; i < len(around); i += 2 {
		use(around[i], around[i+1])
	}
}

// flatten names nested fields by their path. The objects of a list share one path, and a list of
// plain values is one value, with a line for each.
func flatten(path string, value gjson.Result, depth int, use func(name, value string)) {
	switch {
	case value.Type == gjson.Null:
		use(path, "")
	case value.Type == gjson.String:
		use(path, value.Str)
	case value.Type != gjson.JSON || depth > maxDepth:
		use(path, value.Raw)
	case value.IsObject():
		if path != "" {
			path += "."
		}
		value.ForEach(func(key, field gjson.Result) bool {
			flatten(path+key.Str, field, depth+1, use)
			return true
		})
	default:
		var plain []string
		value.ForEach(func(_, item gjson.Result) bool {
			if item.Type == gjson.JSON {
				flatten(path, item, depth+1, use)
			} else {
				plain = append(plain, item.String())
			}
			return true
		})
		if plain != nil {
			use(path, strings.Join(plain, "\n"))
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
