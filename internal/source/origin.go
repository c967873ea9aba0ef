package source

import (
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"opine/internal/record"
	"opine/internal/source/derive"
	"opine/internal/source/field"
	"opine/internal/source/wire"
	"opine/schemas"
)

// mostAliases is what `opine publish` sends at most: without a source, without a product, without both,
// a former id, and four of earlier readings.
const mostAliases = 8

// mostNameBytes bounds the name of an import's file.
const mostNameBytes = 1024

var errNoID = errors.New("a delete needs an id or a key")

// identify completes the id of a message that was read, or of a delete that has none, and says how far it can
// be trusted.
func (e *event) identify(m *Message) error {
	e.readOrigin(m)
	paths, mapped := e.mapping.paths("id")
	id, _ := e.idInValue() // A fault has been reported already.
	switch {
	case e.mapping.Stateful() && m.ID != "":
	case mapped && len(paths) > 1 && !m.Deleted:
		e.separateAnonymous(m, paths)
	case id != "", mapped && len(paths) > 0, e.mapping.idFromKey && m.ID != "":
	case m.Deleted:
		e.identifyDelete(m)
	default:
		m.ID, m.Origin.Key = e.record.Name(), e.ownKey(m.Review)
		m.Origin.EndsKey = e.record.Compacted && m.Origin.Key != "" // Kafka itself keeps one record of a key.
		if id, kind := e.derive(m.Review); id != "" {
			m.ID, m.Origin.IDKind, m.Origin.Nth, m.Origin.Aliases = id, kind, 1, []string{m.ID}
		}
	}
	if m.ID == "" {
		return errNoID
	}
	if errors.Is(e.keyErr, wire.ErrOutage) {
		return e.keyErr
	}
	return nil
}

// readOrigin reads the header of `opine publish`. One that it did not write is passed over.
func (e *event) readOrigin(m *Message) {
	header := e.header(record.OriginHeader)
	if header == nil {
		return
	}
	var origin record.Origin
	if json.Unmarshal(header, &origin) != nil || len(origin.Aliases) > mostAliases ||
		slices.ContainsFunc(origin.Aliases, func(id string) bool { return id == "" || len(id) > maxIDBytes }) ||
		len(origin.Misread) > mostAliases ||
		slices.ContainsFunc(origin.Misread, func(r record.Reading) bool { return len(r.ID) > maxIDBytes }) {
		return
	}
	if one := origin.Import; one != nil && (one.ID == "" || len(one.ID) > maxIDBytes || len(one.File) > mostNameBytes ||
		one.At.Year() < 1970 || one.At.Year() >= 2200) {
		origin.Import = nil
	}
	m.Origin = origin
	if m.Deleted { // They say which review with that id is meant.
		source, _ := e.single("source")
		product, _ := e.single("product")
		if CheckLimits(schemas.Review{Source: source, Product: product}) == nil {
			m.Source, m.Product = source, product
		}
	}
}

// identifyDelete is for a delete that has at most a key. If it holds the review, it deletes only that one.
func (e *event) identifyDelete(m *Message) {
	var held Message
	if !e.removal && e.readFields(&held) != nil { // Without its text, it may still have what an id is derived from.
		held.Product, _ = e.single("product")
		held.Source, _ = e.single("source")
		_ = e.readTime(&held.Review) // What cannot be read is undated, as it was in the review.
	}
	if id, kind := e.derive(held.Review); kind == record.AuthorID || id != "" && (held.Text != "" || m.ID == "") {
		m.ID, m.Source, m.Origin.IDKind, m.Origin.Nth = id, held.Source, kind, 1
		return
	}
	m.Origin.Key, m.Origin.EndsKey = m.ID, m.ID != ""
	if held.Text != "" {
		m.Origin.OnlyWords = record.Words(held.Review)
	}
}

// ownKey returns the id that a tombstone with the record's key would delete. It is empty for a key that is
// surely no review's, and for one that cannot be read.
func (e *event) ownKey(r schemas.Review) string {
	if e.key() == nil {
		return ""
	}
	key, err := e.idInKey()
	if err != nil || strings.EqualFold(key, r.Product) || strings.EqualFold(key, r.Source) {
		return ""
	}
	return key
}

// separateAnonymous adds the content to an id that is made of an author and more, where the author is one such as
// "A Google user".
func (e *event) separateAnonymous(m *Message, id []path) {
	if slices.ContainsFunc(id, func(p path) bool {
		value, _ := e.lookUp(p)
		return p.origin == inValue && authorRank(p.steps) >= 0 && derive.IsAnonymous(spell(value))
	}) {
		content, _ := new(derive.Hasher).Review(&m.Review, derive.Clues{Unnumbered: true})
		m.ID, m.Origin.Aliases = m.ID+":"+content.String(), []string{m.ID}
	}
}

// derive returns the id that a file would give the review, or "" if the message has no field for a link or an
// author. Without one, the same words twice are more likely two customers than one message sent again.
func (e *event) derive(r schemas.Review) (id string, _ record.IDKind) {
	if e.removal {
		return "", record.UniqueID
	}
	found := e.findClues()
	var hasher derive.Hasher
	if !field.Blank(found.link) {
		return hasher.Sum("link", derive.StableLink(found.link)).String(), record.UniqueID
	}
	if !found.hasAuthor {
		return "", record.UniqueID
	}
	key, byAuthor := hasher.Review(&r, derive.Clues{Author: found.author, Unnumbered: true})
	if found.subjects != nil {
		key = hasher.Sum(append(found.subjects, key.String())...)
	}
	if byAuthor {
		return key.ID(1), record.AuthorID
	}
	return key.ID(1), record.UniqueID
}

// clues are the fields of a message that an id is derived from, and that are not stored.
type clues struct {
	link, author string
	hasAuthor    bool
	// subjects are the values of unmapped fields, such as sku or order_id, in which two reviews by one author on
	// one day would differ.
	subjects []string
}

var (
	namesLink    = regexp.MustCompile(`^(permalink|review(url|link))$`)
	namesSubject = regexp.MustCompile(`id$|sku|asin|product|item|^app(name)?$|package|hotel|place|business|` +
		`restaurant|location|listing|store|shop|branch|order|site|platform|channel`)
	// namesNoReview matches what belongs to the event or to an answer, and so changes while the review stays.
	namesNoReview = regexp.MustCompile(`event|message|trace|request|correlation|repl[yi]|response|moderat|` +
		`seller|owner|developer`)
)

func (e *event) findClues() (found clues) {
	if e.mapping.format != FormatText && len(e.scopes) > 0 {
		labels := slices.Concat(e.mapping.fields["product"], e.mapping.fields["source"])
		best := 0
		eachLeaf(e.scopes[0], nil, func(steps []string, value string) {
			name := plainName(steps[len(steps)-1])
			isLabel := func(p path) bool { return slices.EqualFunc(p.steps, steps, strings.EqualFold) }
			switch rank := authorRank(steps); {
			case namesNoReview.MatchString(plainName(steps[max(0, len(steps)-2):]...)),
				len(steps) == 1 && (name == "product" || name == "id"), slices.ContainsFunc(labels, isLabel):
			case rank >= 0:
				if derive.IsAnonymous(value) {
					rank += len(authorNames) // A guest may have the user id 0, and a name.
				}
				if !found.hasAuthor || rank < best {
					found.author, found.hasAuthor, best = value, true, rank
				}
			case namesLink.MatchString(name):
				found.link = value
			case value != "" && (namesSubject.MatchString(name) ||
				len(steps) > 1 && namesSubject.MatchString(plainName(steps[len(steps)-2]))):
				found.subjects = append(found.subjects, value)
			}
		})
	}
	if paths, mapped := e.mapping.paths("author"); mapped {
		value, _, _ := e.first(paths)
		found.author, found.hasAuthor = spell(value), len(paths) > 0
	}
	if paths, mapped := e.mapping.paths("link"); mapped {
		value, _, _ := e.first(paths)
		found.link = spell(value)
	}
	return found
}

// authorNames leaves out those that a file's values must confirm, such as "name".
var authorNames = slices.DeleteFunc(strings.Fields(derive.AuthorNames), func(name string) bool {
	return slices.Contains(strings.Fields("displayname client cliente name nom nombre nome naam"), name)
})

// authorRank returns how well a path names an author, where 0 is best, or -1 if it does not.
func authorRank(steps []string) int {
	if rank := slices.Index(authorNames, plainName(steps[max(0, len(steps)-2):]...)); rank >= 0 {
		return rank
	}
	return slices.Index(authorNames, plainName(steps[len(steps)-1]))
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "", ".", "")

func plainName(steps ...string) string {
	name := strings.Join(steps, "")
	if !strings.ContainsFunc(name, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return name
	}
	return separators.Replace(strings.ToLower(name))
}

// eachLeaf visits a tree's single values in the order of their names. Of a list it visits the first item.
func eachLeaf(tree any, steps []string, visit func(steps []string, value string)) {
	switch tree := tree.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(tree)) {
			eachLeaf(tree[name], append(steps, name), visit)
		}
	case []any:
		if len(tree) > 0 {
			eachLeaf(tree[0], steps, visit)
		}
	default:
		visit(steps, strings.TrimSpace(spell(tree)))
	}
}
