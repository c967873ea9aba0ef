package pipeline

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"opine/internal/record"
	"opine/internal/source/export"
	"opine/internal/testenv"
)

// world has customers who write, edit and delete on three sites, whose exports and messages reach opine in
// several forms. It knows nothing of ids or ranks: it expects of each review the last state that opine was told.
type world struct {
	t   *testing.T
	rng *rand.Rand
	topicLog
	reviews []*trueReview
	// published are exports that may come again, and late those that have yet to come.
	published, late []siteExport
}

// The shop and the app number their reviews alike. The forum has no ids, and its users have one name.
// Only the shop also sends messages.
var sites = []string{"shop", "app", "forum"}

type trueReview struct {
	site, id          string
	written, modified time.Time
	// state counts the edits, and told is the highest that opine was told, or -1.
	state, told int
	deleted     bool
}

func (r *trueReview) text(state int) string { return fmt.Sprint(r.site, " ", r.id, " state ", state) }

type siteExport struct {
	content string
	options export.Options
	states  map[*trueReview]int
}

func (w *world) write(site string) {
	id := 1001
	for _, r := range w.reviews {
		if r.site == site {
			id++
		}
	}
	w.reviews = append(w.reviews, &trueReview{site: site, id: fmt.Sprint(id), written: w.now, told: -1})
}

func (w *world) export(site string, updateTimes bool) siteExport {
	w.write(site) // The site is busy, so an export is about as old as its last review.
	s := siteExport{states: map[*trueReview]int{}, options: export.Options{Source: site}}
	header := "id,date"
	if site == "forum" {
		header = "author,date"
	}
	lines := []string{header + ",text"}
	if updateTimes {
		lines[0] += ",updated_at"
	}
	for _, i := range w.rng.Perm(len(w.reviews)) {
		r := w.reviews[i]
		if r.site != site || r.deleted {
			continue
		}
		cells := []string{r.id, r.written.Format(time.RFC3339), r.text(r.state)}
		if site == "forum" {
			cells[0] = "John"
		}
		if updateTimes {
			cells = append(cells, strings.TrimPrefix(r.modified.Format(time.RFC3339), "0001-01-01T00:00:00Z"))
		}
		lines, s.states[r] = append(lines, strings.Join(cells, ",")), r.state
	}
	s.content = strings.Join(lines, "\n")
	return s
}

func (w *world) publish(s siteExport) {
	for _, r := range exported(w.t, s.content, s.options) {
		w.add(r)
	}
	for r, state := range s.states {
		r.told = max(r.told, state)
	}
	w.published = append(w.published, s)
}

// message tells opine at once of what happens to one of the shop's reviews.
func (w *world) message(r *trueReview) {
	var asOf string
	switch kind := w.rng.IntN(6); {
	case kind == 0:
		r.deleted = true
		w.send(r.id)
		return
	case kind == 1:
		w.send(fmt.Sprintf(`%s => {"id": %[1]q, "rating": 4}`, r.id))
		return
	case kind == 2:
		asOf = fmt.Sprintf(`, "as_of": %q`, w.now.Format(time.RFC3339))
	case kind == 3 && len(w.late) == 0: // Otherwise nothing could tell that a late export is older.
		asOf = `, "as_of": "2062-01-01"`
	}
	r.state, r.modified = r.state+1, w.now
	r.told = r.state
	w.send(fmt.Sprintf(`%s => {"id": %[1]q, "source": "shop", "time": %q, "text": %q%s}`,
		r.id, r.written.Format(time.RFC3339), r.text(r.state), asOf))
}

// step lets an hour pass, in which one thing happens.
func (w *world) step() {
	w.now = w.now.Truncate(time.Hour).Add(time.Hour)
	site, r := sites[w.rng.IntN(len(sites))], w.reviews[w.rng.IntN(len(w.reviews))]
	switch kind := w.rng.IntN(12); {
	case kind < 3 && !r.deleted:
		r.state, r.modified = r.state+1, w.now
	case kind < 6:
		// A message has only the id, so it is about the review that had that id first.
		if r = w.reviews[w.rng.IntN(5)]; !r.deleted {
			w.message(r)
		}
	case kind < 8:
		w.publish(w.export(site, w.rng.IntN(2) == 0))
	case kind < 9:
		w.late = append(w.late, w.export(site, true))
	case kind < 10 && len(w.late) > 0:
		at := w.rng.IntN(len(w.late))
		w.publish(w.late[at])
		w.late = slices.Delete(w.late, at, at+1)
	default:
		again := w.published[w.rng.IntN(len(w.published))]
		if strings.HasPrefix(again.content, "author") && w.rng.IntN(2) == 0 {
			again.options.Source = ""
		}
		w.publish(again)
	}
}

// newWorld returns the i-th world, in which a shop has four reviews and has published them as a file.
func newWorld(t *testing.T, rng *rand.Rand, i int) *world {
	w := &world{t: t, rng: rng, topicLog: topicLog{
		name: fmt.Sprint("world ", i), now: time.Date(2025, 1, 1, 1, 0, 0, 0, time.UTC),
	}}
	for range 4 {
		w.write("shop")
	}
	w.publish(w.export("shop", i%2 == 0))
	return w
}

func TestWhatIsStoredIsTheLastStateThatOpineWasTold(t *testing.T) {
	const worlds, rounds, stepsPerRound = 20, 12, 6
	db, version := servers.Migrated(t)
	rng := rand.New(rand.NewPCG(16, 1))
	var all []*world
	var logs []*topicLog
	for i := range worlds {
		w := newWorld(t, rng, i)
		all, logs = append(all, w), append(logs, &w.topicLog)
	}
	stored := make([]int, worlds)
	for round := range rounds {
		var records []record.Record
		var want []string
		for i, w := range all {
			for range stepsPerRound {
				w.step()
			}
			if rng.IntN(3) == 0 { // A worker crashed before its checkpoint.
				stored[i] = rng.IntN(stored[i] + 1)
			}
			records, stored[i] = append(records, w.records[stored[i]:]...), len(w.records)
			for _, r := range w.reviews {
				if r.told >= 0 && !r.deleted {
					want = append(want, w.name+"|"+r.site+"|"+r.text(r.told))
				}
			}
		}
		deliver(t, db, version, logs, records)
		slices.Sort(want)
		if diff := cmp.Diff(want, testenv.Lines(t, db, "SELECT topic, source, text FROM reviews")); diff != "" {
			t.Fatalf("after round %d (-want +got):\n%s", round, diff)
		}
	}
}
