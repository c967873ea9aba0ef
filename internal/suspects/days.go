package suspects

import (
	"context"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/store"
	"opine/internal/suspects/detect"
)

// seasonBits makes a season of 64 days.
const seasonBits = 6

// span is some days of a scope, from the first to the last.
type span struct {
	scope    uint64
	from, to int
}

func (s span) widened(days int) span { return span{s.scope, s.from - days, s.to + days} }

func (s span) overlaps(from, to int) bool { return s.from <= to && from <= s.to }

// count adds up the reviews of some days anew. A day that has none left gets a row of zeros.
func (f *Flagger) count(ctx context.Context, version string, places []place) error {
	written, err := f.db.Now(ctx)
	if err != nil {
		return err
	}
	days := map[place]detect.Day{}
	var summary detect.Summary
	var current place
	err = f.eachReview(ctx, version, places, func(r placed) {
		if r.place() != current {
			days[current], summary, current = summary.Day(), detect.Summary{}, r.place()
		}
		summary.Add(r.Review)
	})
	if err != nil {
		return err
	}
	days[current] = summary.Day()
	var rows [][]any
	for _, p := range places {
		d := days[p]
		var traits []detect.Trait
		var reviews []int
		for _, count := range d.Traits {
			traits, reviews = append(traits, count.Trait), append(reviews, count.Reviews[:]...)
		}
		totals := slices.Concat(d.Reviews[:], d.Rated[:], []int{d.Read, d.Specific, d.Unlisted})
		rows = append(rows, []any{
			version, p.scope, p.day >> seasonBits, p.day, written, int32(d.LastDay), d.Checksum,
			convert[uint32](totals), convert[uint32](traits), convert[uint32](reviews),
		})
	}
	return f.db.Insert(ctx, statement("insert_days"), rows)
}

// eachScope reads the days of some spans, each of another scope. It calls take for every span, with its days in order.
func (f *Flagger) eachScope(ctx context.Context, version string, spans []span, take func(uint64, []detect.Day)) error {
	var wanted [][]any
	left := map[uint64]bool{}
	for _, s := range spans {
		for season := s.from >> seasonBits; season <= s.to>>seasonBits; season++ {
			wanted = append(wanted, []any{s.scope, int32(season)})
		}
		left[s.scope] = true
	}
	ctx, err := store.WithTable(ctx, "wanted", wanted, "scope UInt64", "season Int32")
	if err != nil {
		return err
	}
	var current uint64
	var days []detect.Day
	flush := func() {
		if left[current] {
			take(current, days)
		}
		delete(left, current)
	}
	args := []any{clickhouse.Named("version", version)}
	err = f.db.Each(ctx, statement("select_days"), args, func(rows driver.Rows) error {
		scope, day, err := scanDay(rows)
		if scope != current {
			flush()
			current, days = scope, nil
		}
		days = append(days, day)
		return err
	})
	if err != nil {
		return err
	}
	flush()
	for scope := range left {
		take(scope, nil)
	}
	return nil
}

func scanDay(rows driver.Rows) (scope uint64, d detect.Day, _ error) {
	var day, lastDay int32
	var totals, traits, reviews []uint32
	if err := rows.Scan(&scope, &day, &lastDay, &d.Checksum, &totals, &traits, &reviews); err != nil {
		return 0, d, err
	}
	tones := func(from []uint32) detect.Tones { return detect.Tones{int(from[0]), int(from[1]), int(from[2])} }
	d.Day, d.LastDay, d.Reviews, d.Rated = int(day), int(lastDay), tones(totals), tones(totals[3:])
	d.Read, d.Specific, d.Unlisted = int(totals[6]), int(totals[7]), int(totals[8])
	d.Traits = make([]detect.TraitCount, len(traits))
	for i, trait := range traits {
		d.Traits[i] = detect.TraitCount{Trait: detect.Trait(trait), Reviews: tones(reviews[3*i:])}
	}
	return scope, d, nil
}
