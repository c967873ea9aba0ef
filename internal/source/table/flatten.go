package table

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// namesQuestion matches the field that says what an item of a list is the answer to.
var namesQuestion = regexp.MustCompile(`(?i)^(question|field)([._]?(id|ref|type|key|text|title|name|label))?$|^key$`)

// flattener names nested fields by their path. A list of plain values is one value, with a line for each.
// The objects of a list share one path, unless each answers a question, which is then added to it in brackets.
type flattener struct {
	use func(name, value string, inList bool)
	// byQuestion is set to tell answers apart.
	byQuestion bool
	lists      int
}

func (f *flattener) flatten(path string, value gjson.Result, depth int) {
	switch {
	case value.Type == gjson.Null:
		f.use(path, "", f.lists > 0)
	case value.Type == gjson.String:
		f.use(path, value.Str, f.lists > 0)
	case value.Type != gjson.JSON || depth > maxDepth:
		f.use(path, value.Raw, f.lists > 0)
	case value.IsObject():
		if path != "" {
			path += "."
		}
		value.ForEach(func(key, field gjson.Result) bool {
			f.flatten(path+key.Str, field, depth+1)
			return true
		})
	default:
		var plain []string
		value.ForEach(func(_, item gjson.Result) bool {
			if item.Type != gjson.JSON {
				plain = append(plain, item.String())
				return true
			}
			f.lists++
			if !f.byQuestion || !f.flattenAnswer(path, item, depth+1) {
				f.flatten(path, item, depth+1)
			}
			f.lists--
			return true
		})
		if plain != nil {
			f.use(path, strings.Join(plain, "\n"), f.lists > 0)
		}
	}
}

// flattenAnswer reads {"question": "Why?", "text": "…"} as "answers.text (Why?)". It is false for any other item.
// What stands beside a "value" names it, as in {"name": "Cleanliness", "value": 4}.
func (f *flattener) flattenAnswer(path string, item gjson.Result, depth int) bool {
	var question []string
	var answers [][2]string
	valued := item.Get("value").Exists()
	(&flattener{use: func(name, value string, _ bool) {
		first, _, _ := strings.Cut(name, ".")
		if namesQuestion.MatchString(first) || valued && first != "value" && first == name {
			question = append(question, value)
		} else {
			answers = append(answers, [2]string{name, value})
		}
	}}).flatten("", item, depth)
	if question == nil || answers == nil {
		return false
	}
	for _, answer := range answers {
		f.use(fmt.Sprintf("%s.%s (%.200s)", path, answer[0], strings.Join(question, " ")), answer[1], true)
	}
	return true
}
