package export

import (
	"cmp"
	"fmt"
	"regexp"

	"opine/internal/source/field"
)

// ratesOutOfFive matches the plain names of the sites that give five stars, whatever others in the file do.
var ratesOutOfFive = regexp.MustCompile(
	`^(google|playstore|appstore|amazon|yelp|tripadvisor|trustpilot|airbnb|etsy|facebook)`)

// settleScales gives each source the scale that its own ratings suggest. It fails if they refute the one that
// was given, since the low ones would pass for good ones.
func (f *File) settleScales() error {
	if f.mapping.rating == nil {
		return nil
	}
	var all field.RatingColumn
	for source, h := range f.habits {
		all.Add(h.ratingColumn)
		likely := f.mapping.likelyScale(cmp.Or(f.options.Source, source))
		h.scale = f.mapping.scaleOf(cmp.Or(f.options.RatingMax, h.ratingColumn.Max(likely)))
		h.ownScale = h.scale
		if f.options.RatingMax == 0 && !f.mapping.own && h.ratingColumn.StaysWithinFive() {
			h.scale = f.mapping.scaleOf(5)
		}
	}
	if given := f.options.RatingMax; given != 0 && all.Outgrows(given) {
		return fmt.Errorf("column %q: most ratings are above %g\nTry: this file without --rating-max",
			f.mapping.rating.name, given)
	}
	return nil
}

func (m *mapping) scaleOf(best float64) field.Scale {
	return field.Scale{Max: best, FromZero: best == 10 && field.NamesNPS.MatchString(m.rating.wording())}
}

// shareScales gives the scale of a whole column to each source and sheet whose ratings are too few to show
// that it has a smaller one. A source whose name or whose values tell its scale takes no part, and sources
// that write dates in different orders come from different systems, so they share nothing.
func (f *File) shareScales() {
	if f.options.RatingMax != 0 {
		return
	}
	type member struct {
		*habits
		mapping *mapping
	}
	columns := map[string][]member{}
	for _, sheet := range f.sheets() {
		m := &sheet.mapping
		for source, h := range sheet.habits {
			if m.rating != nil && !m.own && !h.ratingColumn.StatesScale() && m.likelyScale(source) == 0 &&
				(h.scale.Max != 5 || !ratesOutOfFive.MatchString(plain(source))) {
				column := m.rating.wording() + "\n" + string(h.dates.Order)
				columns[column] = append(columns[column], member{h, m})
			}
		}
	}
	for _, members := range columns {
		var all, wide field.RatingColumn
		for _, member := range members {
			all.Add(member.ratingColumn)
		}
		best, shown := all.Max(0), false
		for _, member := range members {
			if member.scale.Max == best {
				wide.Add(member.ratingColumn)
				shown = true
			}
		}
		for _, member := range members {
			if shown && member.scale.Max < best && member.ratingColumn.CouldBeAmong(wide) {
				member.scale = member.mapping.scaleOf(best)
			}
		}
	}
}
