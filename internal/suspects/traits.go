package suspects

import (
	"context"
	"fmt"
	"hash/fnv"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
	"github.com/google/uuid"

	"opine/aggregate"
	"opine/internal/record"
	"opine/internal/store"
	"opine/internal/suspects/detect"
)

// placed is a review as the search needs it, with its scope.
type placed struct {
	detect.Review
	scope uint64
}

func (r placed) key() record.ReviewKey { return record.ReviewKey{Topic: r.Topic, ID: r.ID} }

func (r placed) place() place { return place{r.scope, int32(r.Day)} }

// note stores the traits of reviews that changed, takes them from any other day that they were under, and marks
// those days. The order of the three inserts makes it safe to kill.
func (f *Flagger) note(ctx context.Context, changed aggregate.Changed) error {
	written, err := f.db.Now(ctx)
	if err != nil {
		return err
	}
	present, err := f.readChanged(ctx, changed)
	if err != nil {
		return fmt.Errorf("read %d reviews that changed: %w", len(changed.Reviews), err)
	}
	earlier, err := f.placesOf(ctx, changed)
	if err != nil {
		return fmt.Errorf("look up %d reviews that changed: %w", len(changed.Reviews), err)
	}
	var places, traits [][]any
	touched := map[place]uint32{}
	add := func(r placed, gone bool) {
		touched[r.place()]++
		traits = append(traits, []any{
			changed.Version, int32(r.Day), r.scope, r.Topic, r.ID, written, gone, int32(r.LastDay), float32(r.Stars),
			r.Read, r.Complains, r.Specific, uint32(r.Words), convert[uint32](r.Traits),
		})
	}
	known := map[record.ReviewKey]bool{}
	for _, r := range earlier {
		if now, stays := present[r.key()]; stays && now.place() == r.place() {
			known[r.key()] = true
		} else {
			add(r, true)
		}
	}
	for key, r := range present {
		if add(r, false); !known[key] {
			places = append(places, []any{changed.Version, r.Topic, r.ID, int32(r.Day), r.scope})
		}
	}
	if len(touched) == 0 {
		return nil
	}
	var days []int32
	var scopes []uint64
	var reviews []uint32
	for p, n := range touched {
		days, scopes, reviews = append(days, p.day), append(scopes, p.scope), append(reviews, n)
	}
	if err = f.db.Insert(ctx, statement("insert_places"), places); err == nil {
		err = f.db.Insert(ctx, statement("insert_traits"), traits)
	}
	if err == nil {
		err = f.db.Insert(ctx, statement("insert_marks"),
			[][]any{{changed.Version, uuid.New(), false, uint32(len(days)), days, scopes, reviews}})
	}
	if err != nil {
		return fmt.Errorf("store the traits of %d reviews: %w", len(traits), err)
	}
	return nil
}

func (f *Flagger) readChanged(ctx context.Context, changed aggregate.Changed) (map[record.ReviewKey]placed, error) {
	present := map[record.ReviewKey]placed{}
	return present, changed.Each(ctx, f.db, statement("select_changed"), nil, func(rows driver.Rows) error {
		var r placed
		var product, source, text string
		var day, lastDay *int32
		var received time.Time
		if err := rows.Scan(&r.Topic, &r.ID, &product, &source, &day, &lastDay, &received, &r.Stars, &text,
			&r.Read, &r.Complains, &r.Specific); err != nil {
			return err
		}
		r.Day = detect.Undated + detect.DayOf(received)
		r.LastDay = r.Day
		if day != nil {
			r.Day, r.LastDay = int(*day), int(*lastDay)
		}
		hash := fnv.New64a()
		fmt.Fprintf(hash, "%q %q %t", product, source, day != nil)
		r.scope, r.Writing = hash.Sum64(), detect.WritingOf(text)
		present[r.key()] = r
		return nil
	})
}

// placesOf returns the reviews once for each place that they have had, with nothing else filled in.
func (f *Flagger) placesOf(ctx context.Context, changed aggregate.Changed) (found []placed, _ error) {
	var wanted [][]any
	for _, r := range changed.Reviews {
		if !r.New {
			wanted = append(wanted, []any{r.Topic, r.ID})
		}
	}
	if len(wanted) == 0 {
		return nil, nil
	}
	ctx, err := store.WithTable(ctx, "wanted", wanted, "topic String", "id String")
	if err != nil {
		return nil, err
	}
	args := []any{clickhouse.Named("version", changed.Version)}
	err = f.db.Each(ctx, statement("select_places"), args, func(rows driver.Rows) error {
		var r placed
		var day int32
		err := rows.Scan(&r.Topic, &r.ID, &day, &r.scope)
		r.Day = int(day)
		found = append(found, r)
		return err
	})
	return found, err
}

// eachReview reads the traits of the reviews in some places, those of one place together.
func (f *Flagger) eachReview(ctx context.Context, version string, places []place, take func(placed)) error {
	var wanted [][]any
	for _, p := range places {
		wanted = append(wanted, []any{p.day, p.scope})
	}
	ctx, err := store.WithTable(ctx, "wanted", wanted, "day Int32", "scope UInt64")
	if err != nil {
		return err
	}
	args := []any{clickhouse.Named("version", version)}
	return f.db.Each(ctx, statement("select_traits"), args, func(rows driver.Rows) error {
		var r placed
		var day, lastDay int32
		var stars float32
		var words uint32
		var traits []uint32
		if err := rows.Scan(&day, &r.scope, &r.Topic, &r.ID, &lastDay, &stars, &r.Read, &r.Complains, &r.Specific,
			&words, &traits); err != nil {
			return err
		}
		r.Day, r.LastDay, r.Stars = int(day), int(lastDay), float64(stars)
		r.Words, r.Traits = int(words), convert[detect.Trait](traits)
		take(r)
		return nil
	})
}

func convert[To, From ~uint32 | ~int](from []From) []To {
	to := make([]To, len(from))
	for i, value := range from {
		to[i] = To(value)
	}
	return to
}
