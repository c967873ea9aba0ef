package source

import (
	"context"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"opine/internal/record"
	"opine/internal/source/field"
	"opine/internal/source/wire"
	"opine/schemas"
)

// Clue is what one review shows of how its topic writes ratings and dates. [Judge] weighs many.
type Clue struct {
	Offset     int64
	id, source string

	rating, time reading
	// value is a rating that states no scale of its own, or 0, and scale what it is taken to be out of.
	value, scale float64
	// For a date such as 03/21/2026, fits has the orders in which it is a day, and readAs is the one that it is
	// read in, if any. Both are empty for a date that needs no order.
	fits   []field.Order
	readAs field.Order
	// passedOver is the path of an older date, in a review that gets the record's timestamp.
	passedOver string
}

// reading is how a field fared. Its path is empty if the record has no value for it.
type reading struct{ path, fault string }

// Doubtful reports whether the review by itself suggests that the mapping is wrong.
func (c Clue) Doubtful() bool {
	return c.rating.fault != "" || c.time.fault != "" || c.passedOver != "" || len(c.fits) > 1
}

// Clue also returns the review as [Mapping.Read] would, or nil for a record that gives none. Its error is an outage.
func (m *Mapping) Clue(ctx context.Context, r record.Record) (c Clue, review *Message, err error) {
	// Clues are taken from records whose turn has not come. One that crashes the reader must do so in its
	// turn, when the cause can be found.
	defer func() { _ = recover() }()
	e := &event{ctx: ctx, mapping: m, record: r}
	message, err := e.message()
	if errors.Is(err, wire.ErrOutage) {
		return c, nil, err
	}
	if err != nil || message.Skipped || message.Deleted {
		return c, nil, nil
	}
	c = Clue{Offset: r.Offset, id: message.ID, source: message.Source}
	e.noteRating(&c)
	e.noteTime(&c)
	return c, &message, nil
}

func (e *event) noteRating(c *Clue) {
	spelt, at := e.speltRating()
	if field.Blank(spelt) {
		return
	}
	var r schemas.Review
	c.rating = newReading(at, e.readRating(&r))
	if rating, _ := (field.Scale{Max: highestScale}).Parse(spelt); rating.Max == highestScale {
		c.value, c.scale = rating.Value, r.Scale()
	}
}

func newReading(at path, err error) reading {
	if err != nil {
		return reading{at.spelt, err.Error()}
	}
	return reading{path: at.spelt}
}

func (e *event) noteTime(c *Clue) {
	value, at, found := e.findTime()
	if paths, _ := e.mapping.paths("time"); !found && len(paths) > 0 {
		c.passedOver = e.olderDate(e.scopes[0], "", deepestDate)
	}
	read, err := e.date(value, at, e.mapping.dateOrder)
	if err == nil && read.Precision == schemas.Undated {
		return
	}
	c.time = newReading(at, err)
	if spelt, _ := value.(string); isISO(spelt) {
		return
	}
	dayFirst, _ := e.date(value, at, field.DayFirst)
	monthFirst, _ := e.date(value, at, field.MonthFirst)
	if dayFirst.At.Equal(monthFirst.At) || e.mapping.dateOrder == field.YearFirst {
		return
	}
	c.readAs = e.mapping.dateOrder
	for order, date := range map[field.Order]schemas.Time{field.DayFirst: dayFirst, field.MonthFirst: monthFirst} {
		if date.Precision != schemas.Undated {
			c.fits = append(c.fits, order)
			if date.At.Equal(read.At) {
				c.readAs = order
			}
		}
	}
}

// isISO is true of the commonest dates that need no order, and saves reading them in each.
func isISO(spelt string) bool {
	layout := time.RFC3339
	if len(spelt) <= len(time.DateOnly) {
		layout = time.DateOnly[:max(len(spelt), len("2006-01"))]
	}
	_, err := time.Parse(layout, spelt)
	return err == nil
}

const (
	// deepestDate is how many objects deep a date is looked for.
	deepestDate = 4
	// clearlyOlder is more than a time zone and a day's delay can explain.
	clearlyOlder = 48 * time.Hour
)

var (
	mayNameWriting = regexp.MustCompile(`date|datum|fecha|time|created|creation|submitted|posted|published|written|` +
		`reviewed|erstellt|[._-](at|on|when|ts|dt|day)\b`)
	namesAnotherTime = regexp.MustCompile(`^\.attributes|author|user|customer|reviewer|member|account|profile|` +
		`product|item|business|repl|respons|order|purchas|bought|ship|deliver|book|stay|visit|travel|trip|flight|` +
		`arriv|depart|check|experience|birth|join|since|seen|releas|install|expir|version|scrap|crawl|as_of|id$|by$`)
)

// olderDate returns the path of a date that may be the time of writing and is well before the record's timestamp.
func (e *event) olderDate(tree any, at string, depth int) string {
	spelt, single := scalar(tree)
	if object, _ := tree.(map[string]any); !single && depth > 0 {
		for _, name := range slices.Sorted(maps.Keys(object)) {
			if found := e.olderDate(object[name], at+"."+name, depth-1); found != "" {
				return found
			}
		}
	}
	if len(spelt) < len("3/4/26") {
		return ""
	}
	lower := strings.ToLower(at)
	name := lower[max(0, strings.LastIndex(strings.TrimSuffix(lower, ".seconds"), ".")):]
	if !mayNameWriting.MatchString(name) || namesAnotherTime.MatchString(lower) {
		return ""
	}
	date, err := e.date(tree, path{}, "")
	if errors.Is(err, field.ErrAmbiguous) || !date.At.IsZero() && e.record.Time.Sub(date.At) > clearlyOlder {
		return at[1:]
	}
	return ""
}
