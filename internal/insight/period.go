package insight

import "time"

// Day is spelt as 2026-03-04, so days sort as text does.
type Day string

// The days that ClickHouse's dates span.
const (
	firstDay Day = "1900-01-01"
	lastDay  Day = "2299-12-31"
)

func (d Day) time() time.Time {
	t, _ := time.Parse(time.DateOnly, string(d)) // Period.check has seen every day that a user names.
	return t
}

// Add returns the day that is so many later.
func (d Day) Add(days int) Day { return d.shift(0, days) }

func (d Day) shift(months, days int) Day {
	return min(lastDay, max(firstDay, Day(d.time().AddDate(0, months, days).Format(time.DateOnly))))
}

// Period is a run of days, both ends included.
type Period struct {
	From Day `json:"from" format:"date"`
	To   Day `json:"to" format:"date"`
}

func (p Period) check() error {
	for _, d := range []Day{p.From, p.To} {
		if d.time().IsZero() || d < firstDay || d > lastDay {
			return badQuestion("a day must lie between %s and %s, unlike %q", firstDay, lastDay, d)
		}
	}
	if p.From > p.To {
		return badQuestion("the period starts on %s, after its end on %s", p.From, p.To)
	}
	return nil
}

// Days returns how many it has.
func (p Period) Days() int { return int((p.To.time().Unix()-p.From.time().Unix())/(24*60*60)) + 1 }

func (p Period) holds(other Period) bool { return p.From <= other.From && other.To <= p.To }

// before returns the period that ends where p starts, and is some times as long. Whole months stay so.
func (p Period) before(times int) Period {
	from, next := p.From.time(), p.To.Add(1).time()
	if from.Day() == 1 && next.Day() == 1 {
		months := 12*(next.Year()-from.Year()) + int(next.Month()-from.Month())
		return Period{p.From.shift(-times*months, 0), p.From.Add(-1)}
	}
	return Period{p.From.Add(-times * p.Days()), p.From.Add(-1)}
}

// Step is the length of a point in a trend.
type Step string

// The steps. A week starts on Monday.
const (
	daily     Step = "day"
	weekly    Step = "week"
	monthly   Step = "month"
	quarterly Step = "quarter"
	yearly    Step = "year"
)

func (s Step) longer() Step {
	return map[Step]Step{daily: weekly, weekly: monthly, monthly: quarterly, quarterly: yearly}[s]
}

// LastWhole returns the day, week or month before the one that holds today.
func (s Step) LastWhole(today Day) Period { return s.around(s.around(today).From.Add(-1)) }

// around returns the day, week, month, quarter or year that holds a day.
func (s Step) around(d Day) Period {
	t := d.time()
	switch s {
	case weekly:
		from := d.Add(-(int(t.Weekday()) + 6) % 7)
		return Period{from, from.Add(6)}
	case monthly:
		from := d.Add(1 - t.Day())
		return Period{from, from.shift(1, -1)}
	case quarterly:
		from := d.Add(1-t.Day()).shift(-(int(t.Month())-1)%3, 0)
		return Period{from, from.shift(3, -1)}
	case yearly:
		from := d.Add(1 - t.YearDay())
		return Period{from, from.shift(12, -1)}
	}
	return Period{d, d}
}
