package source

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"opine/internal/source/wire"
	"opine/schemas"
)

// origin is the part of a record that a path starts in.
type origin int

const (
	inValue origin = iota
	inKey
	inHeader
	fixed // The path is itself the value.
)

// path says where a value is: review.body, items[0].sku, key:review_id, header:type or fixed:shop.
type path struct {
	spelt  string
	origin origin
	steps  []string // Of a path in the value or the key.
	name   string   // A header's name, or a fixed value.
	// unmapped is set for the path that a field has by default.
	unmapped bool
}

func parsePath(spelt string) (path, error) {
	p := path{spelt: spelt}
	prefix, rest, prefixed := strings.Cut(spelt, ":")
	rest = strings.TrimSpace(rest)
	switch {
	case prefixed && strings.EqualFold(prefix, "fixed"):
		return path{spelt: spelt, origin: fixed, name: rest}, nil
	case prefixed && strings.EqualFold(prefix, "header") && rest != "":
		return path{spelt: spelt, origin: inHeader, name: rest}, nil
	case prefixed && strings.EqualFold(prefix, "key"):
		p.origin = inKey
		if rest == "." || rest == "" {
			return p, nil
		}
	default:
		rest = spelt
	}
	// As JSONPath and jq write it.
	rest = strings.TrimPrefix(strings.TrimPrefix(rest, "$."), ".")
	p.steps = strings.Split(strings.NewReplacer("[", ".", "]", "").Replace(rest), ".")
	for _, step := range p.steps {
		if step == "" || step == "*" || strings.ContainsAny(step, `"'`) {
			return p, fmt.Errorf(
				"%q is no path: write one like review.body, items[0].sku, key:id, header:type or fixed:shop", spelt)
		}
	}
	return p, nil
}

// find follows steps through a tree. It tells a null, which it finds, from a field that is absent.
//
// A name may hold dots itself, and a string that holds JSON is entered, as a database's JSON column is one.
func find(tree any, steps []string) (any, bool) {
	if len(steps) == 0 {
		return tree, true
	}
	if s, ok := tree.(string); ok && strings.ContainsAny(s[:min(1, len(s))], "{[") {
		tree, _ = wire.JSON([]byte(s)) // Other text has no fields.
	}
	switch tree := tree.(type) {
	case map[string]any:
		for n := 1; n <= len(steps); n++ {
			if child, ok := member(tree, strings.Join(steps[:n], ".")); ok {
				if value, ok := find(child, steps[n:]); ok {
					return value, true
				}
			}
		}
	case []any:
		if i, err := strconv.Atoi(steps[0]); err == nil && i >= 0 && i < len(tree) {
			return find(tree[i], steps[1:])
		}
	}
	return nil, false
}

// member takes a name in another letter case where it is not there as written.
func member(object map[string]any, name string) (value any, found bool) {
	value, found = object[name]
	if found {
		return value, true
	}
	var first string
	for other, child := range object {
		if strings.EqualFold(other, name) && (!found || other < first) {
			first, value, found = other, child, true
		}
	}
	return value, found
}

// scalar returns a string's content, or any other single value as it is spelt. Null is empty.
func scalar(value any) (string, bool) {
	switch value := value.(type) {
	case nil:
		return "", true
	case string:
		return value, true
	case json.Number:
		return string(value), true
	case bool:
		return strconv.FormatBool(value), true
	case schemas.Time:
		quoted, err := value.MarshalJSON()
		return strings.Trim(string(quoted), `"`), err == nil
	}
	if n, ok := wire.VariableDecimal(value); ok {
		return scalar(n)
	}
	if inner, ok := fromExtendedJSON(value); ok {
		return inner, true
	}
	return "", false
}

// spell returns a single value as scalar does, and any other as compact JSON.
func spell(value any) string {
	if s, ok := scalar(value); ok {
		return s
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // A tree holds nothing that JSON cannot.
	return strings.TrimSpace(out.String())
}

// leafPaths lists the paths of a tree's values, up to a number.
func leafPaths(tree any, prefix string, most int, paths []string) []string {
	object, nested := tree.(map[string]any)
	if list, ok := tree.([]any); ok && len(list) > 0 {
		return leafPaths(list[0], prefix+"[0]", most, paths)
	}
	if !nested && prefix != "" && len(paths) < most {
		return append(paths, strings.TrimPrefix(prefix, "."))
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		paths = leafPaths(object[name], prefix+"."+name, most, paths)
	}
	return paths
}
