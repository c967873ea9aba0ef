package source

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"opine/internal/source/field"
	"opine/internal/source/wire"
	"opine/schemas"
)

// readTime leaves the time unset where it is absent, and makes it undated where it is null or unreadable.
func (e *event) readTime(r *schemas.Review) (err error) {
	value, at, found := e.findTime()
	if !found {
		return nil
	}
	r.Time, err = e.date(value, at, e.mapping.dateOrder)
	// Other systems store a day as its midnight, which as an instant would be the day before in America.
	own := at.unmapped && !e.mapping.foreign()
	if !own && r.Time.Precision == schemas.Instant && r.Time.At.Equal(r.Time.At.Truncate(24*time.Hour)) {
		r.Time.Precision = schemas.Day
	}
	return err
}

// findTime returns the value that dates the review. Unless the time is mapped, a record without "time" is dated
// by a field such as created_at: the one beside its text, or else in an object around that.
func (e *event) findTime() (value any, at path, found bool) {
	value, at, found = e.field("time")
	if _, mapped := e.mapping.paths("time"); found || mapped || len(e.scopes) == 0 {
		return value, at, found
	}
	texts, _ := e.mapping.paths("text")
	for depth := max(0, len(texts[0].steps)-1); depth >= 0 && !found; depth-- {
		around := texts[0].steps[:depth]
		tree, _ := find(e.scopes[0], around)
		object, _ := tree.(map[string]any)
		var name string
		if name, found = timeAmong(object); found {
			steps := slices.Concat(around, []string{name})
			value, at = object[name], path{spelt: strings.Join(steps, "."), steps: steps}
		}
	}
	return value, at, found
}

// timeAmong returns the field with the best name for a time. One with a value beats one that is empty.
func timeAmong(object map[string]any) (name string, found bool) {
	type candidate struct {
		name        string
		empty, rank int
	}
	var candidates []candidate
	for name, value := range object {
		meaning, known := field.LookUpTimeName(name)
		if _, isFlag := value.(bool); !known || isFlag {
			continue
		}
		switch spelt, single := scalar(value); {
		case !single:
		case !field.Blank(spelt) && spelt != "0":
			candidates = append(candidates, candidate{name, 0, meaning.Rank})
		case !meaning.OfEdit:
			candidates = append(candidates, candidate{name, 1, meaning.Rank})
		}
	}
	if candidates == nil {
		return "", false
	}
	return slices.MinFunc(candidates, func(a, b candidate) int {
		return cmp.Or(a.empty-b.empty, a.rank-b.rank, strings.Compare(a.name, b.name))
	}).name, true
}

// date reads the value that was found at a path.
func (e *event) date(value any, at path, order field.Order) (schemas.Time, error) {
	// Without its schema, Debezium's DATE is a bare count of days. No other unit is so small.
	if n, ok := value.(json.Number); ok && e.mapping.format == FormatDebezium && len(n) <= 5 {
		if days, err := n.Int64(); err == nil && days != 0 {
			value = wire.Day(days)
		}
	}
	dates := field.Dates{Order: order}
	if !at.unmapped {
		dates.Now = e.record.Time
	}
	spelt, single := scalar(value)
	date, err := dates.Parse(spelt)
	switch {
	case !single:
		err = field.ErrNoDate
	case errors.Is(err, field.ErrAmbiguous):
		err = fmt.Errorf("%w, which --date-order settles", err)
	case err == nil:
		return date.Time, nil
	}
	return date.Time, fmt.Errorf("%q: %w", at.spelt, err)
}
