// Package wire turns the bytes of a record's key or value into a tree, whatever their format.
//
// A tree is nil, a bool, a string, a json.Number, a schemas.Time, or a []any or map[string]any of trees.
package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"opine/internal/record"
)

const (
	// MaxBytes bounds a key or a value.
	MaxBytes = record.MaxBytes
	// MaxDepth bounds how many objects and arrays may lie within each other.
	MaxDepth = 64
)

var errTooDeep = fmt.Errorf("the message is nested deeper than the limit of %d levels", MaxDepth)

// CheckSize refuses a key or a value before any work is spent on it.
func CheckSize(what string, data []byte) error {
	if len(data) > MaxBytes {
		return fmt.Errorf("the %s has %d bytes, and the limit is %d", what, len(data), MaxBytes)
	}
	return nil
}

// CheckDepth refuses a tree that is nested too deeply.
func CheckDepth(tree any) error {
	if deeper(tree, MaxDepth) {
		return errTooDeep
	}
	return nil
}

func deeper(tree any, levels int) bool {
	switch tree := tree.(type) {
	case map[string]any:
		for _, child := range tree {
			if levels == 0 || deeper(child, levels-1) {
				return true
			}
		}
	case []any:
		for _, child := range tree {
			if levels == 0 || deeper(child, levels-1) {
				return true
			}
		}
	default:
		return false
	}
	return levels == 0
}

// JSON reads one JSON value. Numbers keep their spelling, so a long id loses no digit.
func JSON(data []byte) (any, error) {
	if tree, ok := plainJSON(data); ok {
		return tree, nil
	}
	return anyJSON(data)
}

// mostPlainBrackets keeps plainJSON shallow, since it reads a value once for each object around it.
const mostPlainBrackets = 16

// plainJSON gives what anyJSON does in a third of the time. It reports false for what is invalid, and for
// what the two libraries might mend differently: bytes that are not UTF-8, and halves of surrogate pairs.
func plainJSON(data []byte) (tree any, ok bool) {
	if bytes.Count(data, []byte("{"))+bytes.Count(data, []byte("[")) > mostPlainBrackets ||
		bytes.Contains(data, []byte(`\ud`)) || bytes.Contains(data, []byte(`\uD`)) ||
		!utf8.Valid(data) || !gjson.ValidBytes(data) {
		return nil, false
	}
	return treeOf(gjson.ParseBytes(data)), true
}

// treeOf copies each string, so that keeping an id does not keep its whole message.
func treeOf(value gjson.Result) any {
	switch {
	case value.Type == gjson.String:
		return strings.Clone(value.Str)
	case value.Type == gjson.Number:
		return json.Number(strings.Clone(value.Raw))
	case value.IsObject():
		object := map[string]any{}
		for name, member := range value.ForEach {
			object[strings.Clone(name.Str)] = treeOf(member)
		}
		return object
	case value.IsArray():
		list := []any{}
		for _, item := range value.ForEach {
			list = append(list, treeOf(item))
		}
		return list
	}
	return value.Value()
}

func anyJSON(data []byte) (tree any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err = decoder.Decode(&tree); err == nil {
		if _, end := decoder.Token(); !errors.Is(end, io.EOF) {
			err = errors.New("more follows its end")
		}
	}
	switch {
	case err == nil:
		return tree, nil
	case strings.Contains(err.Error(), "exceeded max depth"): // The decoder's own limit, far past ours.
		return nil, errTooDeep
	default:
		return nil, fmt.Errorf("the message is not valid JSON: %w", err)
	}
}

// ErrNotUTF8 is the fault of a message in another encoding.
var ErrNotUTF8 = errors.New("the message is not UTF-8")

// strictJSON refuses the bytes that JSON would replace without a word.
func strictJSON(data []byte) (any, error) {
	if !utf8.Valid(data) {
		return nil, ErrNotUTF8
	}
	return JSON(data)
}
