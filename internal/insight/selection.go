package insight

import (
	"context"
	"slices"
	"strings"
)

// Selection says which reviews a filter picks and which it leaves out, so that an empty page can say why.
type Selection struct {
	Reviews uint64 `json:"reviews" doc:"Those that pass all the filters"`
	AnyTime uint64 `json:"any_time" doc:"Those that pass all but the range of days"`
	Undated uint64 `json:"undated" doc:"Those of any_time that have no date. A range leaves them out"`
	ByMonth uint64 `json:"by_month" doc:"Those of any_time that name only a month, and are left out since the range holds only part of it"`
	// Dated is the period in which the dated reviews of AnyTime lie.
	Dated   *Period        `json:"dated" required:"false" doc:"From the first to the last dated review of any_time. Null if none is dated"`
	Stored  *Volume        `json:"stored" required:"false" doc:"All reviews, whatever the filters. Null unless any_time is 0"`
	Unknown []UnknownValue `json:"unknown" doc:"The filters' values that no review has"`
}

// UnknownValue is a value of a filter that no review has.
type UnknownValue struct {
	Filter  string `json:"filter" enum:"product,source,language,attribute"`
	Value   string `json:"value"`
	Closest string `json:"closest" doc:"The most frequent value that holds it, in any letter case. Empty if none does"`
	NoKey   bool   `json:"no_key" doc:"No review has an attribute of that name at all"`
}

// AttributeKeys returns how many attributes the filter names. A review has one value of each, so it passes if
// that many of its values are among the filter's.
func (f Filter) AttributeKeys() int {
	keys := map[string]bool{}
	for _, attribute := range f.Attributes {
		key, _, _ := strings.Cut(attribute, "=")
		keys[key] = true
	}
	return len(keys)
}

// Selection counts the reviews that a filter picks, and those that it might be expected to.
func (r Reader) Selection(ctx context.Context, f Filter) (s Selection, _ error) {
	c, err := r.calendarOf(ctx, f)
	if err != nil {
		return s, err
	}
	s = Selection{Reviews: c.chosen().Reviews, AnyTime: c.undated.Reviews, Undated: c.undated.Reviews}
	chosen := f.chosen()
	for _, w := range c.dated {
		s.AnyTime += w.Reviews
		if overlaps := w.From <= chosen.To && chosen.From <= w.To; overlaps && !chosen.holds(w.Period) {
			s.ByMonth += w.Reviews
		}
		if s.Dated == nil {
			s.Dated = &w.Period
		}
		s.Dated.To = max(s.Dated.To, w.To)
	}
	if s.AnyTime == 0 {
		all, err := r.calendarOf(ctx, Filter{Version: f.Version, State: f.State})
		if err != nil {
			return s, err
		}
		s.Stored = new(all.chosen())
	}
	s.Unknown, err = r.unknownValues(ctx, f, s.AnyTime > 0)
	return s, err
}

func (r Reader) calendarOf(ctx context.Context, f Filter) (calendar, error) {
	q, err := r.newQuery(ctx, f)
	if err != nil {
		return calendar{}, err
	}
	return q.calendar(ctx)
}

// unknownValues asks about each value. If some reviews match, a filter's only value must exist, and is spared that.
func (r Reader) unknownValues(ctx context.Context, f Filter, someMatch bool) ([]UnknownValue, error) {
	unknown := []UnknownValue{}
	for _, filter := range []struct {
		name   string
		values []string
	}{{"product", f.Products}, {"source", f.Sources}, {"language", f.Languages}, {"attribute", f.Attributes}} {
		if someMatch && len(filter.values) == 1 {
			continue
		}
		for _, value := range filter.values {
			exists, closest, err := r.lookUp(ctx, f.Version, filter.name, value)
			if err != nil {
				return nil, err
			}
			if exists {
				continue
			}
			hasKey := true
			if filter.name == "attribute" {
				key, _, _ := strings.Cut(value, "=")
				if hasKey, _, err = r.lookUp(ctx, f.Version, "key", key); err != nil {
					return nil, err
				}
			}
			unknown = append(unknown, UnknownValue{filter.name, value, closest, !hasKey})
		}
	}
	return unknown, nil
}

func (r Reader) lookUp(ctx context.Context, version, of, value string) (exists bool, closest string, _ error) {
	choices, err := r.Choices(ctx, version, of, value)
	if len(choices) > 0 {
		closest = choices[0].Name
	}
	return slices.ContainsFunc(choices, func(c Choice) bool { return c.Name == value }), closest, err
}
