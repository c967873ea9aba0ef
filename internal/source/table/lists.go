package table

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"opine/internal/source/field"
)

// This file finds where in a JSON file the rows are, by what its lists and objects hold.

// step is one level of the way to the rows: the keys that lead on, or nil for any, as in {"5100": …, "5117": …}.
type step []string

func (s step) has(key string) bool {
	return s == nil || slices.ContainsFunc(s, func(own string) bool { return strings.EqualFold(own, key) })
}

// place is the way from a file's values to its rows. It is nil where they are the rows themselves.
type place []step

func (p place) String() string {
	var steps []string
	for _, s := range p {
		if s == nil {
			s = step{"*"}
		}
		steps = append(steps, strings.Join(s, "+"))
	}
	return strings.Join(steps, ".")
}

// group is some values that may be the rows, and what their fields are like.
type group struct {
	place place
	items []gjson.Result
	// key is the last that has a name, in lower case.
	key string
	// namesText is set where that key is a name for the text, such as "feedback".
	namesText bool
	// prose counts the bytes of it in the items, and ownProse those outside their lists.
	prose, ownProse int
	// These are of the fields outside lists. familiar holds the known names, other than the text's and "id".
	hasText, hasDate, hasReviewID, isAnswer bool
	familiar                                map[string]bool
}

// fieldLike matches a key that a programmer chose, and none that is an id or a product's name.
var fieldLike = regexp.MustCompile(`^[a-z_@$][A-Za-z_:]*$`)

// isDate passes over what is too short to be told from a count or a price.
func isDate(value string) bool {
	return len(value) >= len(time.DateOnly) && new(field.DateColumn).Observe(value, 0)
}

type finder struct{ names func(string) Familiarity }

// findRows returns the place of the rows among a file's first values, of which one that is alone may be anything
// around them. byName is the list whose name says most, or nil.
func (f finder) findRows(values []gjson.Result, alone bool, byName place) place {
	top, best := f.newGroup(nil, "", values), f.within(values, "", 0)
	switch {
	case best != nil && best.replaces(top),
		best != nil && alone && best.areRecords() && !top.areRecords(), // Its own text is a message such as "success".
		best != nil && byName != nil && best.prose > 0 && (alone && !top.hasText || best.place[0].has(byName[0][0])):
		return best.place
	case byName != nil || !alone:
		return byName
	case values[0].Get("reviews").Raw == "[]":
		return place{{"reviews"}}
	case top.hasText:
		return nil
	}
	// A list beside the only review, such as its photos, has less to say than it does.
	only := f.onlyRow(values[0], 0)
	if only == nil && best != nil && (best.prose > 0 || top.prose == 0) {
		return best.place
	}
	return only
}

// onlyRow returns the place of the object that has a text, as in a feed whose list of one entry is no list.
// Any like it beside it are rows too.
func (f finder) onlyRow(object gjson.Result, depth int) (found place) {
	keys, values := fieldsOf([]gjson.Result{object})
	for _, key := range keys {
		g := f.newGroup(nil, "", values[key])
		switch {
		case !values[key][0].IsObject() || depth > maxDepth:
		case found == nil && g.hasText && g.areRecords():
			found = place{{key}}
		case found == nil:
			if below := f.onlyRow(values[key][0], depth+1); below != nil {
				return append(place{{key}}, below...)
			}
		case g.hasText && sameShape(values[key][0], values[found[0][0]][0]) && !strings.Contains(key, "repl"):
			found[0] = append(found[0], key)
		}
	}
	return found
}

// within returns the likeliest rows below some objects, or nil. name is the objects' key, in lower case.
func (f finder) within(objects []gjson.Result, name string, depth int) (best *group) {
	if depth > maxDepth {
		return nil
	}
	keys, values := fieldsOf(objects)
	if entries := f.keyedEntries(name, keys, values); entries != nil {
		return f.orDeeper(f.newGroup(place{nil}, name, entries), depth)
	}
	var groups []*group
	for _, key := range keys {
		items, lower := itemsOf(values[key]), strings.ToLower(key)
		g := f.within(values[key], lower, depth+1)
		switch {
		case g != nil:
			g.place = append(place{{key}}, g.place...)
		case len(items) > 0 && (items[0].Type == gjson.JSON || strings.HasSuffix(lower, "reviews")):
			g = f.orDeeper(f.newGroup(place{{key}}, lower, items), depth)
		default:
			continue
		}
		if groups = append(groups, g); best == nil || g.rank() > best.rank() {
			best = g
		}
	}
	for _, g := range groups { // Such as "positive" beside "negative".
		if g != best && g.goesWith(best) {
			best.place[0] = append(best.place[0], g.place[0]...)
		}
	}
	return best
}

// orDeeper returns the group, or else the rows that its items are the parents of.
func (f finder) orDeeper(g *group, depth int) *group {
	below := f.within(g.items, "", depth+1)
	if below == nil || !below.replaces(g) {
		return g
	}
	below.place = slices.Concat(g.place, below.place)
	return below
}

// keyedEntries returns what an object holds if its keys are data, and all its values lists or objects of one shape.
func (f finder) keyedEntries(name string, keys []string, values map[string][]gjson.Result) []gjson.Result {
	var all []gjson.Result
	named := 0
	for _, key := range keys {
		if fieldLike.MatchString(key) || f.names(key) != Unfamiliar {
			named++
		}
		all = append(all, values[key]...)
	}
	switch {
	case len(all) == 0:
	case named == 0 && !slices.ContainsFunc(all, func(v gjson.Result) bool { return !v.IsArray() }):
		return itemsOf(all)
	case named*2 > len(keys) && len(keys) < 3 && !strings.HasSuffix(name, "reviews"),
		slices.ContainsFunc(all, func(v gjson.Result) bool {
			return !v.IsObject() || named > 0 && !sameShape(v, all[0])
		}):
	case len(keys) > 1 && sameShape(all[0], all[1]), strings.ContainsAny(keys[0], "0123456789"):
		return all
	}
	return nil
}

func (f finder) newGroup(at place, key string, items []gjson.Result) *group {
	g := &group{place: at, key: key, items: items, familiar: map[string]bool{}}
	g.namesText = f.names(key) == Essential
	known := map[string]Familiarity{}
	for _, item := range items {
		(&flattener{use: func(name, value string, inList bool) {
			size := 0
			if field.IsProse(value) || item.Type == gjson.String {
				size = len(value)
			}
			if g.prose += size; inList {
				return
			}
			if _, ok := known[name]; !ok {
				known[name] = f.names(name)
			}
			g.ownProse += size
			g.hasText = g.hasText || known[name] == Essential && strings.Trim(value, "0123456789") != ""
			g.hasDate = g.hasDate || isDate(value)
			g.hasReviewID = g.hasReviewID || strings.EqualFold(strings.ReplaceAll(name, "_", ""), "reviewid")
			g.isAnswer = g.isAnswer || namesQuestion.MatchString(name)
			if known[name] == Familiar && name != "id" {
				g.familiar[name] = true
			}
		}}).flatten("", item, 0)
	}
	return g
}

func (g *group) saysReviews() bool { return strings.HasSuffix(g.key, "reviews") }

// areRecords reports whether each item is a thing of its own, with a date, a rating or an author beside its words.
func (g *group) areRecords() bool {
	return (g.prose > 0 || g.hasText) && !g.isAnswer &&
		(g.hasDate || g.hasReviewID || len(g.familiar) >= 2 || g.hasText && len(g.familiar) == 1)
}

// replaces reports whether these are reviews and parents only what they are about. The other way round, they are
// the parts of a review, like a survey's answers, or what others said to it.
func (g *group) replaces(parents *group) bool {
	areReviews := parents.hasReviewID || parents.saysReviews() && parents.ownProse > 0
	if g.saysReviews() && (g.hasText || g.prose > 0) {
		return !areReviews || !parents.hasText
	}
	speak := parents.hasText || parents.ownProse > 0 && (parents.hasDate || strings.Contains(g.key, "repl"))
	wholes := g.areRecords() || g.namesText && g.hasText && !g.isAnswer && len(parents.familiar) < 2 && !parents.hasDate
	return wholes && !areReviews && (!speak || g.hasReviewID || len(g.familiar) > 1 && g.hasText &&
		strings.Contains(g.key, "review"))
}

// rank is highest for the list that is called "reviews", then for those that are like reviews, then by their prose.
func (g *group) rank() (rank int) {
	for _, sign := range []bool{
		g.prose > 0 || g.hasText, g.key == "reviews", g.saysReviews(), g.areRecords(), g.hasText,
	} {
		if rank *= 2; sign {
			rank++
		}
	}
	return rank*2*MaxRowBytes + g.prose
}

// goesWith reports whether a list beside the best one holds more of the same, and not a selection from it.
func (g *group) goesWith(best *group) bool {
	return g.place[1:].String() == best.place[1:].String() && (g.prose > 0 || g.hasText) &&
		!strings.Contains(g.key, "repl") && sameShape(g.items[0], best.items[0]) &&
		(g.saysReviews() == best.saysReviews()) &&
		!slices.ContainsFunc(best.items, func(item gjson.Result) bool { return item.Raw == g.items[0].Raw })
}

// fieldsOf returns the keys of some objects in their order, and the values that each has, nulls aside.
func fieldsOf(objects []gjson.Result) (keys []string, values map[string][]gjson.Result) {
	values = map[string][]gjson.Result{}
	for _, object := range objects {
		if !object.IsObject() {
			continue
		}
		object.ForEach(func(key, value gjson.Result) bool {
			if value.Type != gjson.Null {
				if values[key.Str] == nil {
					keys = append(keys, key.Str)
				}
				values[key.Str] = append(values[key.Str], value)
			}
			return len(keys) < maxColumns
		})
	}
	return keys, values
}

// itemsOf returns the items of those values that are lists, or lists of pages.
func itemsOf(values []gjson.Result) (items []gjson.Result) {
	for _, value := range values {
		if !value.IsArray() {
			continue
		}
		for _, item := range value.Array() {
			if isPage(item) {
				items = append(items, item.Array()...)
			} else if item.Type != gjson.Null {
				items = append(items, item)
			}
		}
	}
	return items
}

func isPage(value gjson.Result) bool {
	return value.IsArray() && (value.Get("0").IsObject() || !value.Get("0").Exists())
}

// sameShape reports whether two objects share most of the keys of the smaller one.
func sameShape(a, b gjson.Result) bool {
	keys, values := fieldsOf([]gjson.Result{a, b})
	shared := 0
	for _, key := range keys {
		shared += len(values[key]) / 2
	}
	return shared*2 > min(len(a.Map()), len(b.Map()))
}
