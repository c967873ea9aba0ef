package table

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// listByName returns the list that names alone suggest for the rows, which is the one that release 0.1.0 read.
// The ids that it stored depend on that, so this must not change: a better choice belongs in [finder.findRows].
func listByName(head []byte, names func(string) Familiarity) place {
	const looksAt = 20
	values := valuesIn(head, looksAt)
	alone := len(values) == 1 && !arrayStart.Match(head)
	for _, value := range values {
		if path := listIn(value, names, alone, 0); path != nil {
			return path
		}
	}
	return nil
}

// listIn takes a list for the rows by its name, or, if the object is alone in the file, by what it holds.
func listIn(object gjson.Result, names func(string) Familiarity, alone bool, depth int) (path place) {
	if !object.IsObject() || depth > 3 {
		return nil
	}
	isRow := false
	object.ForEach(func(key, value gjson.Result) bool {
		isRow = value.Type == gjson.String && names(key.Str) == Essential
		return !isRow
	})
	object.ForEach(func(key, value gjson.Result) bool {
		name := strings.ToLower(key.Str)
		reviews := strings.HasSuffix(name, "reviews") || name == "review" && value.Get("0").IsObject()
		if !value.IsArray() {
			if below := listIn(value, names, alone, depth+1); below != nil && (!isRow || alone && name == "data") {
				path = append(place{{key.Str}}, below...)
			}
			return path == nil
		}
		first, holdsRows := value.Get("0"), false
		(&flattener{use: func(name, _ string, _ bool) {
			holdsRows = holdsRows || names(name) == Essential
		}}).flatten("", first, 0)
		usual := reviews || slices.Contains([]string{
			"data", "results", "items", "entry", "entries", "records", "rows", "edges", "nodes",
		}, name)
		switch {
		case !first.IsObject() && (!reviews || isRow):
		case usual && (holdsRows || !isRow && (alone || reviews)), alone && holdsRows && !isRow:
			path = place{{key.Str}}
		}
		return path == nil
	})
	return path
}
